package schedule

import (
	"slices"
	"time"
)

const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
)

// pattern is a set of times on a wall clock, in seconds from 1970. Days count from then too.
//
// The libraries only parse. Their own searches begin at a rule's start, misplace
// the times that a clock skips, and do not end for some rules that never match.
type pattern struct {
	period period
	// Every interval-th period counts, from the one with the number origin.
	origin, interval int
	on               func(day int) bool
	// times returns the seconds of a day, in order.
	times func(day int) []int
	// positions, if set, picks among all the times of a period.
	positions []int
	everyHour bool
}

// period divides the calendar into numbered parts.
type period struct {
	of       func(day int) int
	firstDay func(number int) int
}

var daily = days(1, 0)

func days(length, shift int) period {
	return period{func(d int) int { return floorDiv(d-shift, length) }, func(n int) int { return n*length + shift }}
}

func months(length int) period {
	return period{
		func(d int) int { return (dateOf(d).Year()*12 + int(dateOf(d).Month()) - 1) / length },
		func(n int) int { return dayOf(time.Date(0, time.Month(n*length+1), 1, 0, 0, 0, 0, time.UTC).Unix()) },
	}
}

func mod(a, b int) int      { return (a%b + b) % b }
func floorDiv(a, b int) int { return (a - mod(a, b)) / b }
func dayOf(wall int64) int  { return floorDiv(int(wall), day) }

func dateOf(d int) time.Time { return time.Unix(int64(d)*day, 0).UTC() }

// first returns the earliest time from one on, and before another.
func (p *pattern) first(from, before int64) (wall int64, found bool) {
	n := p.period.of(dayOf(from))
	for n += mod(p.origin-n, p.interval); p.period.firstDay(n) <= dayOf(before); n += p.interval {
		var chosen []int
		for d, end := p.period.firstDay(n), p.period.firstDay(n+1); d < end; d++ {
			if p.on(d) {
				chosen = append(chosen, d)
			}
		}
		if wall, found = p.firstOn(chosen, from); found {
			return wall, wall < before
		}
	}
	return 0, false
}

func (p *pattern) firstOn(chosen []int, from int64) (int64, bool) {
	if p.positions != nil && chosen != nil {
		times := p.times(chosen[0]) // which are those of each day
		for _, i := range pick(p.positions, len(chosen)*len(times)) {
			if wall := int64(chosen[i/len(times)])*day + int64(times[i%len(times)]); wall >= from {
				return wall, true
			}
		}
		return 0, false
	}
	for _, d := range chosen {
		times := p.times(d)
		if i, _ := slices.BinarySearch(times, int(from-int64(d)*day)); i < len(times) {
			return int64(d)*day + int64(times[i]), true
		}
	}
	return 0, false
}

// pick turns positions, which count from 1 or back from -1, into indexes in order.
func pick(positions []int, length int) (indexes []int) {
	for _, i := range positions {
		if i < 0 {
			i += length + 1
		}
		if i >= 1 && i <= length {
			indexes = append(indexes, i-1)
		}
	}
	slices.Sort(indexes)
	return indexes
}

// below returns the numbers from 0 to before a limit that pass a test.
func below(limit int, passes func(int) bool) (list []int) {
	for i := range limit {
		if passes(i) {
			list = append(list, i)
		}
	}
	return list
}
