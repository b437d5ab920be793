package inventory

import (
	"fmt"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/inventory/reader"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// place is a path at which the config or --pools says that pools are.
type place struct {
	topology.Listing
	from config.PoolSource
	// name is its path in the run.
	name      string
	varFiles  []terraform.VarFile
	workspace string
	// optional is set for a match of an each.
	optional bool
}

func (p *plan) findPlaces() error {
	for _, each := range p.Config.Clusters {
		if slices.ContainsFunc(each.VarFiles, func(file model.Value) bool { return p.cameLater(file.Text) }) {
			continue
		}
		var varFiles []terraform.VarFile
		for _, name := range each.VarFiles {
			file, err := p.VarFile(name.Text)
			if err != nil {
				return config.Errorf(name.Span, "%v", err)
			}
			varFiles = append(varFiles, file)
		}
		if isTerraform := len(varFiles) > 0 || each.Workspace != ""; isTerraform && len(each.Pools) == 0 {
			each.Pools = []config.PoolSource{{Path: ".", Span: each.Name.Span}}
		}
		for i, from := range each.Pools {
			p.places = append(p.places, &place{
				Listing: topology.Listing{Cluster: each.Name.Text, Index: i}, from: from, name: path.Join(from.Repo, from.Path),
				varFiles: varFiles, workspace: each.Workspace, optional: each.IsMatch(),
			})
		}
	}
	for i, argument := range p.Options.Pools {
		name := p.NameOf(argument)
		p.AlsoSelect(name)
		p.places = append(p.places, &place{Listing: topology.Listing{Index: i}, from: config.PoolSource{Path: name}, name: name})
	}
	return nil
}

func (p *plan) cameLater(name string) bool {
	return p.request.cameLater != nil && p.request.cameLater(name)
}

// inRoot reports whether a path or a glob is among the root's own files.
func inRoot(root *workspace.Root, name string) bool {
	return root.Tree.Lists(name) || source.Under(name, ".") && config.IsGlob(name)
}

// sortPlaces returns the places that are read with the root's files, and one input for each of the others.
func (p *plan) sortPlaces() (own []*place, elsewhere []input) {
	byPath := map[config.PoolSource]*poolsElsewhere{}
	for _, each := range p.places {
		key := config.PoolSource{Path: each.from.Path, Repo: each.from.Repo, Rev: each.from.Rev}
		switch isLocal := each.from.Repo == ""; {
		case isLocal && inRoot(p.Root, each.name) && !p.Config.Exclude.Match(each.name):
			own = append(own, each)
		case isLocal && p.cameLater(each.name), slices.Contains(p.Streams(), each.name):
		case isLocal && p.isGenerated(each.name):
			own = append(own, each)
		case byPath[key] != nil:
			byPath[key].places = append(byPath[key].places, each)
		default:
			byPath[key] = &poolsElsewhere{p, []*place{each}}
			elsewhere = append(elsewhere, byPath[key])
		}
	}
	return own, elsewhere
}

// isGenerated reports whether a name may be that of the kustomization which Flux writes for a folder without one.
func (p *plan) isGenerated(name string) bool {
	return path.Base(name) == "kustomization.yaml" && !p.Exists(name) && p.Tree.Lists(path.Dir(name))
}

func (p *plan) placesAt(name string) []*place {
	return list.Filter(p.places, func(each *place) bool { return each.name == name })
}

// inTree returns the place as a reader takes it, by its path in a tree.
func (p *place) inTree(name string) reader.Place {
	return reader.Place{Listing: p.Listing, Path: name, VarFiles: p.varFiles, Workspace: p.workspace}
}

func (p *place) errorf(format string, args ...any) error {
	if p.Cluster == "" {
		return fmt.Errorf("--pools: "+format, args...)
	}
	return config.Errorf(p.from.Span, format, args...)
}

// checkPlaces notes those that gave nothing.
func (p *plan) checkPlaces(all *reader.Contents) {
	gave := map[topology.Listing]bool{}
	for _, spec := range all.Specs {
		for _, listing := range spec.Listings {
			gave[listing] = true
		}
	}
	for _, each := range list.Without(p.places, func(each *place) bool { return gave[each.Listing] }) {
		problem := "no pools were found in " + p.Display(each.name)
		if at := slices.IndexFunc(all.Unread, func(u model.Unread) bool { return u.Span.File == each.name }); at >= 0 {
			problem += ": " + all.Unread[at].Why
		}
		if each.optional {
			p.unmatched = append(p.unmatched, p.Config.Skip(each.from.Span, "cluster %q: %s", each.Cluster, problem))
		} else {
			p.unmet = append(p.unmet, each.errorf("%s", problem))
		}
	}
}

// reads reports whether the plan leads into a submodule or another checkout, which then is not skipped.
func (p *plan) reads(dir string) bool {
	isThere := func(each *place) bool { return source.Under(each.name, dir) }
	return slices.Contains(p.Tree.Submodules, dir) && slices.ContainsFunc(p.places, isThere) ||
		slices.ContainsFunc(p.checkouts, func(c *checkout) bool { return c.prefix == dir })
}
