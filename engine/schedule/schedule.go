// Package schedule works out when a schedule runs. It reads no clock.
package schedule

import (
	"errors"
	"time"
)

// HorizonYears is how far ahead a run is looked for, which bounds the work for a rule that has none.
const HorizonYears = 50

// Rhythm is the moments that a schedule names: one of At, Cron and RRule. Times are in UTC, so that == compares.
type Rhythm struct {
	At          time.Time
	Cron, RRule string
	// Zone is an IANA name, or "" for UTC.
	Zone string
	From time.Time
}

// Timing is a Rhythm with its end. Zero values set no bound.
type Timing struct {
	Rhythm
	Until time.Time
	Count int
}

// Plan finds the runs of a Timing.
type Plan struct {
	Timing
	zone    *time.Location
	pattern *pattern // nil with At
}

// Plan reads the expression. Without From, its intervals count from the start of the day of since.
func (t Timing) Plan(since time.Time) (_ *Plan, err error) {
	p := &Plan{Timing: t}
	if p.zone, err = time.LoadLocation(t.Zone); err != nil || !t.At.IsZero() {
		return p, err
	}
	start := wallOf(since.In(p.zone)).Truncate(day * time.Second)
	if !t.From.IsZero() {
		start = wallOf(t.From.In(p.zone))
	}
	if t.RRule != "" {
		return p, p.readRRule(start)
	}
	p.pattern, err = readCron(t.Cron, start)
	return p, err
}

// Next returns the first run after a moment, given how many there have been, or zero if there is none.
func (p *Plan) Next(after time.Time, runs int) time.Time {
	if !p.From.IsZero() && after.Before(p.From) {
		after = p.From.Add(-1)
	}
	next := p.At
	if p.pattern != nil {
		next = p.search(after.Truncate(time.Second).Add(time.Second))
	}
	if !next.After(after) || next.Year() > 9999 || p.Count > 0 && runs >= p.Count || !p.Until.IsZero() && next.After(p.Until) {
		return time.Time{}
	}
	return next.UTC()
}

// Upcoming returns a run, which may be zero, and those after it: at most limit in all.
func (p *Plan) Upcoming(next time.Time, runs, limit int) (list []time.Time) {
	for ; !next.IsZero() && len(list) < limit; next = p.Next(next, runs+len(list)) {
		list = append(list, next.UTC())
	}
	return list
}

// search goes through the spans in which the zone's offset stays the same. A
// time of day that the clock skips runs when the gap ends, and one that it
// repeats runs the first time. What runs in every hour just goes on.
func (p *Plan) search(t time.Time) time.Time {
	for horizon := t.AddDate(HorizonYears, 0, 0); t.Before(horizon); {
		_, offset := t.In(p.zone).Zone()
		start, end := t.In(p.zone).ZoneBounds()
		if end.IsZero() {
			end = horizon
		} else if !end.After(t) { // as the time package says on the last day of a leap year
			end = t.Add(time.Hour)
		}
		from := t.Unix() + int64(offset)
		if !p.pattern.everyHour && !start.IsZero() {
			_, before := start.Add(-time.Second).Zone()
			if reached := start.Unix() + int64(before); t.Equal(start) || from < reached {
				from = reached
			}
		}
		if wall, found := p.pattern.first(from, end.Unix()+int64(offset)); found {
			return time.Unix(max(wall-int64(offset), t.Unix()), 0)
		}
		t = end
	}
	return time.Time{}
}

// wallOf returns what the clock shows, as a time in UTC.
func wallOf(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// moment returns when a zone's clock first shows a time, or has passed it.
func moment(wall time.Time, zone *time.Location) time.Time {
	p := &Plan{zone: zone, pattern: &pattern{
		period: daily, interval: 1,
		on:    func(d int) bool { return d == dayOf(wall.Unix()) },
		times: func(int) []int { return []int{mod(int(wall.Unix()), day)} },
	}}
	return p.search(wall.Add(-day * time.Second)).UTC()
}

// ParseTime reads a time with an offset, or a time or a date in the zone. With end, a date stands for its last second.
func ParseTime(text string, zone *time.Location, end bool) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateTime, "2006-01-02 15:04", time.DateOnly} {
		switch t, err := time.Parse(layout, text); {
		case err != nil:
		case t.Year() < 1970:
			return time.Time{}, errors.New("must not be before 1970")
		case layout[len(layout)-len("Z07:00")] == 'Z':
			return t.UTC().Truncate(time.Microsecond), nil
		case layout == time.DateOnly && end:
			return moment(t.AddDate(0, 0, 1), zone).Add(-time.Second), nil
		default:
			return moment(t, zone), nil
		}
	}
	return time.Time{}, errors.New("must be a date or a time, such as 2027-01-31, 2027-01-31T09:30 or 2027-01-31T09:30:00Z")
}
