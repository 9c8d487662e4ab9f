//go:build !unix

package main

// outliveClosedPipes has nothing to do where no signal reports a closed pipe.
func outliveClosedPipes() {}
