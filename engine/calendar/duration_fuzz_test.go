package calendar_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/calendar"
)

// FuzzParseDuration holds that no part of a duration overflows, and that it reads back the same.
func FuzzParseDuration(f *testing.F) {
	for _, seed := range []string{"90s", "1.5h", "1w 2d12h5ms", "P1Y2M3W4DT5H6M7.5S", "P100Y", "876600h"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := calendar.ParseDuration(text)
		if err != nil {
			return
		}
		require.True(t, d.Months >= 0 && d.Days >= 0 && d.Clock >= 0, "%+v", d)
		again, err := calendar.ParseDuration(fmt.Sprintf("P%dM%dDT%d.%09dS", d.Months, d.Days, d.Clock/1e9, d.Clock%1e9))
		require.NoError(t, err)
		require.Equal(t, d, again)
	})
}
