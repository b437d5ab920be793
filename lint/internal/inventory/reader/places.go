package reader

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/pools/tf"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Place is a path in the tree, or a stream, at which the user says that pools are.
type Place struct {
	topology.Listing
	Path string
	// VarFiles and Workspace are for the Terraform there.
	VarFiles  []terraform.VarFile
	Workspace string
}

func (r Request) holds(p Place, file string) bool {
	if r.Prefix != "" {
		p.Path = path.Join(r.Prefix, p.Path)
	}
	return config.PatternOf(p.Path).Match(file)
}

// readsState reports whether a Terraform state or plan is read. One that is merely in the repository may be of any age.
func (r Request) readsState(file string) bool {
	return r.Tree == nil || slices.ContainsFunc(r.Places, func(p Place) bool { return r.holds(p, file) })
}

func (r Request) readState(into *Contents, file string, text []byte) {
	if !r.readsState(file) {
		return
	}
	root, prior := terraform.ReadState(file, text, wantsResource)
	if r.PriorState && prior != nil {
		root = prior
	}
	state := r.readRoot(root)
	if r.Tree != nil { // its objects are those of the repository's own Terraform
		state = state.ofPools()
	}
	into.Add(state)
}

// Plan reads the pools of a Terraform plan, before and after it is applied.
func (r Request) Plan(name string, data []byte) (prior, planned *Contents, err error) {
	after, before := terraform.ReadState(name, document.Decode(data), wantsResource)
	switch {
	case after.Stopped != nil:
		return nil, nil, fmt.Errorf("%s; %s", after.Stopped.Why, after.Stopped.Remedy)
	case before == nil:
		return nil, nil, errors.New("it is no plan; give the output of terraform show -json PLANFILE")
	}
	r.OnlyPools, r.KeepManifests, r.Trial = true, false, false
	return r.finish(r.readRoot(before), nil), r.finish(r.readRoot(after), nil), nil
}

func (r Request) choices() []terraform.Choice {
	return list.Map(r.Places, func(p Place) terraform.Choice {
		makesIt := func(root *terraform.Root) bool {
			return slices.ContainsFunc(tf.Read(root).Declarations, func(d *pools.Declaration) bool { return d.Cluster == p.Cluster })
		}
		return terraform.Choice{
			Cluster: p.Cluster, Holds: config.PatternOf(p.Path).Match, VarFiles: p.VarFiles, Workspace: p.Workspace,
			IsMadeBy: makesIt,
		}
	})
}

// finish makes a spec of each declaration, with the places that name it.
func (r Request) finish(c *Contents, roots []root) *Contents {
	isChosen := chosenEvaluations(roots)
	for _, declaration := range c.declarations {
		places := list.Filter(r.Places, func(p Place) bool {
			isThere := func(file string) bool { return r.holds(p, file) }
			isItsRoot := declaration.Root.Dir != "" && isThere(declaration.Root.Dir)
			return isItsRoot || isThere(declaration.Source) || slices.ContainsFunc(declaration.Entries, isThere)
		})
		spec := &topology.Spec{Declaration: declaration}
		for _, p := range places {
			if isChosen(declaration.Destination, p.Cluster) {
				spec.Listings = append(spec.Listings, p.Listing)
			}
		}
		if len(places) == 0 || len(spec.Listings) > 0 {
			c.Specs = append(c.Specs, spec)
		}
	}
	c.declarations = nil
	c.readCompanions()
	if r.OnlyPools {
		return c.ofPools()
	}
	return c
}

// chosenEvaluations returns a test that is false for a Terraform root of which a cluster takes another evaluation.
func chosenEvaluations(roots []root) func(site topology.Site, cluster string) bool {
	type choice struct{ dir, cluster string }
	bySite, made := map[string]root{}, map[choice]bool{}
	for _, root := range roots {
		bySite[root.name] = root
		for _, cluster := range root.ChosenBy {
			made[choice{root.Dir, cluster}] = true
		}
	}
	return func(site topology.Site, cluster string) bool {
		name, _, _ := strings.Cut(site.Name, providerMark)
		root, found := bySite[name]
		return !found || !made[choice{root.Dir, cluster}] || slices.Contains(root.ChosenBy, cluster)
	}
}

// ofPools returns the pools and what bears on them. Any other suppression would seem unused.
func (c *Contents) ofPools() *Contents {
	hasPools := map[string]bool{}
	for _, spec := range c.Specs {
		hasPools[spec.Source] = true
	}
	return &Contents{
		Files: c.Files, Specs: c.Specs, declarations: c.declarations, RuntimeClasses: c.RuntimeClasses,
		Companions: list.Filter(c.Companions, Companion.IsObserved),
		TaintLists: c.TaintLists, Unread: c.Unread, Skipped: c.Skipped,
		Suppressions: list.Filter(c.Suppressions, func(each model.Suppression) bool { return hasPools[each.Rule.Span.File] }),
	}
}

// AddInline adds the pools that the config itself holds for a cluster.
func (c *Contents) AddInline(nodes []*document.Node, listing topology.Listing) {
	if len(nodes) == 0 {
		return
	}
	inline := &Contents{}
	inline.addPools(pools.ReadInline(listing.Cluster, nodes))
	for _, declaration := range inline.declarations {
		inline.Specs = append(inline.Specs, &topology.Spec{Declaration: declaration, Listings: []topology.Listing{listing}})
	}
	inline.declarations = nil
	c.Add(inline)
}
