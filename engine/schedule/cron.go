package schedule

import (
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
	"github.com/teambition/rrule-go"
)

// star is the parser's mark on a field that allows anything.
const star = 1 << 63

var (
	cronParser = cron.NewParser(cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor)
	// The parser lacks 7 for Sunday, by itself or at the end of a range.
	sunday   = regexp.MustCompile(`([ ,])7((?:,\S*)?)$`)
	toSunday = regexp.MustCompile(`-7((?:,\S*)?)$`)

	errTooOften = errors.New("a schedule may run at most once a second")
)

func readCron(text string, start time.Time) (*pattern, error) {
	text = strings.Join(strings.Fields(text), " ")
	if length, is := strings.CutPrefix(text, "@every "); is {
		return readEvery(length, start)
	}
	if strings.Contains(text, "TZ=") {
		return nil, errors.New("give the time zone as timezone")
	}
	parsed, err := cronParser.Parse(toSunday.ReplaceAllString(sunday.ReplaceAllString(text, "${1}0$2"), "-6,0$1"))
	if err != nil {
		return nil, err
	}
	spec := parsed.(*cron.SpecSchedule)
	has := func(field uint64, n int) bool { return field>>n&1 == 1 }
	times := below(day, func(s int) bool {
		return has(spec.Hour, s/hour) && has(spec.Minute, s/minute%60) && has(spec.Second, s%60)
	})
	return &pattern{
		period: daily, interval: 1, everyHour: spec.Hour&^star == 1<<24-1,
		times: func(int) []int { return times },
		on: func(d int) bool {
			date := dateOf(d)
			ofMonth, ofWeek := has(spec.Dom, date.Day()), has(spec.Dow, int(date.Weekday()))
			either := (spec.Dom|spec.Dow)&star == 0 // as in every cron, if both are given
			return has(spec.Month, int(date.Month())) && (ofMonth && ofWeek || either && (ofMonth || ofWeek))
		},
	}, nil
}

func readEvery(text string, start time.Time) (*pattern, error) {
	switch length, err := time.ParseDuration(text); {
	case err != nil:
		return nil, errors.New("@every needs a duration, such as 90s, 45m or 8h")
	case length < time.Second:
		return nil, errTooOften
	case length%time.Second != 0:
		return nil, errors.New("@every needs a whole number of seconds")
	default:
		return recurrence(rrule.ROption{Freq: rrule.SECONDLY, Interval: int(length / time.Second), Dtstart: start}), nil
	}
}
