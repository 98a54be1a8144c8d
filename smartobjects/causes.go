package smartobjects

import (
	"encoding/json"

	"github.com/routeslip/routeslip/engine/definition"
)

const withheldCause = "it has failed; only those who may see every field can read why"

// Cause returns what the caller may read of the message with which an event has failed.
func (c *Caller) Cause(process *definition.Lineage, event, message string) string {
	if definition.QuotingEvents.MatchString(event) && !process.ShowsAll(c.User()) {
		return withheldCause
	}
	return message
}

// redactCause is Cause for the data of an entry in the log.
func (c *Caller) redactCause(process *definition.Lineage, data []byte) ([]byte, error) {
	var details map[string]string
	if err := json.Unmarshal(data, &details); err != nil {
		return nil, err
	}
	details["message"] = c.Cause(process, details["event"], details["message"])
	return json.Marshal(details)
}
