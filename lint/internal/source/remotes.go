package source

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Remotes returns the URLs of the repository's git remotes. A folder without git has none.
func (s Spec) Remotes(ctx context.Context) []string {
	listing, _ := s.git(ctx, "remote", "--verbose") // a repository that git refuses has failed the listing of its files
	var urls []string
	for line := range strings.Lines(listing) {
		if fields := strings.Fields(line); len(fields) > 1 && CanonicalURL(fields[1]) != "" {
			urls = append(urls, fields[1])
		}
	}
	return slices.Compact(urls)
}

var scpLike = regexp.MustCompile(`^(?:[^@/]+@)?([\w.-]{2,}):(.+)$`)

// CanonicalURL returns "host/path", the same for every spelling of a git repository's URL. It is "" for a local path.
func CanonicalURL(written string) string {
	written = strings.ToLower(strings.TrimSpace(written))
	if !strings.Contains(written, "://") {
		if parts := scpLike.FindStringSubmatch(written); parts != nil {
			written = parts[1] + "/" + parts[2]
		} else if host, _, _ := strings.Cut(written, "/"); !strings.Contains(strings.Trim(host, "."), ".") {
			return ""
		}
		written = "ssh://" + written
	}
	parsed, err := url.Parse(written)
	if err != nil || parsed.Hostname() == "" {
		return ""
	}
	host := parsed.Hostname()
	for _, prefix := range []string{"ssh.", "altssh.", "www."} {
		host = strings.TrimPrefix(host, prefix)
	}
	steps := strings.FieldsFunc(parsed.Path, func(r rune) bool { return r == '/' })
	// Azure DevOps has "v3" over ssh and "_git" over HTTPS, and Bitbucket's server has "scm" over HTTPS.
	isAzureSSH := len(steps) > 2 && steps[0] == "v3" && host == "dev.azure.com"
	isBitbucketServer := len(steps) > 2 && steps[0] == "scm"
	if isAzureSSH || isBitbucketServer {
		steps = steps[1:]
	}
	steps = slices.DeleteFunc(steps, func(step string) bool { return step == "_git" })
	return host + "/" + strings.TrimSuffix(strings.Join(steps, "/"), ".git")
}
