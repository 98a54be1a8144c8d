package calendar

import (
	"time"

	"github.com/routeslip/routeslip/engine/value"
)

// horizon ends the search for working time on the last day that a DateTime can hold.
var horizon = time.Date(9999, time.December, 31, 0, 0, 0, 0, time.UTC)

// Add returns the moment that is d after from, in UTC: first the months, then
// the days, then the clock time. A nil calendar counts in plain UTC.
//
// With a calendar, a month is the same date and wall-clock time a month on, or
// on the first working day after that; a day is the same wall-clock time on the
// next working day; and clock time passes only during working hours. Time that
// runs out at closing time ends then, not on the next morning.
func (c *Calendar) Add(from time.Time, d Duration) time.Time {
	t := from.UTC()
	if c == nil {
		return addMonths(t, d.Months).AddDate(0, 0, d.Days).Add(d.Clock)
	}
	if d.Months > 0 || d.Days > 0 {
		wall := addMonths(t.Add(c.offset(t)), d.Months)
		t = c.moment(c.addDays(wall, d.Days))
	}
	return c.addClock(t, d.Clock)
}

// addMonths stops at the end of a shorter month, where AddDate would run over.
func addMonths(t time.Time, months int) time.Time {
	later := t.AddDate(0, months, 0)
	if later.Day() != t.Day() {
		return later.AddDate(0, 0, -later.Day())
	}
	return later
}

// addDays moves a wall-clock time on by working days, and always ends on one.
func (c *Calendar) addDays(wall time.Time, days int) time.Time {
	first := value.DayOf(wall)
	day := first
	for days > 0 || len(c.spans(day)) == 0 {
		day++
		if len(c.spans(day)) > 0 {
			days--
		}
	}
	return wall.AddDate(0, 0, int(day-first))
}

// addClock spends working time in one stretch of constant offset after another,
// so that an hour which the clocks skip counts never, and one they repeat twice.
func (c *Calendar) addClock(t time.Time, left time.Duration) time.Time {
	for left > 0 && t.Before(horizon) {
		offset := c.offset(t)
		var wall time.Time
		wall, left = c.spend(t.Add(offset), c.nextChange(t).Add(offset), left)
		t = wall.Add(-offset)
	}
	return t
}

// nextChange returns a moment after t until which the zone's offset stays the same.
func (c *Calendar) nextChange(t time.Time) time.Time {
	_, end := t.In(c.zone).ZoneBounds()
	switch {
	case end.IsZero() || end.After(horizon):
		return horizon
	case !end.After(t): // ZoneBounds ends a leap year a day early
		return t.Add(time.Hour)
	}
	return end.UTC()
}

// spend uses up working time between two wall-clock times. It returns where it
// stopped, and what is left.
func (c *Calendar) spend(from, until time.Time, left time.Duration) (time.Time, time.Duration) {
	for day := value.DayOf(from); day.Time().Before(until); day++ {
		for _, s := range c.spans(day) {
			opens, closes := day.Time().Add(s.from), day.Time().Add(s.to)
			if opens.Before(from) {
				opens = from
			}
			if closes.After(until) {
				closes = until
			}
			worked := max(closes.Sub(opens), 0)
			if worked >= left {
				return opens.Add(left), 0
			}
			left -= worked
		}
	}
	return until, left
}
