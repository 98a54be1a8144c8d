package outbound

import (
	"fmt"
	"strings"
	"unicode"
)

// Clip shortens text to a number of characters, and says so.
func Clip(text string, most int) string {
	if start := fmt.Sprintf("%.*s", most, text); len(start) < len(text) {
		return start + "… (cut short)"
	}
	return text
}

const maxLineLetters = 500

// Line makes a user's text fit inside one line of a mail, so that it cannot pass for the next.
func Line(text string) string { return oneLine(Clip(text, maxLineLetters)) }

// Quoted marks each line of a user's text, so that none can pass for the mail's own.
func Quoted(text string) string {
	lines := strings.Split(strings.TrimSpace(Clip(text, 10_000)), "\n")
	for i, line := range lines {
		lines[i] = "> " + oneLine(line)
	}
	return strings.Join(lines, "\n")
}

// oneLine puts a space for each run of line breaks and other control characters.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }), " ")
}
