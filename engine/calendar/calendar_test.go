package calendar_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/calendar"
	"github.com/routeslip/routeslip/engine/value"
)

func at(t *testing.T, text string) time.Time {
	t.Helper()
	moment, err := time.Parse("2006-01-02 15:04", text)
	require.NoError(t, err)
	return moment
}

func in(t *testing.T, zone string) *calendar.Calendar {
	t.Helper()
	c, err := calendar.New(zone)
	require.NoError(t, err)
	return c
}

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]calendar.Duration{
		"0s": {}, "90s": {Clock: 90 * time.Second}, "500ms": {Clock: 500 * time.Millisecond},
		"1m5ms": {Clock: time.Minute + 5*time.Millisecond}, "1.5h": {Clock: 90 * time.Minute}, "010d": {Days: 10},
		"1w": {Days: 7}, "1d12h": {Days: 1, Clock: 12 * time.Hour}, "P2W": {Days: 14}, "PT4H": {Clock: 4 * time.Hour},
		"P1Y1M2DT1M": {Months: 13, Days: 2, Clock: time.Minute}, "P100Y": {Months: 1200},
	} {
		got, err := calendar.ParseDuration(text)
		require.NoError(t, err, text)
		require.Equal(t, want, got, text)
		require.Equal(t, text == "0s", got.IsZero())
	}
	for text, want := range map[string]string{
		"": "such as", "P": "such as", "P1DT": "such as", "soon": "such as", "17": "no unit", "-7h": "negative",
		"1.5d": "whole days", "P100Y1D": "100 years", "99999999999999999999999h": "100 years",
	} {
		_, err := calendar.ParseDuration(text)
		require.ErrorContains(t, err, want, text)
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	for _, zone := range []string{"Local", "Mars/Olympus"} {
		_, err := calendar.New(zone)
		require.Error(t, err)
	}
	c := in(t, "")
	require.NoError(t, c.SetHours("SUN-Thursday, sat", []string{"13:00-24:00", "9:00-12:30"}))
	require.ErrorContains(t, c.SetHours("fri-sat", []string{"12:00-13:00"}), "overlap")
	require.NoError(t, c.SetHours("fri", []string{"12:00-13:00"}), "a refused call leaves nothing behind")
	require.Error(t, c.SetHours("weekdays", []string{"01:00-02:00"}))
	for _, spans := range [][]string{nil, {"02:00-01:00"}, {"23:00-24:01"}, {"1-2"}, {"01:00-03:00", "02:00-04:00"}} {
		require.Error(t, c.SetHours("fri", spans), spans)
	}
}

func TestAdd(t *testing.T) {
	office := in(t, "")
	require.NoError(t, office.SetHours("mon-fri", []string{"08:00-17:00"}))
	office.AddHoliday(value.DayOf(at(t, "2027-01-11 00:00")))
	rare := in(t, "Europe/Amsterdam")
	require.NoError(t, rare.SetHours("mon", []string{"08:00-08:01"}))
	newYork := in(t, "America/New_York")
	for _, c := range []struct {
		name           string
		calendar       *calendar.Calendar
		from, add, due string
	}{
		{"a day over a long weekend", office, "2027-01-08 15:00", "1d", "2027-01-12 15:00"},
		{"hours over a long weekend", office, "2027-01-08 15:00", "4h", "2027-01-12 10:00"},
		{"up to closing time", office, "2027-01-08 15:00", "2h", "2027-01-08 17:00"},
		{"a day from a day off", office, "2027-01-09 15:00", "1d", "2027-01-12 15:00"},
		{"a month that ends on a day off", office, "2027-01-06 15:00", "P1M", "2027-02-08 15:00"},
		{"no time", office, "2027-01-09 15:00", "0s", "2027-01-09 15:00"},
		{"a short month", nil, "2027-01-31 15:00", "P1M1DT1H", "2027-03-01 16:00"},
		{"a skipped time", newYork, "2027-03-13 07:30", "1d", "2027-03-14 07:30"},
		{"a repeated time", newYork, "2027-11-06 05:30", "1d", "2027-11-07 05:30"},
		{"a century of hours", newYork, "2027-01-01 00:00", "876576h", "2127-01-01 00:00"},
		{"beyond any date", rare, "2027-01-01 00:00", "876576h", "9999-12-31 00:00"},
	} {
		d, err := calendar.ParseDuration(c.add)
		require.NoError(t, err)
		require.Equal(t, at(t, c.due), c.calendar.Add(at(t, c.from), d), c.name)
	}
}

func TestStartOf(t *testing.T) {
	day := value.DayOf(at(t, "2027-03-14 00:00"))
	require.Equal(t, day.Time(), (*calendar.Calendar)(nil).StartOf(day))
	require.Equal(t, at(t, "2027-03-13 23:00"), in(t, "Europe/Amsterdam").StartOf(day))
	require.Equal(t, at(t, "2027-03-14 05:00"), in(t, "America/Havana").StartOf(day), "its clocks skip this midnight")
}

func TestWorkingHoursAgreeWithCountingMinutes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	zones := []string{"UTC", "Europe/Amsterdam", "America/Havana", "Australia/Lord_Howe", "Asia/Kathmandu"}
	eves := []string{"2027-03-12", "2027-03-26", "2027-04-02", "2027-10-01", "2027-10-29", "2027-11-05", "2040-12-29"}
	for round := range 500 {
		zone := zones[random.IntN(len(zones))]
		c := in(t, zone)
		location, err := time.LoadLocation(zone)
		require.NoError(t, err)
		from := at(t, eves[random.IntN(len(eves))]+" 00:00").Add(time.Duration(random.IntN(3*1440)) * time.Minute)
		holiday := value.DayOf(from) + value.Day(random.IntN(7))
		c.AddHoliday(holiday)

		var works [7][1440]bool
		for day := range time.Weekday(7) {
			if day != time.Sunday && random.IntN(4) == 0 {
				continue
			}
			for opens := random.IntN(200); opens < 1440; {
				closes := min(opens+1+random.IntN(600), 1440)
				span := fmt.Sprintf("%d:%02d-%d:%02d", opens/60, opens%60, closes/60, closes%60)
				require.NoError(t, c.SetHours(day.String(), []string{span}))
				for minute := opens; minute < closes; minute++ {
					works[day][minute] = true
				}
				opens = closes + random.IntN(600)
			}
		}

		minutes, want := random.IntN(4000), from
		for left := minutes; left > 0; want = want.Add(time.Minute) {
			if local := want.In(location); works[local.Weekday()][local.Hour()*60+local.Minute()] && value.DayOf(local) != holiday {
				left--
			}
		}
		require.Equal(t, want, c.Add(from, calendar.Duration{Clock: time.Duration(minutes) * time.Minute}), "round %d", round)
	}
}
