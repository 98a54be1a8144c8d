package definition

const inboundKeys = ""

// Inbound is how an event can arrive from outside.
type Inbound struct{}

func (r *reader) inbound(*node, *EventType) Inbound { return Inbound{} }

func (r *reader) checkInbound(*Bus) {}
