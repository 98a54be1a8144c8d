package calendar

import (
	"errors"
	"math/big"
	"regexp"
	"strings"
	"time"
)

// Duration is a length of time. Its parts stay apart because the length of a
// month or a day depends on where it starts and on the calendar.
type Duration struct {
	Months, Days int
	Clock        time.Duration
}

// IsZero reports whether the duration is no time at all.
func (d Duration) IsZero() bool { return d == Duration{} }

const (
	fullDay      = 24 * time.Hour
	averageMonth = 36525 * fullDay / 1200
	longest      = 1200 * averageMonth

	number = `(\d{1,30}(?:\.\d{1,30})?)`
)

var (
	errForm     = errors.New("must be a duration, such as 90s, 45m, 8h, 2d, 1d12h or P2D")
	errNoUnit   = errors.New("has no unit: add s, m, h, d or w")
	errNegative = errors.New("must not be negative")
	errFraction = errors.New("must have whole days, weeks, months and years: write the rest in hours")
	errTooLong  = errors.New("must be at most 100 years")
)

// notation is a way to write durations: a pattern with a group for each unit.
type notation struct {
	pattern *regexp.Regexp
	units   []Duration
}

// optional makes a pattern in which each suffix may follow a number, in that order.
func optional(suffixes ...string) (pattern string) {
	for _, suffix := range suffixes {
		pattern += `(?:` + number + suffix + ` *)?`
	}
	return pattern
}

var (
	bareNumber = regexp.MustCompile(`^` + number + `$`)
	notations  = []notation{
		{
			regexp.MustCompile(`^` + optional("w", "d", "h", "m", "s", "ms") + `$`),
			[]Duration{{Days: 7}, {Days: 1}, {Clock: time.Hour}, {Clock: time.Minute}, {Clock: time.Second}, {Clock: time.Millisecond}},
		},
		{
			regexp.MustCompile(`^P` + optional("Y", "M", "W", "D") + `(?:T` + optional("H", "M", "S") + `)?$`),
			[]Duration{{Months: 12}, {Months: 1}, {Days: 7}, {Days: 1}, {Clock: time.Hour}, {Clock: time.Minute}, {Clock: time.Second}},
		},
	}
)

// ParseDuration reads 90s, 1.5h or 1d12h, larger units first, or ISO 8601.
// A week is seven days. Errors never repeat the text, which may come from a
// field that the reader of the error has no right to see.
func ParseDuration(text string) (Duration, error) {
	text = strings.TrimSpace(text)
	switch {
	case strings.HasPrefix(text, "-"), strings.HasPrefix(text, "P-"), strings.HasPrefix(text, "PT-"):
		return Duration{}, errNegative
	case bareNumber.MatchString(text):
		return Duration{}, errNoUnit
	case text == "", text == "P", strings.HasSuffix(text, "T"):
		return Duration{}, errForm
	}
	for _, n := range notations {
		if groups := n.pattern.FindStringSubmatch(text); groups != nil {
			return total(groups[1:], n.units)
		}
	}
	return Duration{}, errForm
}

func total(counts []string, units []Duration) (d Duration, _ error) {
	for i, unit := range units {
		count, given := new(big.Rat).SetString(counts[i])
		if !given {
			continue
		}
		length := new(big.Rat).Mul(count, big.NewRat(int64(unit.length()), 1))
		switch {
		case length.Cmp(big.NewRat(int64(longest-d.length()), 1)) > 0:
			return Duration{}, errTooLong
		case unit.Clock > 0:
			d.Clock += time.Duration(new(big.Int).Quo(length.Num(), length.Denom()).Int64())
		case !count.IsInt(): // half a working day has no one length
			return Duration{}, errFraction
		default:
			n := int(count.Num().Int64())
			d.Months += n * unit.Months
			d.Days += n * unit.Days
		}
	}
	return d, nil
}

// length is the duration on average, good only for bounding it.
func (d Duration) length() time.Duration {
	return time.Duration(d.Months)*averageMonth + time.Duration(d.Days)*fullDay + d.Clock
}
