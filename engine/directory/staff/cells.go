package staff

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
)

// clean returns a cell as it looks.
func clean(cell string) string {
	cell = strings.Map(func(c rune) rune {
		if c >= utf8.RuneSelf && directory.Invisible(c) {
			return -1
		}
		return c
	}, cell)
	return norm.NFC.String(strings.Join(strings.Fields(cell), " "))
}

var (
	// keptZeros are the ways in which people stop a spreadsheet from taking 010 for a number.
	keptZeros = regexp.MustCompile(`^(?:="(.*)"|'([0-9]+))$`)
	// formulaError is what a spreadsheet shows in place of a value.
	formulaError = regexp.MustCompile(`^#(N/A|[A-Z/0]+[!?]|#+)$`)
	rounded      = regexp.MustCompile(`^[0-9]([.,][0-9]+)?[Ee]\+[0-9]+$`)
	// garbled is what no Western name looks like, but others do in a Western code page.
	garbled = regexp.MustCompile(`[^\x00-\x7f]{4}|[\x{80}-\x{9f}£¥¯³¹¼¾¿]\pL|\pL[£¥¯³¹¼¾¿]|Ã[\x{a1}-\x{bf}]`)

	truths = map[string]bool{
		"true": true, "yes": true, "y": true, "1": true, "x": true,
		"false": false, "no": false, "n": false, "0": false,
	}
	states = map[string]bool{
		"active": true, "enabled": true, "on leave": true,
		"inactive": false, "disabled": false, "terminated": false, "left": false,
	}
)

// cells reads one row by its sheet's header.
type cells struct {
	sheet  sheet
	row    row
	faults *Faults
}

func (c cells) refuse(column int, cause string) {
	c.faults.add(c.row.number, "%s under %q %s", fault.Quote(clean(c.raw(column))), clean(c.sheet.cells[column]), cause)
}

func (c cells) raw(column int) string {
	if column >= len(c.row.cells) {
		return ""
	}
	return c.row.cells[column]
}

func (c cells) at(column int) string {
	text := clean(c.raw(column))
	switch {
	case strings.ContainsRune(text, utf8.RuneError), c.sheet.guessed != "" && garbled.MatchString(text):
		c.refuse(column, "is garbled: save the file as CSV UTF-8 or XLSX, or name its encoding, as in --encoding windows-1251")
	case formulaError.MatchString(text):
		c.refuse(column, "is a spreadsheet's error, not a value")
		return ""
	case rounded.MatchString(text):
		c.refuse(column, "is a number that a spreadsheet has rounded: format the column as text")
	}
	return keptZeros.ReplaceAllString(text, "$1$2")
}

// text returns nil if the field has no column.
func (c cells) text(field string) *string {
	if c.sheet.columns[field] == nil {
		return nil
	}
	return new(c.at(c.sheet.columns[field][0]))
}

// flag returns nil if the field has no column.
func (c cells) flag(field string, ifEmpty bool) *bool {
	text := c.text(field)
	if text == nil {
		return nil
	}
	on, known := truths[strings.ToLower(*text)]
	if !known && field == "active" {
		on, known = states[strings.ToLower(*text)]
	}
	if *text == "" {
		return &ifEmpty
	} else if !known {
		c.refuse(c.sheet.columns[field][0], "is neither yes nor no: change it, or leave the column out with --column "+field+"=")
	}
	return &on
}

func isTotal(cell string) bool {
	return len(cell) < 20 && slices.Contains([]string{"total", "totals", "grandtotal"}, squeeze(cell))
}

// isAside reports whether the row has nothing but "Total" in the columns that are used.
func (c cells) isAside() bool {
	for _, columns := range c.sheet.columns {
		for _, column := range columns {
			if cell := clean(c.raw(column)); cell != "" && !isTotal(cell) {
				return false
			}
		}
	}
	return true
}

func (c cells) person() Person {
	p := Person{
		Row: c.row.number, ID: *c.text("id"), Name: c.name(), Email: c.text("email"), Title: c.text("title"), Manager: c.text("manager"),
		Groups: c.groups(), Admin: c.flag("admin", false), Active: c.flag("active", true),
	}
	// Where x marks the active ones, an empty cell could mean either.
	if p.Active != nil && clean(c.raw(c.sheet.columns["active"][0])) == "" && p.ID != "" {
		c.refuse(c.sheet.columns["active"][0], "is neither yes nor no: fill it in")
	}
	if disabled := c.flag("disabled", false); disabled != nil && *disabled {
		p.Active = new(false)
	}
	alone := strings.Contains(p.ID, " ") && c.row.filled() == 1 && c.sheet.filled() > 1
	if alone || strings.HasPrefix(p.ID, "#") || isTotal(p.ID) {
		c.refuse(c.sheet.columns["id"][0], "looks like a note or a total, not a person: remove the row")
	}
	return p
}

// name takes a full name as it is. Beside only a first or a last name, it is the other part.
func (c cells) name() *string {
	first, name, last := c.text("first-name"), c.text("name"), c.text("last-name")
	if name != nil && (first == nil) == (last == nil) {
		return name
	}
	var parts []string
	for _, part := range []*string{first, name, last} {
		if part != nil {
			parts = append(parts, *part)
		}
	}
	if parts == nil {
		return nil
	}
	if name != nil && (first != nil && strings.Contains(*name, *first+" ") || last != nil && strings.Contains(*name, " "+*last)) {
		return name
	}
	return new(clean(strings.Join(parts, " ")))
}

func (c cells) groups() []string {
	if c.sheet.columns["groups"] == nil && c.sheet.columns["department"] == nil {
		return nil
	}
	groups := []string{}
	for _, column := range c.sheet.columns["groups"] {
		if c.at(column) == "" {
			continue
		}
		for group := range strings.FieldsFuncSeq(c.raw(column), func(c rune) bool { return strings.ContainsRune(",;|\n，；、", c) }) {
			groups = append(groups, keptZeros.ReplaceAllString(clean(group), "$1$2"))
		}
	}
	if department := c.text("department"); department != nil {
		groups = append(groups, *department)
	}
	return slices.DeleteFunc(groups, func(group string) bool { return group == "" })
}
