package bpmn_test

import (
	"cmp"
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/bpmn/exporter"
	"github.com/routeslip/routeslip/engine/bpmn/importer"
	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/scenario"
)

const people = `
---
directory:
  users:
    ann: { groups: [staff] }
    ben: { groups: [staff, finance] }
    cy: { groups: [finance] }
    root: { admin: true }
`

// arrow is a sequence flow in short, on a line of its own: "from > to", then perhaps "as NAME" and "if CONDITION".
var arrow = regexp.MustCompile(`(?m)^\s*(\w+) > (\w+)(?: as (.+?))?(?: if (.+))?$`)

// file returns a BPMN file with the content.
func file(content string) string {
	content = arrow.ReplaceAllStringFunc(content, func(line string) string {
		m, condition := arrow.FindStringSubmatch(line), ""
		if m[4] != "" {
			condition = "<conditionExpression>" + html.EscapeString(m[4]) + "</conditionExpression>"
		}
		return fmt.Sprintf(`<sequenceFlow id="%s_%s" sourceRef="%[1]s" targetRef="%[2]s" name="%s">%s</sequenceFlow>`, m[1], m[2], m[3], condition)
	})
	return `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:camunda="http://camunda.org/schema/1.0/bpmn"
	xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" xmlns:flowable="http://flowable.org/bpmn" xmlns:drools="http://www.jboss.org/drools"
	xmlns:di="http://www.omg.org/spec/BPMN/20100524/DI" xmlns:dc="http://www.omg.org/spec/DD/20100524/DC">` + content + `</definitions>`
}

// model returns a file with the process P, which has the start event s and the end event e. outside stands beside that.
func model(body string, outside ...string) string {
	return file(`<process id="P" isExecutable="true"><startEvent id="s"/><endEvent id="e"/>` + "\n" + body + "\n</process>" + strings.Join(outside, ""))
}

func read(yaml string) (*definition.Project, error) {
	return definition.Read([]definition.File{{Name: "p.yaml", Content: []byte(yaml)}}, nil)
}

func tryImport(source string) (*importer.Result, error) {
	return importer.Import(strings.NewReader(source), importer.Options{Name: "m.bpmn", Check: func(yaml string) error {
		_, err := read(yaml)
		return err
	}})
}

func imported(t *testing.T, source string) *importer.Result {
	t.Helper()
	result, err := tryImport(source)
	require.NoError(t, err)
	return result
}

func exported(t *testing.T, p *definition.Process) string {
	t.Helper()
	drawn, err := exporter.BPMN(p)
	require.NoError(t, err)
	return string(drawn)
}

func passes(t *testing.T, project *definition.Project, context string) {
	t.Helper()
	suite, err := scenario.NewSuite(project)
	require.NoError(t, err, context)
	require.NotEmpty(t, project.Scenarios)
	for _, s := range project.Scenarios {
		require.NoError(t, suite.Run(s), context)
	}
}

// play starts P as ann for each script, whose lines are the steps of a scenario. A first line in braces is the data.
func play(t *testing.T, yaml string, scripts ...string) {
	t.Helper()
	text := yaml + people
	for i, script := range scripts {
		steps, data := strings.Split(strings.TrimSpace(script), "\n"), ""
		if strings.HasPrefix(steps[0], "{") {
			data, steps = steps[0], steps[1:]
		}
		text += fmt.Sprintf("---\nscenario: script %d\nsteps:\n- start: { process: P, as: ann, data: %s }\n", i+1, cmp.Or(data, "{}"))
		for _, step := range steps {
			text += "- " + strings.TrimSpace(step) + "\n"
		}
	}
	project, err := read(text)
	require.NoError(t, err, yaml)
	passes(t, project, yaml)
}
