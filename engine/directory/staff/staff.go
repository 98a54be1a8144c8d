// Package staff reads a staff list from a spreadsheet, and works out what it
// changes in the directory.
package staff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
)

// MaxPeople bounds one list.
const MaxPeople = 100_000

// maxFaults is how many bad rows are named at once.
const maxFaults = 100

// Person is one row of a list. A nil value is one that the list has no column
// for: it stays as the list last gave it.
type Person struct {
	Row     int      `json:"row"`
	ID      string   `json:"id"`
	Name    *string  `json:"name,omitzero"`
	Email   *string  `json:"email,omitzero"`
	Title   *string  `json:"title,omitzero"`
	Manager *string  `json:"manager,omitzero"` // an id, or the name or address of someone in the list
	Groups  []string `json:"groups,omitzero"`
	Admin   *bool    `json:"admin,omitzero"`
	Active  *bool    `json:"active,omitzero"`
}

// Fault is something wrong with a row.
type Fault struct {
	Row     int
	Message string
}

func (f Fault) String() string { return fmt.Sprintf("row %d: %s", f.Row, f.Message) }

// Faults are the bad rows of a list.
type Faults []Fault

func (fs *Faults) add(row int, format string, args ...any) {
	if len(*fs) < maxFaults {
		*fs = append(*fs, Fault{row, fmt.Sprintf(format, args...)})
	} else if len(*fs) == maxFaults {
		*fs = append(*fs, Fault{row, "further faults are not shown"})
	}
}

func (fs Faults) err() error {
	if len(fs) == 0 {
		return nil
	}
	slices.SortStableFunc(fs[:min(len(fs), maxFaults)], func(a, b Fault) int { return cmp.Compare(a.Row, b.Row) })
	return fs
}

func (fs Faults) Error() string { return fault.Lines(fs) }

// check brings people to the form in which they are stored, as far as that needs no directory.
func check(people []Person, faults *Faults) {
	rows := make(map[string]int, len(people))
	for i := range people {
		p := &people[i]
		p.Row = cmp.Or(p.Row, i+1)
		settle := func(what string, text *string, read func(string) (string, error)) {
			if text == nil {
				return
			}
			settled, err := read(*text)
			if err != nil {
				faults.add(p.Row, "%s %s: %v", what, fault.Quote(*text), err)
			}
			*text = settled
		}
		if p.ID == "" {
			faults.add(p.Row, "it has no id")
		} else {
			settle("id", &p.ID, directory.UserID)
		}
		settle("name", p.Name, directory.Title) // which has the same rules
		settle("email", p.Email, directory.Email)
		settle("title", p.Title, directory.Title)
		for j := range p.Groups {
			settle("group", &p.Groups[j], directory.GroupName)
		}
		slices.Sort(p.Groups)
		p.Groups = slices.Compact(p.Groups)
		if first, repeated := rows[p.ID]; repeated && p.ID != "" {
			faults.add(p.Row, "the id %q is already in row %d", p.ID, first)
		} else {
			rows[p.ID] = p.Row
		}
	}
}

var errTooMany = fault.New(fault.LimitExceeded, "a list may have %d people: divide it into several lists", MaxPeople)
