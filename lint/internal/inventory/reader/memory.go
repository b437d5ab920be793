package reader

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/terraform"
)

// Memory keeps what loads of one tree gave, for as long as the files that they read stay the same.
// It takes a request's Wants, Paths, Releases, Shapes and Settings to follow from the config.
// The zero Memory is ready for use, by one load at a time.
type Memory struct {
	config *config.Config
	// configs counts the changes to the config.
	configs int

	listings       memo[int, listing]
	unreadClusters memo[int, *Contents]
	parentDefaults memo[struct{}, []string]
	files          memo[fileKey, *Contents]
	roots          memo[rootsKey, []*terraform.Root]
	walk           rememberedWalk
}

// Begin starts the loads of one run.
func (m *Memory) Begin(c *config.Config) {
	if !reflect.DeepEqual(m.config, c) {
		m.config, m.configs = c, m.configs+1
	}
}

// Sweep ends a run that was completed, and drops what it did not use.
func (m *Memory) Sweep() {
	m.listings.sweep()
	m.unreadClusters.sweep()
	m.files.sweep()
	m.roots.sweep()
}

// remembers is false for the trees of other checkouts.
func (r Request) remembers() bool { return r.Memory != nil && r.Tree.Spec.Memory != nil }

// memo holds the results of one kind of work. It may be used from several goroutines.
type memo[K comparable, V any] struct {
	mutex   sync.Mutex
	results map[K]*traced[V]
}

type traced[V any] struct {
	value V
	trace source.Trace
	used  bool
}

// get returns the earlier result for a key, or else that of work, which reads the tree only through the request that it gets.
func (m *memo[K, V]) get(ctx context.Context, r Request, key K, work func(Request) V) V {
	m.mutex.Lock()
	known := m.results[key]
	if known != nil {
		known.used = true
	}
	m.mutex.Unlock()
	if known != nil && r.Tree.Unchanged(known.trace) {
		return known.value
	}
	result := &traced[V]{used: true}
	result.trace = r.Tree.Trace(func(view *source.Tree) {
		traced := r
		traced.Tree = view
		result.value = work(traced)
	})
	if ctx.Err() == nil { // else it may be cut short
		m.mutex.Lock()
		defer m.mutex.Unlock()
		if m.results == nil {
			m.results = map[K]*traced[V]{}
		}
		m.results[key] = result
	}
	return result.value
}

func (m *memo[K, V]) sweep() {
	for key, each := range m.results {
		if !each.used {
			delete(m.results, key)
		}
		each.used = false
	}
}

func (r Request) listOnce(ctx context.Context) listing {
	if !r.remembers() {
		return r.list()
	}
	return r.Memory.listings.get(ctx, r, r.Memory.configs, Request.list)
}

func (r Request) findUnreadClustersOnce(ctx context.Context, into *Contents) {
	if !r.remembers() {
		r.findUnreadClusters(into)
		return
	}
	into.Add(r.Memory.unreadClusters.get(ctx, r, r.Memory.configs, func(r Request) *Contents {
		found := &Contents{}
		r.findUnreadClusters(found)
		return found
	}))
}

// withParentDefaults works them out at once if results are kept, since any of those may rest on them.
func (r Request) withParentDefaults(ctx context.Context) Request {
	r.parentDefaults = sync.OnceValue(r.nestedParts)
	if r.remembers() {
		parts := r.Memory.parentDefaults.get(ctx, r, struct{}{}, Request.nestedParts)
		r.parentDefaults, r.parentDefaultsKey = func() []string { return parts }, strings.Join(parts, "\n")
	}
	return r
}

// fileKey is all that readFile reads of a request, for a file that is no link and that no shape covers.
type fileKey struct {
	name, parentDefaults                             string
	onlyComments, isNamed, keepManifests, readsState bool
}

// readFileOnce returns contents that may be shared with other runs. Only their declarations may be changed.
func (r Request) readFileOnce(ctx context.Context, name string, onlyComments bool) *Contents {
	// A shape must see its pods in each run, or it is reported as idle.
	if !r.remembers() || r.Shapes.Cover(name) || r.Tree.IsLink(name) {
		return r.readFile(name, onlyComments)
	}
	key := fileKey{name, r.parentDefaultsKey, onlyComments, r.isNamed(name), r.KeepManifests, r.readsState(name)}
	return r.Memory.files.get(ctx, r, key, func(r Request) *Contents { return r.readFile(name, onlyComments) }).withOwnDeclarations()
}

// withOwnDeclarations copies the declarations, to which later stages add.
func (c *Contents) withOwnDeclarations() *Contents {
	if len(c.declarations) == 0 {
		return c
	}
	own := *c
	own.declarations = slices.Clone(c.declarations)
	for i, each := range c.declarations {
		own.declarations[i] = new(*each)
	}
	return &own
}

// rootsKey is equal for requests that evaluate the same Terraform in the same way.
type rootsKey struct{ varFiles, rest string }

func (r Request) varFilesKey() string {
	var parts [][]byte
	all := slices.Clone(r.VarFiles)
	for _, place := range r.Places {
		all = append(all, place.VarFiles...)
	}
	for _, file := range all {
		parts = append(parts, []byte(file.Name), file.Data)
	}
	return source.Digest(parts...)
}

func (r Request) evaluateTerraformOnce(ctx context.Context, names []string) []*terraform.Root {
	if !r.remembers() {
		return r.evaluateTerraform(ctx, names)
	}
	key := rootsKey{r.varFilesKey(), fmt.Sprintf("%q %d %v", names, r.Memory.configs, r.fetchedSources().LastFetch())}
	return r.Memory.roots.get(ctx, r, key, func(r Request) []*terraform.Root { return r.evaluateTerraform(ctx, names) })
}
