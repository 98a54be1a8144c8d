package value

import (
	"errors"
	"strings"
	"time"
)

const secondsPerDay = 24 * 60 * 60

// Day is a calendar date, counted in days from 1970-01-01.
type Day int32

// DayOf returns the date of t in its own time zone.
func DayOf(t time.Time) Day {
	y, m, d := t.Date()
	return Day(time.Date(y, m, d, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// Time returns the start of the day in UTC.
func (d Day) Time() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// Append writes the day as 2027-01-31.
func (d Day) Append(dst []byte) []byte {
	// RFC 3339 has a fast path in the time package that DateOnly lacks.
	dst = d.Time().AppendFormat(dst, time.RFC3339)
	return dst[:len(dst)-len("T00:00:00Z")]
}

// AppendTime writes a moment as a JSON string in RFC 3339, in UTC.
func AppendTime(dst []byte, t time.Time) []byte {
	return append(t.UTC().AppendFormat(append(dst, '"'), time.RFC3339Nano), '"')
}

func moment(raw any, layout string) (time.Time, bool) {
	t, ok := raw.(time.Time)
	if day, isDay := raw.(Day); isDay {
		t, ok = day.Time(), true
	} else if written, err := text(raw); err == nil {
		t, err = time.Parse(layout, strings.ToUpper(written))
		ok = err == nil
	}
	t = t.UTC()
	return t, ok && t.Year() >= 1 && t.Year() <= 9999
}

func readDate(raw any) (any, error) {
	t, ok := moment(raw, time.DateOnly)
	if !ok {
		return nil, errors.New("must be a date, such as 2027-01-31")
	}
	return DayOf(t), nil
}

func readDateTime(raw any) (any, error) {
	t, ok := moment(raw, time.RFC3339)
	if !ok {
		return nil, errors.New("must be a time with its offset, such as 2027-01-31T09:30:00Z")
	}
	return t.Truncate(time.Microsecond), nil
}
