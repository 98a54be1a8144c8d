package directory

import (
	"errors"
	"fmt"
	"net/mail"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// MaxNameBytes bounds the name of a user or group, and a job title.
const MaxNameBytes = 256

// A principal is a string that stands for people: a user's id, or one of
// these prefixes and a folded name.
const (
	GroupPrefix = "group:"
	TitlePrefix = "title:"
)

// Fold returns the form in which names are stored and compared.
func Fold(name string) string {
	// Composed first, since the small letter of İ is not that of I with a dot.
	name = norm.NFC.String(strings.TrimSpace(name))
	if strings.ContainsRune(name, 'Σ') { // which has another small letter at the end of a word
		name = cases.Lower(language.Und).String(name)
	}
	return norm.NFC.String(strings.Map(foldLetter, name))
}

func foldLetter(c rune) rune {
	if c >= utf8.RuneSelf && unicode.Is(unicode.Zs, c) {
		return ' '
	}
	return unicode.ToLower(c)
}

// Invisible reports whether a character is one that comes along unseen with
// pasted text. The joiners are not: Persian and Indic names need them.
func Invisible(c rune) bool {
	return c == '\u00ad' || c == '\u200b' || c == '\u2060' || c == '\ufeff' || unicode.Is(unicode.Bidi_Control, c)
}

// Name folds the name of a group or a job title, and checks it.
func Name(name string) (string, error) {
	folded := Fold(name)
	switch {
	case folded == "":
		return "", errors.New("a name must not be empty")
	case len(folded) > MaxNameBytes:
		return "", fmt.Errorf("a name must be at most %d bytes long", MaxNameBytes)
	case !utf8.ValidString(name) || strings.ContainsFunc(folded, unicode.IsControl):
		return "", errors.New("a name must not contain control characters")
	case strings.ContainsFunc(folded, Invisible):
		return "", errors.New("a name must not contain invisible characters: type it anew")
	}
	return folded, nil
}

// GroupName folds a group's name, and checks it.
func GroupName(name string) (string, error) {
	if strings.HasPrefix(Fold(name), GroupPrefix) {
		return "", errors.New("name the group without the prefix")
	}
	return Name(name)
}

// Title checks a job title, which keeps its letter case and may be empty.
func Title(title string) (string, error) {
	if title = strings.TrimSpace(title); title == "" {
		return "", nil
	}
	_, err := Name(title)
	return title, err
}

// Email checks an e-mail address, which may be empty.
func Email(address string) (string, error) {
	address = strings.TrimSpace(address)
	if parsed, err := mail.ParseAddress(address); address != "" && (err != nil || parsed.Address != address) {
		return "", errors.New("this is not an e-mail address")
	}
	return address, nil
}

// UserID folds a user's name, and checks it.
func UserID(name string) (string, error) {
	if !IsUser(name) {
		return "", errors.New("a user's name must not contain a colon")
	}
	return Name(name)
}

// IsUser reports whether a principal is one user.
func IsUser(principal string) bool { return !strings.Contains(principal, ":") }

// Principal reads "alice", "group:finance" or "title:Travel Manager".
func Principal(text string) (string, error) {
	if IsUser(text) {
		return Name(text)
	}
	kind, name, _ := strings.Cut(text, ":")
	prefix := Fold(kind) + ":"
	if prefix != GroupPrefix && prefix != TitlePrefix {
		return "", errors.New("a principal is a user's name, group:NAME or title:TITLE")
	}
	name, err := Name(name)
	return prefix + name, err
}

// Offer gives something to the people of one principal, but for those who
// hold a principal in Unless.
type Offer struct {
	Principal string
	Unless    []string
}

// Reaches reports whether the offer is made to u.
func (o Offer) Reaches(u *User) bool { return u.Holds(o.Principal) && !u.HoldsAny(o.Unless) }

// Offers reaches each person of the principals, less the excluded, by exactly
// one offer. A worklist can thus merge a user's queues and count them without
// looking for duplicates.
func Offers(principals, excluded []string) []Offer {
	offers := make([]Offer, 0, len(principals))
	unless := excluded
	for _, p := range principals {
		if !IsUser(p) {
			offers = append(offers, Offer{p, unless})
			unless = append(slices.Clip(unless), p)
		}
	}
	for _, p := range principals {
		if IsUser(p) { // nobody is two users, so these need not name each other
			offers = append(offers, Offer{p, unless})
		}
	}
	return offers
}
