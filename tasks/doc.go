// Package tasks is a work-stealing pool for parallel loops that last only microseconds.
//
// [Pool.For] deals a contiguous range of indices to each worker's deque. The same loop gives a
// worker the same range every time, which keeps its cache warm. A worker takes from the front of
// its own deque, and when that is empty steals from the back of the others.
//
// The caller is worker 0. It waits only for tasks that have begun, never for a worker: one that is
// parked or has lost its core simply has its range stolen. Between loops workers spin briefly, so
// that the next loop starts without a system call, and then park, so that an idle pool uses no CPU.
//
// The files: pool.go holds the lifetime and statistics, loop.go the caller's side of a loop,
// worker.go the other side, deque.go the ranges, and wait.go spinning and parking.
package tasks
