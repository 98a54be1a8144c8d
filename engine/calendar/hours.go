package calendar

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// span is a part of a day by the wall clock. It includes from, but not to.
type span struct{ from, to time.Duration }

var (
	spanPattern = regexp.MustCompile(`^\s*(\d\d?):([0-5]\d)\s*-\s*(\d\d?):([0-5]\d)\s*$`)

	errDays      = errors.New("must name days, such as mon, mon-fri or mon,wed")
	errSpan      = errors.New("must be hours from 00:00 to 24:00, such as 09:00-17:00")
	errBackwards = errors.New("must end after it begins: split a night shift at 24:00")
	errNoSpans   = errors.New("must have hours, such as 09:00-17:00: leave out a day without work")
)

// SetHours adds working hours, such as 09:00-17:00, to days such as mon-fri or
// mon,wed. From then on, a day that no call names has no work. Hours may not
// overlap, within a call or between calls. A refused call changes nothing.
func (c *Calendar) SetHours(days string, spans []string) error {
	named, err := parseDays(days)
	if err != nil {
		return err
	}
	if len(spans) == 0 {
		return errNoSpans
	}
	added := make([]span, len(spans))
	for i, text := range spans {
		if added[i], err = parseSpan(text); err != nil {
			return err
		}
	}
	var week [7][]span
	if c.week != nil {
		week = *c.week
	}
	for _, day := range named {
		all := slices.Concat(week[day], added)
		slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.from, b.from) })
		for i := 1; i < len(all); i++ {
			if all[i].from < all[i-1].to {
				return fmt.Errorf("has hours that overlap on %s", day)
			}
		}
		week[day] = all
	}
	c.week = &week
	return nil
}

// parseDays returns each named day once. A range may pass the week's end: fri-mon.
func parseDays(text string) ([]time.Weekday, error) {
	var days []time.Weekday
	for part := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, firstKnown := parseWeekday(from)
		last, lastKnown := parseWeekday(to)
		if !firstKnown || !lastKnown {
			return nil, errDays
		}
		for day := first; day != last; day = (day + 1) % 7 {
			days = append(days, day)
		}
		days = append(days, last)
	}
	slices.Sort(days)
	return slices.Compact(days), nil
}

func parseWeekday(text string) (time.Weekday, bool) {
	text = strings.TrimSpace(text)
	for day := time.Sunday; day <= time.Saturday; day++ {
		if name := day.String(); strings.EqualFold(text, name) || strings.EqualFold(text, name[:3]) {
			return day, true
		}
	}
	return 0, false
}

func parseSpan(text string) (span, error) {
	groups := spanPattern.FindStringSubmatch(text)
	if groups == nil {
		return span{}, errSpan
	}
	s := span{timeOfDay(groups[1], groups[2]), timeOfDay(groups[3], groups[4])}
	switch {
	case s.from > fullDay || s.to > fullDay:
		return span{}, errSpan
	case s.to <= s.from:
		return span{}, errBackwards
	}
	return s, nil
}

func timeOfDay(hours, minutes string) time.Duration {
	h, _ := strconv.Atoi(hours) // spanPattern lets only digits through
	m, _ := strconv.Atoi(minutes)
	return time.Duration(h*60+m) * time.Minute
}
