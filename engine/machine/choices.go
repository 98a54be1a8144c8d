package machine

import (
	"cmp"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
)

// Operation is something that can be done with a task.
type Operation string

// The operations. OpAct covers saving a draft.
const (
	OpAct         Operation = "ACT"
	OpOpen        Operation = "OPEN"
	OpRelease     Operation = "RELEASE"
	OpSleep       Operation = "SLEEP"
	OpWake        Operation = "WAKE"
	OpRedirect    Operation = "REDIRECT"
	OpDelegate    Operation = "DELEGATE"
	OpAddApprover Operation = "ADD_APPROVER"
	OpSendBack    Operation = "SEND_BACK"
	OpSetDue      Operation = "SET_DUE"
)

// Choices is what a caller may do with a task now.
type Choices struct {
	Operations []Operation
	// SendBackTo holds the activities with people in them that led to it, the last first.
	SendBackTo []*definition.Activity
}

func (s *step) choices(t *Task) (c Choices) {
	if _, err := s.claimOrManage(t.ID); err != nil {
		return c
	}
	_, err := s.claim(t.ID)
	own, b := err == nil, s.branch(t.Branch)
	allow := s.activity(b).Allow
	if own && allow.SendBack {
		for _, v := range slices.SortedFunc(slices.Values(b.Trail), func(a, b Visit) int { return cmp.Compare(b.Branch, a.Branch) }) {
			if a := s.version.Activity(v.Activity); v.Activity != b.Activity && a.ClientEvents() != nil && !slices.Contains(c.SendBackTo, a) {
				c.SendBackTo = append(c.SendBackTo, a)
			}
		}
	}
	offer := func(op Operation, possible bool) {
		if possible {
			c.Operations = append(c.Operations, op)
		}
	}
	offer(OpAct, own)
	offer(OpOpen, own && t.Status == Available)
	offer(OpRelease, t.Status == Open)
	offer(OpSleep, own && t.Status != Sleeping)
	offer(OpWake, t.Status == Sleeping)
	offer(OpRedirect, true)
	offer(OpDelegate, true)
	offer(OpAddApprover, allow.AddApprover)
	offer(OpSendBack, c.SendBackTo != nil)
	offer(OpSetDue, s.manages())
	return c
}
