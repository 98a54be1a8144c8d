package schedule_test

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/require"
	"github.com/teambition/rrule-go"

	"github.com/routeslip/routeslip/engine/schedule"
)

func runs(t *testing.T, rhythm schedule.Rhythm, after string, count int) string {
	t.Helper()
	since, err := time.Parse(time.RFC3339, after)
	require.NoError(t, err)
	plan, err := schedule.Timing{Rhythm: rhythm}.Plan(since)
	require.NoError(t, err)
	var texts []string
	for _, run := range plan.Upcoming(plan.Next(since, 0), 0, count) {
		texts = append(texts, run.Format("01-02T15:04"))
	}
	return strings.Join(texts, " ")
}

func TestATimeOfDayRunsOnceAndNeverEarlyWhenTheClockChanges(t *testing.T) {
	for _, rhythm := range []schedule.Rhythm{{Cron: "30 2 * * *"}, {RRule: "FREQ=DAILY;BYHOUR=2;BYMINUTE=30"}} {
		rhythm.Zone = "Europe/Berlin"
		require.Equal(t, "03-27T01:30 03-28T01:00 03-29T00:30", runs(t, rhythm, "2027-03-27T00:00:00Z", 3), "03:00 follows 01:59")
		require.Equal(t, "10-30T00:30 10-31T00:30 11-01T01:30", runs(t, rhythm, "2027-10-30T00:00:00Z", 3))
		require.Equal(t, "11-01T01:30", runs(t, rhythm, "2027-10-31T01:10:00Z", 1), "from within the repeated hour")
		require.Equal(t, "12-31T01:30 01-01T01:30", runs(t, rhythm, "2040-12-31T00:00:00Z", 2))
	}
}

func TestWhatRunsInEveryHourKeepsItsPaceWhenTheClockChanges(t *testing.T) {
	for _, rhythm := range []schedule.Rhythm{{Cron: "15,45 * * * *"}, {RRule: "FREQ=HOURLY;BYMINUTE=15,45"}} {
		rhythm.Zone = "Europe/Berlin"
		require.Equal(t, "03-28T00:45 03-28T01:15 03-28T01:45", runs(t, rhythm, "2027-03-28T00:30:00Z", 3))
		require.Equal(t, "10-31T00:45 10-31T01:15 10-31T01:45 10-31T02:15", runs(t, rhythm, "2027-10-31T00:30:00Z", 4))
	}
}

func TestExpressions(t *testing.T) {
	for rhythm, want := range map[schedule.Rhythm]string{
		{Cron: "0 9 * * 7"}:           "01-10T09:00 01-17T09:00 01-24T09:00",
		{Cron: "0 9 * * 6-7"}:         "01-09T09:00 01-10T09:00 01-16T09:00",
		{Cron: "0 7 13 * FRI"}:        "01-08T07:00 01-13T07:00 01-15T07:00",
		{Cron: "@monthly"}:            "02-01T00:00 03-01T00:00 04-01T00:00",
		{Cron: "@every 90m"}:          "01-04T13:30 01-04T15:00 01-04T16:30",
		{RRule: "FREQ=DAILY;COUNT=2"}: "01-05T00:00 01-06T00:00",
		{RRule: "FREQ=DAILY;BYHOUR=20;UNTIL=20270105", Zone: "America/New_York"}: "01-05T01:00 01-06T01:00",
		{RRule: "FREQ=SECONDLY;INTERVAL=60", From: time.Unix(0, 0)}:              "01-04T12:01 01-04T12:02 01-04T12:03",
		// A search that follows these step by step does not end.
		{Cron: "0 0 30 2 *"}: "",
		{RRule: "FREQ=SECONDLY;INTERVAL=2;BYSECOND=1", Zone: "Europe/Berlin"}: "",
		{RRule: "FREQ=SECONDLY;BYSETPOS=2"}:                                   "",
		{RRule: "FREQ=MONTHLY;BYDAY=53MO"}:                                    "",
	} {
		require.Equal(t, want, runs(t, rhythm, "2027-01-04T12:00:00Z", 3), rhythm)
	}
}

func TestRulesAgreeWithAnotherImplementation(t *testing.T) {
	for text := range strings.FieldsSeq(`YEARLY MONTHLY WEEKLY DAILY HOURLY MINUTELY;INTERVAL=97 SECONDLY;INTERVAL=7;BYMINUTE=3
		YEARLY;INTERVAL=2;BYMONTH=1,7 YEARLY;BYDAY=20MO,-1SU YEARLY;BYMONTH=3;BYDAY=-1SU YEARLY;BYWEEKNO=1,20,-1;BYDAY=MO,SU
		YEARLY;BYWEEKNO=2;WKST=SU YEARLY;BYYEARDAY=1,100,-2 MONTHLY;BYDAY=-1FR;BYHOUR=15;BYMINUTE=39 MONTHLY;INTERVAL=5;BYMONTHDAY=-3,31
		MONTHLY;BYDAY=FR;BYMONTHDAY=13 MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYHOUR=9,17;BYSETPOS=-1,3 WEEKLY;INTERVAL=2;BYDAY=TU,SU;WKST=SU
		WEEKLY;INTERVAL=2;BYDAY=TU,SU DAILY;INTERVAL=10;BYMONTH=2 HOURLY;INTERVAL=5;BYDAY=SA;BYMINUTE=0,20,40;BYSETPOS=-1 MINUTELY;INTERVAL=20;BYHOUR=9,16`) {
		for _, from := range []time.Time{time.Date(2027, 1, 31, 9, 10, 11, 0, time.UTC), time.Date(2028, 8, 2, 23, 0, 0, 0, time.UTC)} {
			other, err := rrule.StrToRRule("COUNT=20;FREQ=" + text)
			require.NoError(t, err)
			other.DTStart(from)
			plan, err := schedule.Timing{Rhythm: schedule.Rhythm{RRule: "FREQ=" + text, From: from}}.Plan(time.Time{})
			require.NoError(t, err)
			require.Equal(t, other.All(), plan.Upcoming(plan.Next(time.Time{}, 0), 0, 20), text)
		}
	}
}

func TestTimesAreReadInTheZone(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	require.NoError(t, err)
	for text, want := range map[string]string{
		"2027-07-01T09:30:00+01:00": "2027-07-01T08:30:00Z", "2027-07-01 09:30": "2027-07-01T07:30:00Z", "2027-07-01": "2027-07-01T21:59:59Z",
		"2027-03-28T02:30": "2027-03-28T01:00:00Z", "2027-10-31T02:30": "2027-10-31T00:30:00Z",
	} {
		got, err := schedule.ParseTime(text, berlin, true)
		require.NoError(t, err)
		require.Equal(t, want, got.Format(time.RFC3339))
	}
}
