package watch

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// policy lets the page load its own files and talk to its own server, and nothing else.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

func protect(h http.Header) {
	h.Set("Content-Security-Policy", policy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
}

// admit refuses other machines, and other sites that are open in the user's browser. Such a site
// shows in Origin, or in Host if it has pointed a name of its own at this machine.
func admit(r *http.Request, hosts []string) error {
	host := (&url.URL{Host: r.Host}).Hostname()
	if !slices.ContainsFunc(hosts, func(allowed string) bool { return strings.EqualFold(allowed, host) }) {
		if !isLoopback(host) {
			return fmt.Errorf("the Host header is %q: want localhost, a loopback address or a host that the viewer was told to allow", r.Host)
		}
		if !isLoopback((&url.URL{Host: r.RemoteAddr}).Hostname()) {
			return fmt.Errorf("the request comes from %q: want this machine", r.RemoteAddr)
		}
	}
	for _, origin := range r.Header.Values("Origin") {
		if !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host) {
			return fmt.Errorf("the Origin header is %q: want the viewer's own page", origin)
		}
	}
	return nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}
