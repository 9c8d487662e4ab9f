//go:build unix

package main

import (
	"os/signal"
	"syscall"
)

// outliveClosedPipes has a write to a closed standard output fail, where it would end the program
// before its unfinished files are removed.
func outliveClosedPipes() { signal.Ignore(syscall.SIGPIPE) }
