package watch

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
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
	if !slices.ContainsFunc(hosts, func(allowed string) bool { return matches(allowed, r.Host) }) && !isToItself(r, host) {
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

// split returns an allowed host's name or address, and its port if it has one.
func split(allowed string) (host, port string) {
	host, port, err := net.SplitHostPort(allowed)
	if err != nil {
		return strings.Trim(allowed, "[]"), ""
	}
	return host, port
}

// CheckHost refuses an allowed host that no browser would ever ask for.
func CheckHost(allowed string) error {
	host, port := split(allowed)
	address, err := netip.ParseAddr(host)
	if n, errPort := strconv.ParseUint(cmp.Or(port, "80"), 10, 16); errPort != nil || n == 0 || err != nil && !hostName.MatchString(host) {
		return errors.New("want a host's name or address, with a port or without, such as studio.local or 192.168.1.5:7060")
	}
	if address.IsUnspecified() {
		return errors.New("want the name or address by which other machines know this one")
	}
	return nil
}

var hostName = regexp.MustCompile(`^[\w.-]+$`)

// matches compares a Host header with an allowed host, and with its port if it has one.
func matches(allowed, header string) bool {
	host, port := split(allowed)
	if address, err := netip.ParseAddr(host); err == nil {
		host = address.String() // as a browser shortens it
	}
	asked := url.URL{Host: header}
	// A browser leaves out its scheme's default port.
	samePort := port == "" || port == asked.Port() || asked.Port() == "" && (port == "80" || port == "443")
	return samePort && strings.EqualFold(host, asked.Hostname())
}

// isToItself reports whether this machine asks by the address that it is listening on. Such a
// connection has that address at both ends.
func isToItself(r *http.Request, host string) bool {
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return ok && local.IP.Equal(net.ParseIP(host)) && local.IP.Equal(net.ParseIP((&url.URL{Host: r.RemoteAddr}).Hostname()))
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}
