package graph

import (
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/smartobjects"
	"github.com/routeslip/routeslip/store"
)

const maxLinkFormBytes = 1 << 20

// addLinks serves the links in mail. Mail scanners open those, so only a POST changes anything.
func (s *Server) addLinks(mux *http.ServeMux) {
	follow := func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxLinkFormBytes)
		page, err := s.followLink(r)
		if err != nil {
			page = refusalPage(err)
		}
		page.write(w)
	}
	mux.HandleFunc("GET "+store.LinkPath+"{token...}", follow)
	mux.HandleFunc("POST "+store.LinkPath+"{token...}", follow)
}

func (s *Server) followLink(r *http.Request) (*linkPage, error) {
	link, err := s.gateway.Store.Post().Read(r.PathValue("token"))
	switch {
	case err != nil:
		return nil, err
	case r.Method == http.MethodPost && r.ParseForm() != nil:
		return nil, fault.New(fault.BadInput, "the form is too large, or cannot be read")
	case link.Subscription != 0:
		return s.unsubscribeByLink(r, link)
	}
	page, err := s.proposalPage(r, link)
	if err != nil || r.Method != http.MethodPost {
		return page, err
	}
	if page.unseen(r) || page.NeedsForm {
		return page.again(r, nil), nil
	}
	refusal := s.actByLink(r, link, page.Proposal)
	if refusal == nil {
		return &linkPage{status: http.StatusOK, Title: "Done", Message: "Your answer to " + page.Title + " is recorded: " + page.Action + "."}, nil
	}
	if page, err = s.proposalPage(r, link); err != nil { // the task may have gone, or its data changed
		return nil, err
	}
	return page.again(r, refusal), nil
}

func (s *Server) proposalPage(r *http.Request, link store.Link) (*linkPage, error) {
	p, err := s.gateway.Store.Propose(r.Context(), link.User, ident.ParseRef(link.Task), link.Action)
	if err != nil {
		return nil, err
	}
	user := s.gateway.Store.World().Directory.Describe(link.User)
	return &linkPage{status: http.StatusOK, Title: p.ClientEvent + ": " + p.Folio, User: user.DisplayName(), Task: link.Task, Proposal: p}, nil
}

// unseen reports that the form was sent from a page with other data, or from none.
func (p *linkPage) unseen(r *http.Request) bool {
	return r.PostFormValue("revision") != strconv.FormatInt(p.Revision, 10)
}

// again shows the page of a form that did nothing, with why, and with what was typed.
func (p *linkPage) again(r *http.Request, refusal error) *linkPage {
	p.status, p.Typed, p.Comment = http.StatusBadRequest, r.PostForm, r.PostFormValue("comment")
	if p.unseen(r) {
		p.status, p.Problem = http.StatusConflict, "The data has changed since this page was shown, so nothing was done. Read it again, and then confirm."
	} else if refusal != nil {
		p.status, p.Problem = explain(refusal)
	}
	return p
}

func (s *Server) actByLink(r *http.Request, link store.Link, p *machine.Proposal) error {
	c, err := s.gateway.As(world.Session{User: link.User})
	if err != nil {
		return err
	}
	act := machine.Act{Action: link.Action, Data: map[string]any{}, Revision: &p.Revision}
	act.Comment = strings.ReplaceAll(r.PostFormValue("comment"), "\r\n", "\n")
	for _, input := range p.Inputs {
		if text := strings.TrimSpace(r.PostFormValue(inputPrefix + input.Name)); text != "" {
			act.Data[input.Name] = value.Literal{Text: text}
		}
	}
	_, err = c.OnTask(r.Context(), "", link.Task, "", func(id ident.ID) machine.Command {
		act.Task = id
		return act
	})
	return err
}

func (s *Server) unsubscribeByLink(r *http.Request, link store.Link) (*linkPage, error) {
	if err := s.gateway.Store.Sync(r.Context()); err != nil {
		return nil, err
	}
	c, err := s.gateway.As(world.Session{User: link.User})
	if err != nil {
		return nil, err
	}
	ended := &linkPage{status: http.StatusOK, Title: "Unsubscribed", Message: "This subscription has ended, and sends no more mail."}
	if r.Method == http.MethodPost {
		if _, err = c.UnsubscribeByMail(r.Context(), link.Subscription.String()); errors.Is(err, store.ErrNoSubscription) {
			err = nil
		}
		return ended, err
	}
	subs, err := c.MailSubscriptions(r.Context())
	i := slices.IndexFunc(subs, func(sub *store.Subscription) bool { return sub.ID == link.Subscription })
	if i < 0 {
		return ended, err
	}
	question := "End this subscription to the events of " + smartobjects.Topic(subs[i]) + "?"
	return &linkPage{status: http.StatusOK, Title: "Unsubscribe", Message: question, Unsubscribe: true}, nil
}
