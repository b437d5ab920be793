// Package fetch fills the cache from Helm repositories, OCI registries, git and plain URLs. No other code opens a
// connection.
//
// [Fetcher.All] drops the refs that are cached or were tried, and downloads the rest a few at a time. Each is resolved
// to a version: the one that matches exactly, or else the highest in its range, where a prerelease counts only if the
// range names one. It is then checked against its digest and the size limits, unpacked, and handed to the cache. A
// fetched source may name others, so the caller reads the repository again until nothing new arrives.
//
// Every request, redirect and token service must be on an allowed host, and a login follows no redirect to another
// host or port. git runs without hooks, filters or submodules. A dropped connection or a server's error is tried
// again, after the wait that the server asks for. One source's failure does not stop the others.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/taintlint/taintlint/lint/internal/remote"
)

const (
	// atOnce is how many sources are fetched at a time.
	atOnce = 8
	// timeLimit ends a download that never stalls and never finishes.
	timeLimit = 10 * time.Minute
	// DefaultPatience is how long a server may be silent.
	DefaultPatience = 20 * time.Second
)

// Fetcher fetches for one run: it tries each source once, and reads each index once.
type Fetcher struct {
	Cache remote.Cache
	// Allowed, unless it is empty, holds the only hosts that are contacted.
	Allowed Hosts
	// Refresh fetches again what is in the cache, unless its version is fixed.
	Refresh bool
	// Patience is how long a server may be silent.
	Patience time.Duration
	// Report is told of each source that was tried, by one goroutine at a time.
	Report func(Result)

	// Counts holds the outcome so far.
	Counts Counts
	// Stored counts what was written to the cache: a source, or that its server lacks it.
	Stored int

	// seen holds the sources that were tried, with the mirrors that they were tried through.
	seen map[string]bool
	// inBase is set while TrustOnly gathers baseHosts, and baseOnly after that.
	inBase, baseOnly bool
	baseHosts        hostSet
	// These hold what parallel.Once has worked out, by URL or by file.
	indexes, gitRefs, clients, logins sync.Map
}

// Counts says how many sources were fetched, were in the cache already, and could not be had.
type Counts struct{ Fetched, Cached, Failed int }

// Result is the outcome for one source. Its texts hold no login.
type Result struct {
	Source remote.Ref
	// Version is what the source's revision resolved to, if that is something else.
	Version string
	// Problem is "" if the source is now in the cache.
	Problem string
	// isLeftOut is set if the files alone do not tell where it is, which is no failure.
	isLeftOut bool
	isStored  bool
}

// All fetches the refs that the cache lacks and that were not tried before. It reports whether the cache has changed.
func (f *Fetcher) All(ctx context.Context, refs []remote.Ref) bool {
	if f.inBase {
		f.trust(refs)
	}
	before := f.Stored
	var workers sync.WaitGroup
	var reporting sync.Mutex
	slots := make(chan struct{}, atOnce)
	for _, ref := range f.lacking(refs) {
		slots <- struct{}{}
		workers.Go(func() {
			defer func() { <-slots }()
			result := f.one(ctx, ref)
			if ctx.Err() != nil {
				return
			}
			reporting.Lock()
			defer reporting.Unlock()
			switch {
			case result.Problem == "":
				f.Counts.Fetched++
			case !result.isLeftOut:
				f.Counts.Failed++
			}
			if result.isStored {
				f.Stored++
			}
			f.Report(result)
		})
	}
	workers.Wait()
	return f.Stored > before
}

func (f *Fetcher) lacking(refs []remote.Ref) (lacking []remote.Ref) {
	if f.seen == nil {
		f.seen = map[string]bool{}
	}
	for _, ref := range refs {
		ref = ref.Whole()
		key := fmt.Sprint(ref.ID(), f.Cache.Mirrors)
		if f.seen[key] {
			continue
		}
		f.seen[key] = true
		entry, found := f.Cache.Lookup(ref)
		mayBeStale := f.Refresh && !isFixed(ref, entry)
		if found && !mayBeStale {
			f.Counts.Cached++
		} else {
			lacking = append(lacking, ref)
		}
	}
	return lacking
}

// isFixed reports whether a ref always names the same files.
func isFixed(ref remote.Ref, entry remote.Entry) bool {
	switch ref.Kind {
	case remote.HelmRepository, remote.ModuleRegistry:
		return ref.Revision == entry.Version
	case remote.OCI:
		return digestOf(ref.Revision) != ""
	case remote.Git:
		return fullCommit.MatchString(ref.Revision)
	}
	return false
}

func (f *Fetcher) one(ctx context.Context, ref remote.Ref) Result {
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, contactedKey{}, &hostSet{}), timeLimit)
	defer cancel()
	version, err := f.store(ctx, ref)
	result := Result{Source: ref, isStored: err == nil}
	if why, isAbsent := errors.AsType[absence](err); isAbsent && f.asksOrigin(ref) {
		// If that cannot be kept, the failure is still told.
		result.isStored = f.Cache.StoreAbsence(ref, string(why), contactedIn(ctx).list()...) == nil
	}
	switch {
	case err != nil && ctx.Err() != nil:
		result.Problem = fmt.Sprintf("it takes more than %.0f minutes", timeLimit.Minutes())
	case err != nil:
		result.Problem, result.isLeftOut = explain(err), errors.Is(err, errUnknownAlias)
	case version != ref.Revision:
		result.Version = version
	}
	return result
}

// asksOrigin reports whether a chart is fetched from where its deployer gets it. A mirror may hold less, and an alias
// may stand for something else there.
func (f *Fetcher) asksOrigin(ref remote.Ref) bool {
	address := join(ref.URL.WithSecrets(), ref.Path)
	if ref.Kind == remote.HelmRepository {
		address = join(ref.URL.WithSecrets(), "index.yaml")
	}
	return ref.Kind != remote.Git && f.mirrored(address) == address && !strings.HasPrefix(address, "@")
}

// store puts a source in the cache, and returns its version.
func (f *Fetcher) store(ctx context.Context, ref remote.Ref) (string, error) {
	switch ref.Kind {
	case remote.HelmRepository:
		return f.fromIndex(ctx, ref)
	case remote.OCI:
		return f.fromRegistry(ctx, ref, f.mirrored(join(ref.URL.WithSecrets(), ref.Path)), ref.Revision)
	case remote.Git:
		return f.fromGit(ctx, ref)
	case remote.ModuleRegistry:
		return f.fromModuleRegistry(ctx, ref)
	case remote.Archive:
		return "", f.fromArchive(ctx, ref)
	case remote.File:
		return "", f.fromFile(ctx, ref)
	}
	return "", errors.New("this kind of source cannot be fetched")
}
