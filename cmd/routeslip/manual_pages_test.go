package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

var (
	repository = os.DirFS(graphtest.Root("."))

	fenced     = regexp.MustCompile("(?ms)(?:[Ss]ave this as `([^`]+)`:\n\n)?^```(\\w*)\n(.*?)^```$")
	inlineCode = regexp.MustCompile("`([^`\n]+)`")
)

// page is a page of the manual.
type page struct {
	path   string
	prose  string // all but the blocks
	blocks []block
}

// block is a block of code. It has a file if the sentence before it ends in "save this as `FILE`:".
type block struct{ file, language, text string }

func readPage(t *testing.T, name string) page {
	t.Helper()
	content, err := fs.ReadFile(repository, name)
	require.NoError(t, err)
	p := page{path: name, prose: fenced.ReplaceAllString(string(content), "")}
	for _, match := range fenced.FindAllStringSubmatch(string(content), -1) {
		p.blocks = append(p.blocks, block{match[1], match[2], match[3]})
	}
	return p
}

func manual(t *testing.T) []page {
	t.Helper()
	pages := []page{readPage(t, "README.md"), readPage(t, "CHANGELOG.md")}
	require.NoError(t, fs.WalkDir(repository, "docs", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".md" {
			pages = append(pages, readPage(t, name))
		}
		return err
	}))
	return pages
}

func (p page) code(language string) (texts []string) {
	for _, b := range p.blocks {
		if b.language == language {
			texts = append(texts, b.text)
		}
	}
	return texts
}

// blocks returns the code blocks of a language in a page of the manual, which must have some.
func blocks(t *testing.T, name, language string) []string {
	t.Helper()
	texts := readPage(t, name).code(language)
	require.NotEmpty(t, texts)
	return texts
}

// captures returns the first group of each match.
func captures(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}
