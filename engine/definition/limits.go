package definition

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"
)

// MaxFileBytes bounds one definition file.
const MaxFileBytes = 8 << 20

// Limits on the files of one deployment.
const (
	maxBytes = 32 << 20
	// maxEntries counts keys and list items.
	maxEntries = 500_000
	maxNesting = 100
	// These bound what aliases add.
	maxAliasedValues = 100_000
	maxAliasedBytes  = 8 << 20
)

var tooDeep = fmt.Sprintf("too deep: lists and keys may be nested %d levels", maxNesting)

// entryBytes is what reading takes for a key or a list item. The YAML parser builds a
// whole document before it shows any, so a fault at the end of a file costs this too.
const entryBytes = 500

// ReadingBytes returns about the memory that reading files takes, which is none if they are too large to try.
func ReadingBytes(files []File) int {
	entries, _ := checkSize(files)
	return entries * entryBytes
}

// PastLimit tells whether the fault is that the files are too large or too deep.
func (f Fault) PastLimit() bool {
	return strings.HasPrefix(f.Message, "too large: ") || strings.HasPrefix(f.Message, "too deep: ")
}

// checkSize comes before the parsers, which take some hundred bytes for each value. Its error is Faults.
func checkSize(files []File) (entries int, _ error) {
	size, left := 0, maxEntries
	for _, file := range files {
		if size += len(file.Content); size > maxBytes || len(file.Content) > MaxFileBytes {
			return 0, Faults{{Position{file.Name, 1, 1}, fmt.Sprintf("too large: a file may hold %d MB, and all together %d MB", MaxFileBytes>>20, maxBytes>>20)}}
		}
		if file.is(".js") {
			continue
		}
		if offset := spendEntries(file.Content, &left); left < 0 {
			return 0, Faults{{newCursor(file).position(offset), fmt.Sprintf("too large: the files may hold %d keys and list items together", maxEntries)}}
		}
	}
	return maxEntries - left, nil
}

// spendEntries counts the marks that can begin a key or a list item, also
// those in text, and returns the offset at which none were left.
func spendEntries(text []byte, left *int) int {
	counted := false // the key of the next colon
	for i, c := range text {
		spaced := i+1 == len(text) || text[i+1] <= ' '
		switch {
		case c == ',' || c == '[' || c == '{':
			*left, counted = *left-1, true
		case c == ']' || c == '}' || c == ':' && counted:
			counted = false
		case spaced && (c == ':' || c == '-' || c == '?'):
			*left--
		}
		if *left < 0 {
			return i
		}
	}
	return len(text)
}

// extent is the size of values.
type extent struct{ values, bytes int }

// fits follows the aliases in y as converting it would, but builds nothing,
// and stops at the first limit. Within an alias, faults are reported at that alias.
func (r *reader) fits(file string, y, alias *yaml.Node, depth int) bool {
	at := y
	if alias != nil {
		at, r.aliased = alias, extent{r.aliased.values + 1, r.aliased.bytes + len(y.Value)}
	}
	switch here := (Position{file, at.Line, at.Column}); {
	case alias != nil && (r.aliased.values > maxAliasedValues || r.aliased.bytes > maxAliasedBytes):
		r.Add(here, "too large: aliases may add %d values and %d MB to the files", maxAliasedValues, maxAliasedBytes>>20)
		return false
	case depth > maxNesting && alias != nil:
		r.Add(here, "%s, and an alias cannot stand inside its own anchor", tooDeep)
		return false
	case depth > maxNesting:
		r.Add(here, "%s", tooDeep)
		return false
	case y.Kind == yaml.AliasNode:
		return r.fits(file, y.Alias, at, depth)
	}
	for _, part := range y.Content {
		if !r.fits(file, part, alias, depth+1) {
			return false
		}
	}
	return true
}
