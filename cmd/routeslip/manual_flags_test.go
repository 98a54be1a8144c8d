package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

var (
	listedCommand = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*)`)
	// invocation ends where another program's words begin.
	invocation   = regexp.MustCompile(`(?:^|[(/] ?|\$ |[;&|] |\n *)routeslip ([a-z][a-z-]*(?:\\\n|[^\n|;&()#])*)`)
	flagName     = regexp.MustCompile(`(?:^|[\s\[])(--[a-z][a-z0-9-]*[a-z0-9])(?:$|[\s\]=,])`)
	variableName = regexp.MustCompile(`\b(ROUTESLIP_[A-Z0-9_]+)`)
	// A name of the user's follows the first two, and only tests read the last.
	variableFamily = regexp.MustCompile(`^ROUTESLIP_(SECRET|CONNECTION|TEST)_`)
)

func TestTheManualNamesOnlyRealCommandsAndFlagsAndAllOfThem(t *testing.T) {
	help, allHelp, allCode := map[string]string{}, "", ""
	for _, command := range captures(listedCommand, run(t, "--help")) {
		help[command] = run(t, command, "--help")
		allHelp += help[command]
	}
	for _, p := range manual(t) {
		texts := slices.Concat(captures(inlineCode, p.prose), p.code("sh"), p.code("console"), p.code("text"))
		for _, text := range texts {
			allCode += text + "\n\n"
			uses := captures(invocation, text)
			if first, _, _ := strings.Cut(text, " "); help[first] != "" && !strings.Contains(text, "\n") {
				uses = append(uses, text)
			}
			for _, use := range uses {
				command := strings.Fields(use)[0]
				assert.NotEmpty(t, help[command], "%s: there is no command %s", p.path, command)
				assert.Empty(t, missing(flagName, use, help[command]), "%s: flags that %s lacks", p.path, command)
			}
			if strings.HasPrefix(text, "--") {
				assert.Empty(t, missing(flagName, text, allHelp), "%s: flags that no command has", p.path)
			}
			assert.Empty(t, slices.DeleteFunc(missing(variableName, text, allHelp), variableFamily.MatchString), "%s: variables that no command reads", p.path)
		}
	}
	assert.Empty(t, missing(flagName, allHelp, allCode+" --help"), "flags that the manual leaves out")
	for command := range help {
		assert.True(t, regexp.MustCompile(`(?m)(^|routeslip )`+command+`\b`).MatchString(allCode), "the manual leaves out %s", command)
	}
}

// missing returns the names in a text that another lacks.
func missing(name *regexp.Regexp, text, from string) []string {
	// Two names that one space parts must each have it.
	found := captures(name, strings.ReplaceAll(text, " ", "  "))
	if len(found) == 0 {
		return nil
	}
	known := captures(name, strings.ReplaceAll(from, " ", "  "))
	found = slices.DeleteFunc(found, func(n string) bool { return slices.Contains(known, n) })
	return slices.Compact(slices.Sorted(slices.Values(found)))
}
