package fetch

import (
	"net/url"
	"regexp"
	"strings"
)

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
