package schema

import (
	"slices"
	"strings"
	"time"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/smartobjects"
	"github.com/routeslip/routeslip/store"
)

const mailSubscriptionType = reservedPrefix + "NotificationSubscription"

// notifications adds the subscriptions by mail.
func (b *builder) notifications() {
	b.from = builtIn
	b.define("type", mailSubscriptionType, "", "A user's wish to get events by mail.", []field{
		{name: "id", typ: "ID!", resolver: text(func(s *store.Subscription) string { return s.ID.String() })},
		{name: "kinds", typ: "[EventKind!]", doc: "Null for all.", resolver: write(appendKinds)},
		{name: "process", typ: "String", resolver: subjectUnder("")},
		{name: "event", typ: "String", resolver: subjectUnder(definition.EventPrefix)},
		{name: "object", typ: "String", resolver: subjectUnder(definition.ObjectPrefix)},
		{name: "where", typ: "JSON", resolver: write(func(dst []byte, s *store.Subscription) []byte { return append(dst, s.Where...) })},
		{name: "digest", typ: "String", resolver: text(func(s *store.Subscription) string { return s.Digest })},
		{name: "createdAt", typ: "DateTime!", resolver: moment(func(s *store.Subscription) time.Time { return s.ID.Time() })},
		{name: "problem", typ: "String", doc: "Why its events are being passed over.", resolver: text(func(s *store.Subscription) string { return s.Problem })},
	})
	b.rootIfFree("Query", field{
		name: "notificationSubscriptions", typ: "[" + mailSubscriptionType + "!]!", doc: "The caller's subscriptions by mail.",
		resolver: exec.Resolve(func(c *exec.Call, _ any) (any, error) {
			subs, err := caller(c).MailSubscriptions(c.Context)
			return same(subs), err
		}),
	})
	b.rootIfFree("Mutation", field{
		name: "notificationSubscribe", args: "kinds: [EventKind!], process: String, where: JSON, event: String, object: String, digest: String",
		typ: mailSubscriptionType + "!", resolver: exec.Resolve(subscribeByMail),
		doc: "Mails the caller the events from now on that they may see: at once, or gathered for the duration in digest.",
	})
	b.rootIfFree("Mutation", field{
		name: "notificationUnsubscribe", args: "id: ID!", typ: mailSubscriptionType + "!",
		resolver: exec.Resolve(func(c *exec.Call, _ any) (any, error) {
			return caller(c).UnsubscribeByMail(c.Context, word(c.Args(), "id"))
		}),
	})
}

// rootIfFree gives way to a generated field of the same name, whose deployment must go on loading.
func (b *builder) rootIfFree(root string, f field) {
	if !slices.ContainsFunc(b.roots[root], func(other field) bool { return other.name == f.name }) {
		b.root(root, f)
	}
}

func appendKinds(dst []byte, s *store.Subscription) []byte {
	if s.Kinds == nil {
		return dst
	}
	dst = append(dst, '[')
	for _, kind := range s.Kinds {
		dst = value.AppendString(value.Comma(dst), string(kind))
	}
	return append(dst, ']')
}

// subjectUnder gives the name of a subscription's subject, if that has the prefix.
func subjectUnder(prefix string) exec.Write {
	return text(func(s *store.Subscription) string {
		if name, has := strings.CutPrefix(s.Process, prefix); has && !strings.Contains(name, ":") {
			return name
		}
		return ""
	})
}

func subscribeByMail(c *exec.Call, _ any) (any, error) {
	args := c.Args()
	where, isObject := args["where"].(map[string]any)
	if !isObject && args["where"] != nil {
		return nil, fault.Input("where", "must be a filter, such as { amount: { gt: 100 } }")
	}
	return caller(c).SubscribeByMail(c.Context, smartobjects.Wish{
		Kinds: words[machine.Kind](args, "kinds"), Process: word(args, "process"), Event: word(args, "event"), Object: word(args, "object"),
		Where: where, Digest: word(args, "digest"),
	})
}
