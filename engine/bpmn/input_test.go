package bpmn_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/routeslip/routeslip/engine/bpmn/xmltree"
)

var accented = model("<task id='a' name='Prüfen – €'/>\ns > a")

func TestEachEncodingGivesTheSameProcess(t *testing.T) {
	want := imported(t, accented).YAML
	require.Contains(t, want, "Prüfen – €")
	for _, c := range []struct {
		declared string
		encoding.Encoding
	}{
		{"UTF-8", unicode.UTF8BOM}, {"utf-16", unicode.UTF8}, {"windows-1252", charmap.Windows1252}, {"ISO-8859-1", unicode.UTF8BOM},
		{"UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)}, {"UTF-8", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
	} {
		saved, err := c.NewEncoder().String(`<?xml version="1.0" encoding="` + c.declared + `"?>` + strings.ReplaceAll(accented, "\n", "\r\n"))
		require.NoError(t, err)
		require.Equal(t, want, imported(t, saved).YAML, c.declared)
	}
}

func TestBadInputIsRefusedWithItsCause(t *testing.T) {
	own := func(keys string) string {
		return model(`<extensionElements><keys xmlns="urn:routeslip:bpmn:1">` + keys + `</keys></extensionElements>`)
	}
	for _, c := range [][2]string{
		{"", "not an XML document"},
		{"<html/>", "no BPMN 2.0 model"},
		{file(""), "holds no process"},
		{accented[:len(accented)-20], "not well-formed XML"},
		{strings.Replace(accented, "ü", "\xfc", 1), "m.bpmn:4:1: this is not UTF-8"},
		{`<!DOCTYPE d [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>` + accented, "declares an XML entity"},
		{model("<task id='a' name='&nbsp;'/>"), "invalid character entity &nbsp;"},
		{model(strings.Repeat(" ", xmltree.MaxBytes)), "larger than 8 MB"},
		{model(strings.Repeat("<subProcess>", 200)), "nested 100 deep"},
		{model(strings.Repeat("<a/>", xmltree.MaxElements)), "200000 elements"},
		{model("<a " + strings.Repeat(`a="" `, xmltree.MaxAttributes) + "/>"), "more than 300000 attributes"},
		{model(strings.Repeat("<task/>", 1000)), "1000 flow nodes"},
		{model("<task id='a'/>\ns > a if ${" + strings.Repeat("(", 500) + "}"), "nested too deep"},
		{own("{ a: [" + strings.Repeat("x,", 5000) + "] }"), "more than 5000 values"},
		{own("{ a: " + strings.Repeat("x", 300_000) + " }"), "more than 128 KB"},
		{own("{ a: &amp;a [x, x], b: [*a, *a] }"), "has an alias"},
		{own("{ a: " + strings.Repeat("x", 2<<20) + " }"), "1 MB together"},
	} {
		_, err := tryImport(c[0])
		require.ErrorContains(t, err, c[1])
	}
}
