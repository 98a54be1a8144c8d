package signin

import (
	"net/http"
	"net/netip"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/routeslip/routeslip/engine/fault"
)

// What one node takes in a second, and a while's worth at once.
const (
	// attemptsByAddress counts what makes the node ask the database or the provider for someone unknown.
	attemptsByAddress = 20
	// signInsByUser also bounds sign-outs, each of which holds up writers for a moment.
	signInsByUser = 5
	burstSeconds  = 10
	keptBuckets   = 10_000
)

var errTooMany = fault.New(fault.LimitExceeded, "there are too many attempts to sign in; wait a moment")

// buckets limits a rate for each of any number of names.
type buckets struct {
	perSecond int
	byName    *lru.Cache[string, *rate.Limiter]
}

func newBuckets(perSecond int) buckets {
	byName, _ := lru.New[string, *rate.Limiter](keptBuckets) // fails only for a size below 1
	return buckets{perSecond, byName}
}

func (b buckets) admit(name string) error {
	b.byName.ContainsOrAdd(name, rate.NewLimiter(rate.Limit(b.perSecond), b.perSecond*burstSeconds))
	if bucket, kept := b.byName.Get(name); kept && !bucket.Allow() {
		return errTooMany
	}
	return nil
}

// address tells clients apart, so that one cannot use up the attempts of all
// behind a proxy. It believes what a peer on a private network has put last
// in X-Forwarded-For, which gives no right but a bucket of one's own.
func address(r *http.Request) string {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	client := peer.Addr().Unmap()
	if client.IsPrivate() || client.IsLoopback() {
		hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
		last := strings.TrimSpace(hops[strings.LastIndexByte(hops, ',')+1:])
		if forwarded, err := netip.ParseAddr(last); err == nil {
			client = forwarded.Unmap()
		} else if forwarded, err := netip.ParseAddrPort(last); err == nil {
			client = forwarded.Addr().Unmap()
		}
	}
	network, _ := client.Prefix(min(client.BitLen(), 64)) // one IPv6 client has a whole /64
	return network.String()
}
