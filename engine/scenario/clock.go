package scenario

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/routeslip/routeslip/engine/calendar"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/value"
)

// maxAlarms stops a scenario whose timers would fire for ever.
const maxAlarms = 10_000

// alarm is a Tick for an instance or, with none, the start or end of an absence.
type alarm struct {
	at       time.Time
	instance ident.ID
}

// moment reads a time, a date, or a duration from now. It is zero if the key is absent.
func (r *run) moment(a args, key string) (time.Time, error) {
	if a[key] == nil {
		return time.Time{}, nil
	}
	if at, err := value.DateTime.Read(a[key]); err == nil {
		return at.(time.Time), nil
	}
	if day, err := value.Date.Read(a[key]); err == nil {
		return day.(value.Day).Time(), nil
	}
	length, err := calendar.ParseDuration(a.text(key))
	if err != nil {
		return time.Time{}, fmt.Errorf("%s is no date and no time with an offset, so it %w", key, err)
	}
	return (*calendar.Calendar)(nil).Add(r.env.Now, length), nil
}

// advance moves the clock, and stops at each alarm on the way.
func (r *run) advance(to time.Time) error {
	if to.Before(r.env.Now) && r.instances != nil {
		return errors.New("the clock cannot go back once an instance has started")
	}
	for range maxAlarms {
		slices.SortStableFunc(r.alarms, func(a, b alarm) int { return a.at.Compare(b.at) })
		if len(r.alarms) == 0 || r.alarms[0].at.After(to) {
			r.env.Now = to
			return nil
		}
		next := r.alarms[0]
		if r.alarms = r.alarms[1:]; next.at.After(r.env.Now) {
			r.env.Now = next.at
		}
		err := error(nil)
		if in, _ := r.Get(next.instance); in != nil {
			err = r.do(nil, in, machine.Tick{Alarm: next.at})
		} else {
			err = r.refresh()
		}
		if err != nil {
			return err
		}
	}
	return fmt.Errorf("more than %d timers fired in one step", maxAlarms)
}

// refresh brings every instance up to date with the directory.
func (r *run) refresh() (err error) {
	for i := 0; i < len(r.instances) && err == nil; i++ {
		err = r.do(nil, r.instances[i], machine.Refresh{})
	}
	return err
}
