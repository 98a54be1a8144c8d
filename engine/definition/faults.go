package definition

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/routeslip/routeslip/engine/fault"
)

// maxFaults is how many are reported at once.
const maxFaults = 500

// Position is a place in a definition file. Lines and columns count from 1.
type Position struct {
	File         string
	Line, Column int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// Fault is something wrong with a definition.
type Fault struct {
	Position
	Message string
}

func (f Fault) String() string { return f.Position.String() + ": " + f.Message }

// Faults is everything wrong with a deployment.
type Faults []Fault

// Add records a fault.
func (fs *Faults) Add(at Position, format string, args ...any) {
	*fs = append(*fs, Fault{at, fmt.Sprintf(format, args...)})
}

// Err returns the faults in file order as an error, or nil if there are none.
func (fs Faults) Err() error {
	if len(fs) == 0 {
		return nil
	}
	slices.SortStableFunc(fs, func(a, b Fault) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	if fs = slices.Compact(fs); len(fs) > maxFaults+1 {
		fs[maxFaults].Message = fmt.Sprintf("%d more faults from here on are not shown", len(fs)-maxFaults)
		return fs[:maxFaults+1]
	}
	return fs
}

func (fs Faults) Error() string { return fault.Lines(fs) }
