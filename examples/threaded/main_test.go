package main

func Example() {
	main()
	// Output:
	// the vase breaks at 6 m/s
	// the drone hovers at 3.0 m
}
