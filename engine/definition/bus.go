package definition

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Events, policies and SmartObjects stand where a process would under these prefixes, which no process can have.
const (
	EventPrefix  = "event:"
	PolicyPrefix = "policy:"
	ObjectPrefix = "object:"
)

// The kinds of event that are about no instance.
const (
	CustomKind        = "CUSTOM"
	ScheduledKind     = "SCHEDULED"
	ObjectChangedKind = "OBJECT_CHANGED"
)

// InstanceKinds are the kinds of event that processes record.
var InstanceKinds = strings.Fields(`INSTANCE_STARTED INSTANCE_COMPLETED INSTANCE_CANCELLED INSTANCE_FAILED
	INSTANCE_SUSPENDED INSTANCE_RESUMED INSTANCE_REPAIRED INSTANCE_MIGRATED ACTIVITY_STARTED ACTIVITY_COMPLETED
	TASK_CREATED TASK_OPENED TASK_RELEASED TASK_REASSIGNED TASK_UPDATED TASK_COMPLETED TASK_WITHDRAWN DATA_CHANGED ERROR_HANDLED ESCALATED`)

// BusKinds are the kinds of document that a Bus holds.
var BusKinds = []string{"event", "policy", "schedule"}

// Bus is the custom events, and what raises them and reacts to them. It never changes once shared.
type Bus struct {
	// Sources holds its documents in a canonical form, from which LoadBus makes the rest.
	Sources   map[Document]string
	Events    map[string]*EventType
	Policies  map[string]*Policy
	Schedules map[string]*Schedule
}

// EventType is a custom event, or that of a schedule. Its context data is
// checked as the datafields of a process with no activities, whose Access.Start says who may raise it.
type EventType struct {
	*Lineage
	Title   string
	Inbound Inbound
}

// Fields returns its context data.
func (e *EventType) Fields() Fields { return e.Newest.Fields }

// Policy is a process whose instances, its runs, begin with an event and have no people in them.
type Policy struct {
	*Lineage
	Title string
	// Trigger is the name of a custom event, or a built-in kind.
	Trigger string
	// Subject is what the event must have for its process, or "" for any.
	Subject string
	// Retry is how many more times a run that fails is tried.
	Retry int
	// Steps has one for each event of its do list.
	Steps []PolicyStep
}

// PolicyStep is what a stored run knows a step by, when its policy has been deployed again.
type PolicyStep struct {
	// Like is its kind and name, and Digest sums up all of its text.
	Like   string `json:"like"`
	Digest string `json:"digest"`
}

// Wants reports whether an event sets the policy off.
func (p *Policy) Wants(kind, subject string) bool {
	return (p.Subject == "" || p.Subject == subject) && (p.Trigger == kind || strings.HasPrefix(p.Subject, EventPrefix))
}

// EventOf returns the type of an event from what it has for a process, or nil.
func (b *Bus) EventOf(subject string) *EventType {
	if name, is := strings.CutPrefix(subject, EventPrefix); is {
		return b.Events[name]
	}
	return nil
}

// PolicyOf returns the policy that stands under a prefixed name, or nil.
func (b *Bus) PolicyOf(name string) *Policy {
	if title, is := strings.CutPrefix(name, PolicyPrefix); is {
		return b.Policies[title]
	}
	return nil
}

// Transient returns the event type or policy that stands under a prefixed name, or nil.
func (b *Bus) Transient(name string) *Lineage {
	if e := b.EventOf(name); e != nil {
		return e.Lineage
	}
	if p := b.PolicyOf(name); p != nil {
		return p.Lineage
	}
	return nil
}

// busDocument is one that has been parsed, with the modules that it may use.
type busDocument struct {
	*node
	modules map[string]string
}

type busDocuments map[Document]busDocument

// of returns the documents of a kind, by name.
func (docs busDocuments) of(kind string) (list []busDocument) {
	for _, d := range slices.SortedFunc(maps.Keys(docs), func(a, b Document) int { return cmp.Compare(a.Name, b.Name) }) {
		if d.Kind == kind {
			list = append(list, docs[d])
		}
	}
	return list
}

func (r *reader) storedBus(sources map[Document]string) busDocuments {
	docs := busDocuments{}
	for d, source := range sources {
		doc := r.stored("the deployed "+d.String(), source)
		docs[d] = busDocument{doc, r.modules}
	}
	return docs
}

// readEvents begins a Bus with all that does not depend on processes.
func (r *reader) readEvents(docs busDocuments) Bus {
	b := Bus{Sources: map[Document]string{}, Events: map[string]*EventType{}, Schedules: map[string]*Schedule{}}
	for _, doc := range docs.of("event") {
		e := r.eventType(doc.node)
		b.Events[e.Title], b.Sources[Document{"event", e.Title}] = e, e.Newest.Source
	}
	for _, doc := range docs.of("schedule") {
		s := r.schedule(doc.node, &b)
		b.Schedules[s.Name], b.Sources[Document{"schedule", s.Name}] = s, string(doc.canonical(nil))
	}
	r.checkInbound(&b)
	return b
}

func (r *reader) readPolicies(docs busDocuments, b *Bus, catalog Catalog) {
	b.Policies = map[string]*Policy{}
	for _, doc := range docs.of("policy") {
		r.modules = doc.modules
		p := r.policy(doc.node, b, catalog)
		b.Policies[p.Title], b.Sources[Document{"policy", p.Title}] = p, p.Newest.Source
	}
}

// LoadBus reads Bus.Sources.
func LoadBus(sources map[Document]string, catalog Catalog) (Bus, error) {
	r := &reader{}
	docs := r.storedBus(sources)
	b := r.readEvents(docs)
	r.readPolicies(docs, &b, catalog)
	if err := r.Err(); err != nil {
		return b, fmt.Errorf("a stored definition cannot be read: %s", err.Error())
	}
	b.Sources = sources
	return b, nil
}
