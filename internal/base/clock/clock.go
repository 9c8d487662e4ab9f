// Package clock times spans of microseconds. On Windows, time.Now moves only with the system's
// timer interrupt, every 0.5 to 16 ms.
package clock

import "time"

// Instant is a reading of a monotonic clock, with meaning only in the process that took it. No
// reading is the zero Instant.
type Instant struct{ sinceOrigin time.Duration }

// Now reads the clock, without allocating.
func Now() Instant { return Instant{read() + 1} }

// Since returns the time that has passed since start.
func Since(start Instant) time.Duration { return Now().Sub(start) }

// Sub returns the time from start to i.
func (i Instant) Sub(start Instant) time.Duration { return i.sinceOrigin - start.sinceOrigin }

// ticksToDuration converts whole seconds apart: ticks·10⁹ overflows after 15 minutes at 10 MHz.
func ticksToDuration(ticks, perSecond int64) time.Duration {
	return time.Duration(ticks/perSecond)*time.Second + time.Duration(ticks%perSecond*int64(time.Second)/perSecond)
}
