package smartobjects

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/outbound"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store"
)

// Topic names what a subscription is about.
func Topic(sub *store.Subscription) string {
	if sub.Process == "" {
		return "Routeslip"
	}
	return unprefixed(sub.Process)
}

func unprefixed(subject string) string { return subject[strings.IndexByte(subject, ':')+1:] }

// WriteDigest is a store.DigestWriter.
func (g Gateway) WriteDigest(ctx context.Context, sub *store.Subscription, found store.Findings, unsubscribe string) (*outbound.Mail, error) {
	c := g.subscriber(sub)
	if c == nil {
		return nil, nil
	}
	mail := &outbound.Mail{To: []string{c.User().Email}}
	if found.Problem != "" {
		mail.Subject = "Your subscription to " + Topic(sub) + " cannot be applied"
		mail.Body = "Its events are passed over for as long as this holds:\n\n" + outbound.Quoted(found.Problem)
	} else {
		reports, err := c.reports(ctx, sub, found.Events)
		if len(reports) == 0 {
			return nil, err
		}
		if len(reports) < len(found.Events) { // the count is from rights that have ended
			found.More = 0
		}
		mail.Subject, _, _ = strings.Cut(reports[0], "\n")
		if count := len(reports) + found.More; count > 1 {
			mail.Subject = fmt.Sprintf("%s: %d events", Topic(sub), count)
		}
		if mail.Body = strings.Join(reports, "\n\n"); found.More > 0 {
			mail.Body += fmt.Sprintf("\n\nAnd %d more.", found.More)
		}
	}
	mail.Body += "\n\nUnsubscribe:\n" + unsubscribe + "\n"
	return mail, nil
}

// reports describes those of the events that the caller may see now.
func (c *Caller) reports(ctx context.Context, sub *store.Subscription, cursors []bus.Cursor) (reports []string, _ error) {
	// That an event passed a filter tells of the fields in it.
	if _, err := c.filterOf(ctx, sub); problemOf(err) != "" {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	entries, err := c.view.EventsAt(ctx, cursors)
	if err != nil {
		return nil, err
	}
	records, err := c.view.InstancesByID(ctx, instancesOf(entries), []query.Property{query.Folio})
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		title := unprefixed(e.Process)
		if r := records[e.Instance]; r != nil {
			_ = json.Unmarshal(r.JSON(query.Folio), &title) // an empty folio leaves the name
		} else if e.Instance != 0 { // it has just been removed
			continue
		}
		data, err := c.EventData(ctx, e)() // one at a time, since each may be large
		if err != nil {
			return nil, err
		}
		reports = append(reports, c.report(e, title, data))
	}
	return reports, nil
}

// report has a heading, and indents all else, so that no value can pass for the mail's own text.
func (c *Caller) report(e *bus.Entry, title string, data []byte) string {
	lines := []string{"Event: " + title, e.At.UTC().Format("2006-01-02 15:04:05 UTC")}
	var details, changes map[string]any
	_ = value.Unmarshal(data, &details) // no data gives no lines
	if e.Kind != machine.Custom && e.Kind != machine.Scheduled {
		kind := string(e.Kind[:1]) + strings.ToLower(strings.ReplaceAll(string(e.Kind[1:]), "_", " "))
		lines[0] = kind + ": " + title
		changes, _ = details["changes"].(map[string]any)
		delete(details, "changes")
	}
	if e.Actor != "" {
		lines[1] += ", by " + c.World().Directory.Describe(e.Actor).DisplayName()
	}
	for _, name := range slices.Sorted(maps.Keys(details)) {
		lines = append(lines, name+": "+value.Text(details[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		switch change, _ := changes[name].(map[string]any); {
		case len(change) == 0: // it has audit: false
			lines = append(lines, name+" changed")
		case change["before"] == nil:
			lines = append(lines, name+": "+value.Text(change["after"]))
		default:
			lines = append(lines, name+": "+value.Text(change["after"])+" (was "+value.Text(change["before"])+")")
		}
	}
	for i, line := range lines {
		lines[i] = outbound.Line(line)
	}
	return strings.Join(lines, "\n    ")
}
