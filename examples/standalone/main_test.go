package main

func Example() {
	main()
	// Output:
	// floor and crate meet at 5 m/s
	// the crate rests at 0.50 m, and 0 bodies still move
}
