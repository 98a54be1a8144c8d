package definition

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var (
	asciiWord = regexp.MustCompile(`[A-Za-z0-9]+`)
	// consonantY and hissing are the endings that do not take a plain s.
	consonantY = regexp.MustCompile(`[^aeiou]y$`)
	hissing    = regexp.MustCompile(`(ss|us|x|ch|sh)$`)
)

// UpperFirst begins a name with a capital.
func UpperFirst(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

// LowerFirst begins a name with a small letter.
func LowerFirst(name string) string { return strings.ToLower(name[:1]) + name[1:] }

// propertyName turns ship_via, "Ship Via" and SHIP_VIA into shipVia. A name
// that gives no GraphQL name is called after its place, as column3.
func propertyName(column string, index int) (name string) {
	bare := strings.Map(func(c rune) rune {
		if unicode.Is(unicode.Mn, c) {
			return -1
		}
		return c
	}, norm.NFD.String(strings.ReplaceAll(column, "ß", "ss")))
	for _, word := range asciiWord.FindAllString(bare, -1) {
		if word == strings.ToUpper(word) {
			word = strings.ToLower(word)
		}
		name += UpperFirst(word)
	}
	if !identifier.MatchString(name) {
		return "column" + cmp.Or(name, strconv.Itoa(index+1))
	}
	return LowerFirst(name)
}

func plural(name string) string {
	switch {
	case consonantY.MatchString(name):
		return name[:len(name)-1] + "ies"
	case hissing.MatchString(name):
		return name + "es"
	}
	return strings.TrimSuffix(name, "s") + "s"
}
