// Package bpmn holds what the import and the export of BPMN 2.0 agree on.
package bpmn

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/bpmn/outline"
	"github.com/routeslip/routeslip/engine/value"
)

// Namespaces, and the language of an export's conditions.
const (
	ModelSpace     = "http://www.omg.org/spec/BPMN/20100524/MODEL"
	ExtensionSpace = "urn:routeslip:bpmn:1"
	CEL            = "https://cel.dev"
)

// The extension elements, each of which holds as YAML the keys that BPMN has no place for.
const (
	// Keys are those of the process, datafield, lane, event, escalation or join that the element stands for.
	Keys = "routeslip:keys"
	// Activity has the name of the activity to which a flow node belongs and, on one of them, its keys.
	Activity = "routeslip:activity"
)

// SchemaTypes gives the XML Schema type of each kind of datafield that has one.
var SchemaTypes = map[value.Kind]string{
	value.String: "string", value.Boolean: "boolean", value.Int: "int", value.Long: "long", value.Decimal: "decimal",
	value.Float: "double", value.Date: "date", value.DateTime: "dateTime",
}

// Elements gives the flow node that stands for each kind of event.
var Elements = map[string]string{
	"client": "userTask", "set": "scriptTask", "script": "scriptTask", "email": "sendTask", "http": "serviceTask", "call": "serviceTask",
	"async": "serviceTask", "subprocess": "callActivity", "wait": "intermediateCatchEvent", "raise": "intermediateThrowEvent",
}

// KindOf returns the key that says what an event is, or "".
func KindOf(event *outline.Node) string {
	for key := range event.Entries() {
		if Elements[key] != "" {
			return key
		}
	}
	return ""
}

// Title says in a few words what an event does.
func Title(event *outline.Node) string {
	kind := KindOf(event)
	switch spec := event.Get(kind); kind {
	case "set":
		var fields []string
		for name := range spec.Entries() {
			fields = append(fields, name)
		}
		return "Set " + strings.Join(fields, ", ")
	case "script":
		return "Run a script"
	case "email":
		return "Send mail"
	case "http":
		return "Send a request"
	case "call":
		return spec.Get("object").String() + "." + spec.Get("method").String()
	case "subprocess":
		return spec.Get("process").String()
	case "wait", "raise":
		when := cmp.Or(spec.Get("for"), spec.Get("until"), spec).String()
		return cmp.Or(spec.Get("event").String(), OneLine("Wait "+Plain(when)))
	default:
		return OneLine(spec.String())
	}
}

// OneLine returns a name as it reads, without the breaks that made it fit a shape.
func OneLine(name string) string { return strings.Join(strings.Fields(name), " ") }

var people = strings.NewReplacer(
	"${originator.id}", "Originator", "${originator.manager}", "Originator's manager",
	"group:", "", "title:", "", "${data.", "", "${", "", "}", "")

// Plain returns a principal or a template without the marks that only the engine needs.
func Plain(text string) string { return people.Replace(text) }

// LaneName says who an activity's destinations are.
func LaneName(destinations *outline.Node) string {
	var names []string
	for _, d := range destinations.Items() {
		if name := Plain(cmp.Or(d.Get("to"), d).String()); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return OneLine(strings.Join(names, ", "))
}

var (
	shortDuration = regexp.MustCompile(`^(?:(\d+)w)?(?:(\d+)d)?(?:([\d.]+)h)?(?:([\d.]+)m)?(?:([\d.]+)s)?$`)
	isoDuration   = regexp.MustCompile(`^P(?:(\d+)W)?(?:(\d+)D)?(?:T(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?)?$`)
)

func withUnits(counts []string, units string) (text string) {
	for i, count := range counts {
		if count != "" {
			text += fmt.Sprintf("%s%c", count, units[i])
		}
	}
	return text
}

// ISODuration writes 1d12h as P1DT12H. It returns any other text as it is.
func ISODuration(text string) string {
	m := shortDuration.FindStringSubmatch(text)
	if m == nil || text == "" {
		return text
	}
	return strings.TrimSuffix("P"+withUnits(m[1:3], "WD")+"T"+withUnits(m[3:], "HMS"), "T")
}

// ShortDuration writes P1DT12H as 1d12h. It returns any other text as it is.
func ShortDuration(text string) string {
	if m := isoDuration.FindStringSubmatch(text); m != nil {
		return cmp.Or(withUnits(m[1:], "wdhms"), text)
	}
	return text
}

// Condition returns, as CEL, when a line is taken.
func Condition(outcome, when string) string {
	switch {
	case outcome == "":
		return cmp.Or(when, "true")
	case when == "":
		return fmt.Sprintf("outcome == %q", outcome)
	}
	return fmt.Sprintf("outcome == %q && (%s)", outcome, when)
}

// LineName says in a few words when a line is taken.
func LineName(outcome, when string) string {
	if outcome != "" && when != "" {
		outcome += ", "
	}
	return OneLine(outcome + strings.NewReplacer("data.", "", "settings.", "").Replace(when))
}
