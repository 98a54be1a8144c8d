package schema

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition"
)

// reservedPrefix begins the built-in names that the API gains over time, so
// that none can clash with a process that is already deployed.
const reservedPrefix = "Routeslip"

// reserved are the other names that the API keeps for itself beyond those that it has.
const reserved = `Int Float String Boolean ID Query Mutation Subscription
	File FileFilter FileOrder Upload ActivityReport ActivityReportRow
	Query.activityReport Mutation.instanceMigrate Mutation.instanceErase Mutation.eventRaise`

// The types of a process or a table are its name with one of these.
var processSuffixes = strings.Fields(`Task Event Filter Order Connection Edge TaskFilter TaskOrder TaskConnection TaskEdge
	StartInput CreateInput UpdateInput GroupBy ReportRow ReportKey ReportSum ReportAvg ReportMin ReportMax`)

var declaration = regexp.MustCompile(`(?m)^(?:scalar|enum|type|interface) (\w+)`)

// origin is the part of a definition from which a name comes.
type origin struct {
	what string
	at   definition.Position
}

var builtIn = &origin{what: "a built-in"}

// names keeps generated names apart.
type names struct {
	owners map[string]*origin
	// fixed holds the type names that follow from processes and client events.
	fixed map[string]bool
	// clashed holds the pairs that were reported, since one clash brings many more.
	clashed map[[2]*origin]bool
	faults  definition.Faults
}

func newNames(catalog definition.Catalog, objects definition.SmartObjects) names {
	n := names{owners: map[string]*origin{}, fixed: map[string]bool{}, clashed: map[[2]*origin]bool{}}
	for _, match := range declaration.FindAllStringSubmatch(base, -1) {
		n.owners[match[1]] = builtIn
	}
	for name := range strings.FieldsSeq(reserved) {
		n.owners[name] = builtIn
	}
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(catalog)), maps.Keys(objects)) {
		n.fixed[name] = true
		for _, suffix := range processSuffixes {
			n.fixed[name+suffix] = true
		}
	}
	for name, process := range catalog {
		for _, step := range process.Steps {
			n.fixed[name+upperFirst(step.Name)], n.fixed[name+upperFirst(step.Name)+"Input"] = true, true
		}
	}
	return n
}

// mayName refuses a name for a process or a table that begins as built-in ones do.
func (b *builder) mayName(name string) bool {
	reserved := strings.HasPrefix(upperFirst(name), reservedPrefix)
	if reserved {
		b.faults.Add(b.from.at, "a name must not begin with %s", reservedPrefix)
	}
	return !reserved
}

// claim takes the name of a type, or of a member as "Type.member".
func (n *names) claim(name string, from *origin) {
	first := n.owners[name]
	if first == nil {
		n.owners[name] = from
	}
	if first == nil || first == builtIn && from == builtIn || n.clashed[[2]*origin{first, from}] {
		return
	}
	n.clashed[[2]*origin{first, from}] = true
	if first == builtIn {
		n.faults.Add(from.at, "%s would generate %s, which is a built-in name", from.what, name)
	} else {
		n.faults.Add(from.at, "%s would generate %s, and so does %s at %s", from.what, name, first.what, first.at)
	}
}

// valueTypeName names the type of an Enum or Object field: OrderRegion or, if
// that or its input or filter is taken, Order_region.
func (b *builder) valueTypeName(owner, field string) string {
	name := owner + upperFirst(field)
	for _, suffix := range []string{"", "Input", "Filter", "Order"} {
		if b.isTaken(name + suffix) {
			return owner + "_" + field
		}
	}
	return name
}

var upperFirst, lowerFirst = definition.UpperFirst, definition.LowerFirst
