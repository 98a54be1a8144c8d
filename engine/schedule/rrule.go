package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/teambition/rrule-go"
)

const maxInterval = 1_000_000

var (
	notPositive = regexp.MustCompile(`(INTERVAL|COUNT)=(-|\+?0+(;|$))`)
	untilPart   = regexp.MustCompile(`UNTIL=(\d{8})(T\d{6})?(Z?)`)
)

// readRRule also takes COUNT and UNTIL for the plan's own.
func (p *Plan) readRRule(start time.Time) error {
	text := strings.TrimSuffix(strings.ToUpper(strings.TrimSpace(p.RRule)), ";")
	if strings.Contains(text, "DTSTART") {
		return errors.New("give DTSTART as from")
	} else if m := notPositive.FindStringSubmatch(text); m != nil {
		return fmt.Errorf("%s must be at least 1", m[1])
	}
	o, err := rrule.StrToROption(text)
	if err != nil {
		return err
	}
	o.Dtstart = start
	switch _, err := rrule.NewRRule(*o); {
	case err != nil:
		return err
	case o.Byeaster != nil:
		return errors.New("BYEASTER is no part of RFC 5545")
	case o.Interval > maxInterval:
		return fmt.Errorf("INTERVAL must be at most %d", maxInterval)
	case o.Count > 0 && p.Count > 0, !o.Until.IsZero() && !p.Until.IsZero():
		return errors.New("give COUNT and UNTIL either in the rule or beside it")
	case o.Freq > rrule.MONTHLY && slices.ContainsFunc(o.Byweekday, func(w rrule.Weekday) bool { return w.N() != 0 }):
		return errors.New("a number in BYDAY needs FREQ=MONTHLY or FREQ=YEARLY")
	}
	switch m := untilPart.FindStringSubmatch(text); {
	case m == nil:
	case m[3] != "":
		p.Until = o.Until
	case m[2] != "":
		p.Until = moment(o.Until, p.zone)
	default:
		p.Until = moment(o.Until.AddDate(0, 0, 1), p.zone).Add(-time.Second)
	}
	p.Count, p.pattern = cmp.Or(p.Count, o.Count), recurrence(*o)
	return nil
}

// recurrence follows RFC 5545, section 3.3.10. Dtstart is on the wall clock.
func recurrence(o rrule.ROption) *pattern {
	o.Interval = max(o.Interval, 1)
	weeks := days(7, o.Wkst.Day()-3) // day 0 is a Thursday
	p := &pattern{period: daily, interval: 1, on: dayTest(o, weeks)}
	if slot := map[rrule.Frequency]int{rrule.HOURLY: hour, rrule.MINUTELY: minute, rrule.SECONDLY: 1}[o.Freq]; slot > 0 {
		p.times, p.everyHour = timesInSlots(o, slot), o.Byhour == nil && slot*o.Interval <= hour
		return p
	}
	p.period = map[rrule.Frequency]period{rrule.YEARLY: months(12), rrule.MONTHLY: months(1), rrule.WEEKLY: weeks, rrule.DAILY: daily}[o.Freq]
	p.origin, p.interval, p.positions = p.period.of(dayOf(o.Dtstart.Unix())), o.Interval, o.Bysetpos
	times := below(day, timeTest(o, day))
	p.times = func(int) []int { return times }
	return p
}

func allows(list []int, either ...int) bool {
	return list == nil || slices.ContainsFunc(either, func(n int) bool { return slices.Contains(list, n) })
}

// timeTest takes from the start each part of the time that is finer than the slot, unless the rule gives it.
func timeTest(o rrule.ROption, slot int) func(second int) bool {
	part := func(given []int, unit, ofStart int) []int {
		if given == nil && unit < slot {
			return []int{ofStart}
		}
		return given
	}
	hours, minutes, seconds := part(o.Byhour, hour, o.Dtstart.Hour()), part(o.Byminute, minute, o.Dtstart.Minute()), part(o.Bysecond, 1, o.Dtstart.Second())
	return func(s int) bool {
		return allows(hours, s/hour) && allows(minutes, s/minute%60) && allows(seconds, s%60)
	}
}

// timesInSlots sorts a day's hours, minutes or seconds by their remainder in the
// interval, so that a day costs one look-up even if it has no run.
func timesInSlots(o rrule.ROption, slot int) func(day int) []int {
	byRemainder, passes := map[int][]int{}, timeTest(o, slot)
	for n := range day / slot {
		within := below(slot, func(s int) bool { return passes(n*slot + s) })
		picked := pick(o.Bysetpos, len(within))
		for i, s := range within {
			if o.Bysetpos == nil || slices.Contains(picked, i) {
				byRemainder[n%o.Interval] = append(byRemainder[n%o.Interval], n*slot+s)
			}
		}
	}
	origin := floorDiv(int(o.Dtstart.Unix()), slot)
	return func(d int) []int { return byRemainder[mod(origin-d*(day/slot), o.Interval)] }
}

func dayTest(o rrule.ROption, weeks period) func(day int) bool {
	// A rule that names no day takes the one of its start.
	unnamed := o.Byweekno == nil && o.Byyearday == nil && o.Bymonthday == nil && o.Byweekday == nil
	if unnamed && o.Freq <= rrule.MONTHLY {
		if o.Bymonthday = []int{o.Dtstart.Day()}; o.Freq == rrule.YEARLY && o.Bymonth == nil {
			o.Bymonth = []int{int(o.Dtstart.Month())}
		}
	}
	return func(d int) bool {
		date := dateOf(d)
		ofMonth, ofYear, weekOfYear := placeIn(months(1), d), placeIn(months(12), d), placeIn(months(12), weeks.firstDay(weeks.of(d))+3).inWeeks()
		nth := ofMonth.inWeeks()
		if o.Freq == rrule.YEARLY && o.Bymonth == nil {
			nth = ofYear.inWeeks()
		}
		isWeekday := func(w rrule.Weekday) bool {
			return w.Day() == mod(int(date.Weekday())-1, 7) && (w.N() == 0 || slices.Contains(nth[:], w.N()))
		}
		return allows(o.Bymonth, int(date.Month())) && allows(o.Bymonthday, ofMonth[:]...) && allows(o.Byyearday, ofYear[:]...) &&
			allows(o.Byweekno, weekOfYear[:]...) && (o.Byweekday == nil || slices.ContainsFunc(o.Byweekday, isWeekday)) &&
			(!unnamed || o.Freq != rrule.WEEKLY || date.Weekday() == o.Dtstart.Weekday())
	}
}

// place is a day's number in its period: from 1, and back from -1.
type place [2]int

func placeIn(p period, d int) place {
	return place{d - p.firstDay(p.of(d)) + 1, d - p.firstDay(p.of(d)+1)}
}

func (p place) inWeeks() place { return place{(p[0] + 6) / 7, (p[1] - 6) / 7} }
