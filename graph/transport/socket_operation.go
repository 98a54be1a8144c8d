package transport

import (
	"context"
	"encoding/json"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/routeslip/routeslip/engine/budget"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/graph/apierror"
)

// MaxSocketOperations bounds the operations that run at once on one WebSocket.
const MaxSocketOperations = 100

var errBusySocket = fault.New(fault.LimitExceeded, "a socket may run at most %d operations at once", MaxSocketOperations)

// operation is one that runs on a socket.
type operation struct {
	id     string
	share  *budget.Share
	cancel context.CancelFunc
}

func (op *operation) release() {
	op.cancel()
	op.share.Release()
}

// subscribe starts an operation, or refuses it. Its error closes the socket.
func (s *socket) subscribe(m message) error {
	s.mu.Lock()
	taken, count := s.running[m.ID] != nil, len(s.running)
	s.mu.Unlock()
	if taken {
		return closeDuplicate(m.ID)
	}
	ctx, cancel := context.WithCancel(graphql.StartOperationTrace(s.ctx))
	op, started := &operation{m.ID, s.Budget.Open(ctx), cancel}, false
	defer func() {
		if !started {
			op.release()
		}
	}()
	params, err := s.params(op.share, m, count)
	if err != nil && fault.CodeOf(err) == fault.Internal {
		return closeBadMessage
	} else if err != nil {
		s.sendErrors(nil, m.ID, apierror.List(err))
	} else if prepared, errs := s.Executor.CreateOperationContext(op.share, params); errs != nil {
		s.sendErrors(nil, m.ID, errs)
	} else {
		started = s.start(op, prepared)
	}
	return nil
}

// params admits an operation beside so many others, and reads it.
func (s *socket) params(share *budget.Share, m message, others int) (*graphql.RawParams, error) {
	if others >= MaxSocketOperations {
		return nil, errBusySocket
	}
	if err := s.Limiter.admit(Session(share).User, time.Now()); err != nil {
		return nil, err
	}
	if err := share.Admit(); err != nil {
		return nil, err
	}
	if err := budget.Take(share, len(m.ID)); err != nil {
		return nil, err
	}
	params := &graphql.RawParams{}
	if err := decode(share, m.Payload, params); err != nil {
		return nil, err
	}
	params.Headers = nil // a client's JSON can fill them
	return params, checkParams(params)
}

// start passes over an operation that comes as the socket leaves: its client sends it to the next node.
func (s *socket) start(op *operation, prepared *graphql.OperationContext) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.leaving {
		return false
	}
	if s.running[op.id] = op; prepared.Operation.Operation == ast.Subscription {
		go s.run(op, prepared)
	} else {
		s.finishing.Go(func() { s.run(op, prepared) })
	}
	return true
}

func (s *socket) run(op *operation, prepared *graphql.OperationContext) {
	defer op.release()
	next, ctx := s.Executor.DispatchOperation(op.share, prepared)
	for response := next(ctx); response != nil; response = next(ctx) {
		if response.Data == nil {
			s.sendErrors(op, op.id, response.Errors)
			continue
		}
		head := envelope(op.id, "next")
		head.WriteString(payloadKey)
		s.write(op, encode(head, response, "}"), false)
	}
	s.send(op, op.id, "complete", nil)
}

func (s *socket) end(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if op := s.running[id]; op != nil {
		delete(s.running, id)
		op.cancel()
	}
}

func (s *socket) sendErrors(op *operation, id string, errs gqlerror.List) {
	payload, _ := json.Marshal(errs)
	s.send(op, id, "error", payload)
}
