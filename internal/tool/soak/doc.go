// Package soak is a test that drives the whole public API at random, and checks the invariants after every step.
package soak
