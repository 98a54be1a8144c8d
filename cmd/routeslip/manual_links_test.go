package main

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

var (
	link      = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInSlug = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// anchors names the headings as GitHub does.
func (p page) anchors() (anchors []string) {
	for _, title := range captures(heading, p.prose) {
		slug := strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
		anchor := slug
		for n := 1; slices.Contains(anchors, anchor); n++ {
			anchor = slug + "-" + strconv.Itoa(n)
		}
		anchors = append(anchors, anchor)
	}
	return anchors
}

func TestTheManualsLinksLeadSomewhereAndReachEveryPage(t *testing.T) {
	pages, anchors, reached := manual(t), map[string][]string{}, map[string]bool{}
	for _, p := range pages {
		anchors[p.path] = p.anchors()
	}
	for _, p := range pages {
		for _, address := range captures(link, inlineCode.ReplaceAllString(p.prose, "code")) {
			if strings.Contains(address, "://") {
				continue
			}
			target, anchor, _ := strings.Cut(address, "#")
			if target == "" {
				target = p.path
			} else {
				target = path.Join(path.Dir(p.path), target)
				reached[target] = true
			}
			_, err := fs.Stat(repository, target)
			assert.True(t, err == nil && (anchor == "" || slices.Contains(anchors[target], anchor)), "%s has a broken link to %s", p.path, address)
		}
	}
	for _, p := range pages {
		assert.True(t, reached[p.path], "no page links to %s", p.path)
	}
}
