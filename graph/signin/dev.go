package signin

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net/http"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/store"
)

const devPath = "/auth/dev"

// DevLink signs in whoever has it, and lets them be any user. It works until
// the node stops. Being local proves nothing, since any web page can call a local port.
type DevLink struct {
	User string
	code string
}

// NewDevLink returns a link that begins as the user.
func NewDevLink(user string) *DevLink { return &DevLink{user, rand.Text()} }

// Path returns the link, less the node's address.
func (l *DevLink) Path() string { return devPath + "?code=" + l.code }

func (g *Gate) followDevLink(w http.ResponseWriter, r *http.Request) {
	if subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("code")), []byte(g.dev.code)) != 1 {
		turnAway(w, "link")
	} else if _, err := g.begin(w, r, store.Grounds{User: g.dev.User, Method: store.ByDevLink}); errors.Is(err, errTooMany) {
		turnAway(w, "busy")
	} else if err != nil {
		turnAway(w, "disabled")
	} else {
		redirect(w, "/")
	}
}

// switches keeps the holder of one user's key from becoming another, even under dev.
func (g *Gate) switches(session *store.Session) bool {
	return g.dev != nil && session != nil && session.Method == store.ByDevLink
}

type sampleUser struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Title string `json:"title"`
	Admin bool   `json:"admin"`
}

// sampleUsers lists those whom the session may switch to.
func (g *Gate) sampleUsers(session *store.Session) []sampleUser {
	users := []sampleUser{}
	if g.switches(session) {
		for _, u := range g.db.World().Directory.Users() {
			if !u.Disabled {
				users = append(users, sampleUser{u.ID, u.DisplayName(), u.Title, u.Admin})
			}
		}
	}
	return users
}

func (g *Gate) switchUser(w http.ResponseWriter, r *http.Request) (string, error) {
	session, err := g.resume(r, g.Cookie(r))
	if err != nil {
		return "", err
	}
	if !g.switches(session) {
		return "", fault.New(fault.Forbidden, "to switch users, sign in by the link that routeslip dev printed")
	}
	var given struct{ User string }
	if err := readBody(w, r, &given); err != nil {
		return "", err
	}
	user := g.db.World().Directory.User(directory.Fold(given.User))
	if user == nil || user.Disabled {
		return "", fault.Input("user", "%s is unknown or disabled", fault.Quote(given.User))
	}
	return g.begin(w, r, store.Grounds{User: user.ID, Method: store.ByDevLink})
}
