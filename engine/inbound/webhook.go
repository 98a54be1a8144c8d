// Package inbound reads what other systems send: webhooks and mail.
package inbound

import (
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/value"
)

// WebhookData returns the context data in a body, for an event whose data is of
// a type. Fields that the type lacks are dropped, since senders add new ones unasked.
func WebhookData(body []byte, t value.Type) (map[string]any, error) {
	var raw any
	if err := value.Unmarshal(body, &raw); err != nil {
		return nil, fault.New(fault.BadInput, "the body is not JSON: %v", err)
	}
	data, isObject := raw.(map[string]any)
	if !isObject {
		return nil, fault.New(fault.BadInput, "the body must be a JSON object")
	}
	if inner, wrapped := data["data"].(map[string]any); wrapped && data["type"] != nil && t.Field("data") == nil {
		for _, name := range []string{"type", "timestamp"} {
			if _, own := inner[name]; !own && data[name] != nil {
				inner[name] = data[name]
			}
		}
		data = inner
	}
	dropUndeclared(data, t)
	return data, nil
}

func dropUndeclared(raw any, t value.Type) {
	if t.Kind != value.Object {
		return
	}
	switch raw := raw.(type) {
	case []any:
		for _, item := range raw {
			dropUndeclared(item, t)
		}
	case map[string]any:
		for name, item := range raw {
			if f := t.Field(name); f == nil {
				delete(raw, name)
			} else {
				dropUndeclared(item, f.Type)
			}
		}
	}
}
