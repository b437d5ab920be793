package fetch

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/remote"
)

const (
	maxRepository = 1 << 30
	// asCommitted keeps a repository's attributes from hiding files or starting filters.
	asCommitted = "* -export-ignore -export-subst -filter -text -ident -working-tree-encoding\n"
)

var (
	fullCommit  = regexp.MustCompile(`^[0-9a-f]{40}$`)
	shortCommit = regexp.MustCompile(`^[0-9a-f]{7,39}$`)
	// scpLike is git's short form for ssh.
	scpLike = regexp.MustCompile(`^(?:[\w.-]+@)?(\w[\w.-]*):(?:[^:/]|/[^/])`)
	// bracketedHost is what git takes for the host of an ssh URL, even in its path.
	bracketedHost = regexp.MustCompile(`(?i)(@|%40)(\[|%5b)`)
)

// clone is an empty bare repository that fetches from one URL. Nothing is ever checked out in it.
type clone struct {
	*Fetcher
	dir, url string
}

// fromGit follows a redirect itself, since git would take the login along, and cannot be told which hosts are allowed.
func (f *Fetcher) fromGit(ctx context.Context, ref remote.Ref) (string, error) {
	address := f.mirrored(ref.URL.WithSecrets())
	version, err := f.fromRepository(ctx, ref, address)
	if !errors.Is(err, errMoved) {
		return version, err
	}
	if address, err = f.movedTo(ctx, address); err != nil {
		return "", err
	}
	return f.fromRepository(ctx, ref, address)
}

// movedTo asks, with no login, where a repository's first request ends.
func (f *Fetcher) movedTo(ctx context.Context, address string) (string, error) {
	const first = "/info/refs"
	old, err := parse(join(address, first) + "?service=git-upload-pack")
	if err != nil || old.Scheme == "ssh" {
		return "", errMoved
	}
	user := old.User
	old.User = nil
	client, err := f.clientFor(tlsFiles{})
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, old.String(), nil)
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	final := response.Request.URL
	folder, isRepository := strings.CutSuffix(final.Path, first)
	if !isRepository {
		return "", errMoved
	}
	moved := &url.URL{Scheme: final.Scheme, Host: final.Host, Path: folder}
	if sameOrigin(moved, old) {
		moved.User = user
	}
	return moved.String(), nil
}

func (f *Fetcher) fromRepository(ctx context.Context, ref remote.Ref, address string) (string, error) {
	dir, err := os.MkdirTemp("", "taintlint-git-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	c := clone{f, dir, address}
	if err := c.prepare(ctx); err != nil {
		return "", err
	}
	wanted, version, err := c.resolve(ctx, cmp.Or(ref.Revision, "HEAD"), ref.Filter)
	if err != nil {
		return "", err
	}
	commit, err := c.fetch(ctx, wanted)
	if err != nil {
		return "", err
	}
	version = cmp.Or(version, commit)
	return version, f.keep(ctx, ref, version, func(dir string) error { return c.export(ctx, commit, dir) })
}

func (c clone) prepare(ctx context.Context) error {
	if _, err := c.run(ctx, "init", "--quiet", "--bare", "--template="); err != nil {
		return err
	}
	// The user's insteadOf may lead elsewhere.
	final, err := c.run(ctx, "ls-remote", "--get-url", "--", c.url)
	if err != nil {
		return err
	}
	address, err := gitAddress(final)
	if err != nil {
		return err
	}
	if err := c.permit(ctx, address); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(c.dir, "info"), 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(c.dir, "info", "attributes"), []byte(asCommitted), 0o644)
}

func gitAddress(address string) (*url.URL, error) {
	if parts := scpLike.FindStringSubmatch(address); parts != nil && !bracketedHost.MatchString(address) {
		return &url.URL{Scheme: "ssh", Host: parts[1]}, nil
	}
	scheme, rest, _ := strings.Cut(address, "://")
	if defaultPorts[scheme] == "" {
		return nil, refusal("git may use only HTTP, HTTPS and ssh")
	}
	// git, curl and net/url would not agree on the host of such a URL.
	authority, _, _ := strings.Cut(rest, "/")
	mayHideHost := strings.Contains(authority, "%") || bracketedHost.MatchString(rest[len(authority):])
	oddForSSH := scheme == "ssh" && mayHideHost
	if strings.ContainsAny(authority, `?#\`) || strings.Count(authority, "@") > 1 || oddForSSH {
		return nil, refusal("its URL is malformed")
	}
	return parse(address)
}

// resolve returns the ref or commit to fetch, and the tag if it is one.
func (c clone) resolve(ctx context.Context, revision, filter string) (wanted, tag string, err error) {
	if fullCommit.MatchString(revision) {
		return revision, "", nil
	}
	listed, err := once(&c.gitRefs, c.url, func() (string, error) {
		// git has no setting for a silent ssh server.
		ctx, cancel := context.WithTimeout(ctx, 3*c.Patience)
		defer cancel()
		return c.ask(ctx, "ls-remote", "--", c.url)
	})
	if err != nil {
		return "", "", err
	}
	refs, tags := map[string]bool{}, map[string]bool{}
	for line := range strings.Lines(listed) {
		_, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		refs[name] = true
		if tag, isTag := strings.CutPrefix(name, "refs/tags/"); isTag && !strings.HasSuffix(tag, "^{}") {
			tags[tag] = true
		}
	}
	switch {
	case refs[revision]:
		return revision, "", nil
	case tags[revision]:
		return "refs/tags/" + revision, revision, nil
	case refs["refs/heads/"+revision]:
		return "refs/heads/" + revision, "", nil
	case shortCommit.MatchString(revision):
		return revision, "", nil
	}
	versions := slices.DeleteFunc(slices.Sorted(maps.Keys(tags)), func(tag string) bool {
		counts, _ := regexp.MatchString(filter, tag) // a malformed filter lets none count
		return !counts
	})
	at, err := pick(versions, revision)
	if err != nil {
		return "", "", refusal("there is no such branch, tag or version")
	}
	return "refs/tags/" + versions[at], versions[at], nil
}

// fetch gets a ref or a commit, and returns the commit's full name.
func (c clone) fetch(ctx context.Context, wanted string) (string, error) {
	fetch := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}
	name, isCommit := "FETCH_HEAD", fullCommit.MatchString(wanted) || shortCommit.MatchString(wanted)
	_, err := c.ask(ctx, append(fetch, "--depth=1", "--", c.url, wanted)...)
	if err != nil && isCommit && !errors.Is(err, errStalled) && !errors.Is(err, errMoved) {
		// Not every server gives out a commit by its name, and none by a short one.
		name = wanted
		_, err = c.ask(ctx, append(fetch, "--", c.url, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")...)
	}
	if err != nil {
		return "", err
	}
	commit, err := c.run(ctx, "rev-parse", "--verify", name+"^{commit}")
	if err != nil {
		return "", refusal("there is no such commit")
	}
	return commit, nil
}

// export writes a commit's files.
// A link that leads outside is left out, since it seldom lies in the folder that is wanted.
func (c clone) export(ctx context.Context, commit, dir string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := c.command(ctx, "archive", "--format=tar", commit)
	stream, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	if _, err := untar(stream, dir, "", maxRepository); err != nil {
		cancel()
		_ = cmd.Wait() // it was killed
		return err
	}
	return cmd.Wait()
}
