package staff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
)

// headerDepth is among how many rows that are not empty the header is looked for.
const headerDepth = 20

// headings are those by which each field is known, the likeliest first.
var headings = map[string][]string{
	"id":         strings.Fields("id user userid username login loginname samaccountname userprincipalname upn employeeid employeenumber employeeno staffid staffnumber personnelnumber"),
	"name":       strings.Fields("fullname displayname name employeename"),
	"first-name": strings.Fields("firstname givenname forename"),
	"last-name":  strings.Fields("lastname surname familyname"),
	"email":      strings.Fields("workemail email emailaddress mail"),
	"title":      strings.Fields("jobtitle title position"),
	"manager":    strings.Fields("managerid managerusername manageremail manager linemanager reportsto supervisor managername"),
	"groups":     strings.Fields("groups group"),
	"department": strings.Fields("department dept"),
	"admin":      strings.Fields("admin isadmin administrator"),
	"active":     strings.Fields("active isactive enabled accountenabled status employmentstatus"),
	"disabled":   strings.Fields("disabled inactive"),
}

// squeeze makes E-mail, "e mail" and EMAIL the same.
func squeeze(heading string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsSpace(c) || unicode.IsPunct(c) {
			return -1
		}
		return c
	}, directory.Fold(clean(heading)))
}

// header is a row that names columns.
type header struct {
	row
	// columns holds those of each field, the likeliest first.
	columns map[string][]int
}

// vocabulary is headings, with those that the user has named in their place.
type vocabulary map[string][]string

func newVocabulary(named map[string]string) (vocabulary, error) {
	v := vocabulary{}
	for field, known := range headings {
		v[field] = slices.DeleteFunc(slices.Clone(known), func(heading string) bool {
			return slices.ContainsFunc(slices.Collect(maps.Values(named)), func(taken string) bool { return squeeze(taken) == heading })
		})
	}
	for field, heading := range named {
		if headings[field] == nil {
			return nil, fmt.Errorf("--column %s: the fields are %s", field, strings.Join(slices.Sorted(maps.Keys(headings)), ", "))
		}
		if v[field] = nil; heading != "" {
			v[field] = []string{squeeze(heading)}
		}
	}
	// Addresses that serve as ids are still addresses.
	if _, set := named["email"]; !set {
		v["email"] = headings["email"]
	}
	return v, nil
}

func (v vocabulary) match(r row) header {
	places := map[string][]int{}
	for i, cell := range r.cells {
		heading := squeeze(cell)
		if unnumbered := strings.TrimRight(heading, "0123456789"); slices.Contains(v["groups"], unnumbered) {
			heading = unnumbered
		}
		places[heading] = append(places[heading], i)
	}
	h := header{r, map[string][]int{}}
	for field, known := range v {
		for _, heading := range known {
			if heading != "" && places[heading] != nil {
				h.columns[field] = append(h.columns[field], places[heading]...)
			}
		}
	}
	return h
}

// find returns the row near the top that names the most fields, or else the widest.
func (v vocabulary) find(t table) (best header) {
	seen := 0
	for r, err := range t {
		if err != nil || seen == headerDepth {
			break
		}
		seen++
		if h := v.match(r); h.compare(best) > 0 {
			best = h
		}
	}
	return best
}

func (h header) compare(other header) int {
	if len(h.columns)+len(other.columns) == 0 {
		return cmp.Compare(h.filled(), other.filled())
	}
	return cmp.Or(cmp.Compare(len(h.columns), len(other.columns)), cmp.Compare(min(h.filled(), 2), min(other.filled(), 2)))
}

// settle leaves one column for each field but groups, or tells why it cannot.
func (h header) settle(named map[string]string) error {
	for _, field := range slices.Sorted(maps.Keys(headings)) {
		switch columns := h.columns[field]; {
		case columns == nil && named[field] != "":
			return fmt.Errorf("row %d has no column %q, only %s", h.number, named[field], quoteAll(h.cells))
		case len(columns) < 2 || field == "groups":
		case squeeze(h.cells[columns[0]]) == squeeze(h.cells[columns[1]]):
			return fmt.Errorf("row %d has the column %q twice", h.number, clean(h.cells[columns[0]]))
		case field == "id":
			return fmt.Errorf("in row %d, both %q and %q could be the users' ids: choose with --column id=HEADING", h.number, clean(h.cells[columns[0]]), clean(h.cells[columns[1]]))
		default:
			h.columns[field] = columns[:1]
		}
	}
	if h.columns["id"] == nil {
		return fmt.Errorf("no column holds the users' ids: head one \"id\", or choose with --column id=HEADING (row %d has %s)", h.number, quoteAll(h.cells))
	}
	return nil
}

// unused returns the headings that no field takes.
func (h header) unused() (headings []string) {
	used := slices.Concat(slices.Collect(maps.Values(h.columns))...)
	for i, cell := range h.cells {
		if cell = clean(cell); cell != "" && !slices.Contains(used, i) {
			headings = append(headings, cell)
		}
	}
	return headings
}

func quoteAll(cells []string) string {
	var quoted []string
	for _, cell := range cells {
		if cell = clean(cell); cell != "" && len(quoted) < 30 {
			quoted = append(quoted, fault.Quote(cell))
		}
	}
	return strings.Join(quoted, ", ")
}
