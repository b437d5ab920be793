package fetch

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/confidential"
	"github.com/taintlint/taintlint/lint/internal/remote"
)

// Hosts are those that the user allows, each with or without a port.
type Hosts []string

// Check returns an error if an entry is not a host.
func (h Hosts) Check() error {
	for _, host := range h {
		if host == "" || strings.ContainsAny(host, "/@*, ") {
			shown := confidential.Redact(host)
			return fmt.Errorf("%q is no host; write one name, such as ghcr.io or 127.0.0.1:5000", shown)
		}
	}
	return nil
}

func (h Hosts) have(address *url.URL) bool {
	return slices.ContainsFunc(h, func(host string) bool {
		isName := strings.EqualFold(strings.Trim(host, "[]"), address.Hostname())
		return isName || strings.EqualFold(host, hostAndPort(address))
	})
}

// TrustOnly runs fetchBase, which fetches what a trusted revision needs. From then on no host is contacted but
// those of its sources and mirrors, and those that its sources lead to, such as a registry's token service.
func (f *Fetcher) TrustOnly(fetchBase func() error) error {
	f.baseOnly, f.inBase = false, true
	defer func() { f.baseOnly, f.inBase = true, false }()
	return fetchBase()
}

// trust notes the hosts of the base's mirrors and sources, also of those that need no fetching.
func (f *Fetcher) trust(refs []remote.Ref) {
	for _, mirror := range f.Cache.Mirrors {
		f.trustHostOf(mirror)
	}
	for _, ref := range refs {
		f.trustHostOf(ref.URL.WithSecrets())
		for _, host := range f.Cache.Hosts(ref) {
			f.baseHosts.add(host)
		}
	}
}

func (f *Fetcher) trustHostOf(address string) {
	parsed, err := parse(address)
	if err != nil {
		parsed, err = gitAddress(address)
	}
	if err == nil {
		f.baseHosts.add(siteOf(parsed))
	}
}

func (f *Fetcher) limitsHosts() bool { return len(f.Allowed) > 0 || f.baseOnly }

// permit is asked before each contact.
func (f *Fetcher) permit(ctx context.Context, address *url.URL) error {
	site := siteOf(address)
	switch {
	case len(f.Allowed) > 0 && !f.Allowed.have(address):
		return refusal(address.Host + " is not among the hosts of --allow-host")
	case f.baseOnly && !f.baseHosts.has(site):
		return refusal(fmt.Sprintf("%[1]s is left out, since the base revision does not name it; to allow it, pass "+
			"--allow-host %[1]s (allow-hosts in the Action), and likewise each other host to contact", address.Host))
	case f.inBase:
		f.baseHosts.add(site)
	}
	contactedIn(ctx).add(site)
	return nil
}

// keep stores a source, with the hosts that were contacted for it.
func (f *Fetcher) keep(ctx context.Context, ref remote.Ref, version string, fill func(dir string) error) error {
	return f.Cache.Store(ref, version, fill, contactedIn(ctx).list()...)
}

type contactedKey struct{}

// contactedIn returns the hosts that were contacted for the source that ctx is about.
func contactedIn(ctx context.Context) *hostSet {
	contacted, _ := ctx.Value(contactedKey{}).(*hostSet)
	return cmp.Or(contacted, &hostSet{})
}

// hostSet may be used from several goroutines.
type hostSet struct{ hosts sync.Map }

func (s *hostSet) add(host string) { s.hosts.Store(host, true) }

func (s *hostSet) has(host string) bool {
	_, found := s.hosts.Load(host)
	return found
}

func (s *hostSet) list() (hosts []string) {
	for host := range s.hosts.Range {
		hosts = append(hosts, host.(string))
	}
	slices.Sort(hosts)
	return hosts
}

var defaultPorts = map[string]string{"http": "80", "https": "443", "ssh": "22"}

// siteOf returns an address's host, with its port unless that is a usual one.
func siteOf(address *url.URL) string {
	if address.Port() == "" || slices.Contains(slices.Collect(maps.Values(defaultPorts)), address.Port()) {
		return strings.ToLower(address.Hostname())
	}
	return hostAndPort(address)
}

func hostAndPort(address *url.URL) string {
	return net.JoinHostPort(strings.ToLower(address.Hostname()), cmp.Or(address.Port(), defaultPorts[address.Scheme]))
}

func sameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && hostAndPort(a) == hostAndPort(b) }

// mirrored replaces the start of a URL by its mirror. The longest match wins.
func (f *Fetcher) mirrored(address string) string {
	// A login in the URL is not the mirror's.
	bare, longest := webLogin.ReplaceAllString(address, "$1"), ""
	for from := range f.Cache.Mirrors {
		if len(from) > len(longest) && strings.HasPrefix(bare, from) {
			longest = from
		}
	}
	if longest == "" {
		return address
	}
	to, rest := f.Cache.Mirrors[longest], bare[len(longest):]
	if strings.HasSuffix(longest, "/") || strings.HasPrefix(rest, "/") {
		return join(to, rest)
	}
	return to + rest
}

// parse leaves the text out of its error, since a malformed URL may hold a login anywhere.
func parse(address string) (*url.URL, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" {
		return nil, refusal("its URL is malformed")
	}
	return parsed, nil
}

func join(base, name string) string {
	return strings.TrimSuffix(base, "/") + "/" + strings.TrimPrefix(name, "/")
}

var webLogin = regexp.MustCompile(`^((?:https?|oci)://)[^/]*@`)
