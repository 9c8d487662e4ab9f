package main

func Example() {
	main()
	// Output:
	// the top crate rests at 4.5 m
}
