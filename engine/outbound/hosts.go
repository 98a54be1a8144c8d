package outbound

import (
	"cmp"
	"net"
	"net/url"
	"strings"
)

var httpPorts = map[string]string{"http": "80", "https": "443"}

// HostOf returns the host:port of an http or https URL in lower case, with the
// scheme's port if it names none. For any other text it returns "".
func HostOf(rawURL string) string {
	u, err := url.Parse(rawURL)
	if err != nil {
		return ""
	}
	return hostOf(u)
}

func hostOf(u *url.URL) string {
	if httpPorts[u.Scheme] == "" || u.Hostname() == "" {
		return ""
	}
	return net.JoinHostPort(strings.ToLower(u.Hostname()), cmp.Or(u.Port(), httpPorts[u.Scheme]))
}

// allowed reports whether an entry of hosts covers the URL.
func allowed(u *url.URL, hosts []string) bool {
	host, port, err := net.SplitHostPort(hostOf(u))
	if err != nil {
		return false
	}
	for _, entry := range hosts {
		entry = strings.ToLower(strings.TrimSpace(entry))
		name, only, err := net.SplitHostPort(entry)
		if err != nil {
			name, only = strings.Trim(entry, "[]"), port
		}
		// An IPv6 address can end in any text, as its zone.
		below := strings.HasPrefix(name, "*.") && strings.HasSuffix(host, name[1:]) && !strings.Contains(host, ":")
		if only == port && (name == host || below) {
			return true
		}
	}
	return false
}
