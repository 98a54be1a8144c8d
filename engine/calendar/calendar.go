// Package calendar reads durations, and counts them in working time.
package calendar

import (
	"errors"
	"time"
	_ "time/tzdata" // a host without zone files still knows every zone

	"github.com/routeslip/routeslip/engine/value"
)

// Calendar says when people work. Once it is set up, it is safe for concurrent use.
type Calendar struct {
	zone *time.Location
	// week holds the spans of each weekday, in order. Nil works all day, every day.
	week     *[7][]span
	holidays map[value.Day]bool
}

// New returns a calendar that works all day, every day, in an IANA time zone;
// "" is UTC. "Local" is refused, because nodes could disagree on it.
func New(zone string) (*Calendar, error) {
	location, err := time.LoadLocation(zone)
	if err != nil || zone == "Local" || zone == "localtime" {
		return nil, errors.New("must be a time zone, such as Europe/Amsterdam or UTC")
	}
	return &Calendar{zone: location, holidays: map[value.Day]bool{}}, nil
}

// AddHoliday makes a date, in the calendar's zone, a day without work.
func (c *Calendar) AddHoliday(day value.Day) { c.holidays[day] = true }

// StartOf returns the first moment of a day in the calendar's zone, in UTC.
// The zone of a nil calendar is UTC.
func (c *Calendar) StartOf(day value.Day) time.Time {
	if c == nil {
		return day.Time()
	}
	return c.moment(day.Time())
}

var allDay = []span{{0, fullDay}}

// spans returns the working hours of a date.
func (c *Calendar) spans(day value.Day) []span {
	switch {
	case c.holidays[day]:
		return nil
	case c.week == nil:
		return allDay
	}
	return c.week[day.Time().Weekday()]
}

// offset returns how far the zone's clocks are ahead of UTC at a moment.
func (c *Calendar) offset(t time.Time) time.Duration {
	_, seconds := t.In(c.zone).Zone()
	return time.Duration(seconds) * time.Second
}

// moment returns when the zone's clocks show wall, which is written as UTC.
// A time that comes twice is the first, and a skipped 02:30 is 03:30;
// time.Date promises neither.
func (c *Calendar) moment(wall time.Time) time.Time {
	before, after := c.offset(wall.Add(-fullDay)), c.offset(wall.Add(fullDay))
	if c.offset(wall.Add(-before)) != before && c.offset(wall.Add(-after)) == after {
		return wall.Add(-after)
	}
	return wall.Add(-before)
}
