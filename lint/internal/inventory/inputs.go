package inventory

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/inventory/reader"
	"github.com/taintlint/taintlint/lint/internal/krm"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/list"
)

// input is anything that a run reads.
type input interface {
	// read completes the request that all inputs share.
	read(context.Context, reader.Request) (*reader.Contents, error)
}

// ownFiles are the root's, on disk or at a revision.
type ownFiles struct {
	*plan
	places   []*place
	releases []deploy.Deployer
}

func (in ownFiles) read(ctx context.Context, request reader.Request) (*reader.Contents, error) {
	request.Tree, request.Releases, request.Paths = in.Tree, in.releases, in.namedPaths()
	request.Places = list.Map(in.places, func(each *place) reader.Place { return each.inTree(each.name) })
	request.Wants = func(name string) bool { return !in.Config.Exclude.Match(name) }
	request.Narrowing, request.UnderPaths = in.narrowing(), in.UnderPaths
	for _, each := range in.Config.Clusters {
		for _, file := range each.VarFiles {
			request.ChosenVarFiles = append(request.ChosenVarFiles, file.Text)
		}
	}
	return reader.Read(ctx, request)
}

// documents are the input of a KRM function.
type documents struct {
	*plan
	list *krm.ResourceList
}

func (in documents) read(_ context.Context, request reader.Request) (*reader.Contents, error) {
	request.Wants = func(name string) bool { return !in.Config.Exclude.Match(name) }
	return request.Documents(in.list.Items), nil
}

// stream is standard input, or a shell's <(...).
type stream struct {
	*plan
	name string
}

func (in stream) read(_ context.Context, request reader.Request) (*reader.Contents, error) {
	data, err := in.ReadStream(in.name)
	if err != nil {
		return nil, err
	}
	request.Places = list.Map(in.placesAt(in.name), func(each *place) reader.Place { return each.inTree(in.name) })
	return request.Stream(in.name, data), nil
}

// poolsElsewhere is a path with pools that is not among the root's files, and all the places that name it.
type poolsElsewhere struct {
	*plan
	places []*place
}

func (in *poolsElsewhere) read(ctx context.Context, request reader.Request) (*reader.Contents, error) {
	first := in.places[0]
	request.OnlyPools, request.KeepManifests, request.Trial, request.Shapes = true, false, false, nil
	// A plan that a revision holds says what that revision was to become.
	request.PriorState = in.request.isEarlier && first.from.Rev == "" && !inRoot(in.Root, first.name)
	if workspace.IsStream(first.name) {
		return stream{in.plan, first.name}.read(ctx, request)
	}
	within, err := in.open(ctx, &request)
	if err != nil {
		return nil, first.errorf("%v", err)
	}
	request.Places = list.Map(in.places, func(each *place) reader.Place { return each.inTree(within) })
	request.Paths, request.Wants = config.PatternOf(within), config.PatternOf(within).Match
	return reader.Read(ctx, request)
}

// open gives the request the tree that holds the path, and returns the path within it.
func (in *poolsElsewhere) open(ctx context.Context, request *reader.Request) (within string, err error) {
	from, name := in.places[0].from, in.places[0].name
	if from.Repo == "" && inRoot(in.Root, name) { // the config excludes it
		request.Tree = in.Tree
		return name, nil
	}
	if submodule, commit := in.Tree.Pinned(name); from.Repo == "" && submodule != "" {
		from.Repo, from.Rev = submodule, commit
	}
	target := in.OnDisk(name)
	spec := source.Spec{Dir: source.RepositoryOf(target), Foreign: true}
	switch {
	case from.Rev != "" && in.IsFolder(from.Repo):
		spec.Dir, spec.Mode, spec.Rev = in.OnDisk(from.Repo), source.Revision, from.Rev
	case !in.Exists(name):
		return "", fmt.Errorf("%s: no such file or folder", in.Display(name))
	case spec.Dir == "" && in.IsFolder(name):
		spec.Dir = target
	case spec.Dir == "":
		spec.Dir, spec.OnlyNamed = filepath.Dir(target), true
	}
	within = workspace.Rel(spec.Dir, target)
	spec.Named, request.Prefix = []string{within}, in.Relative(spec.Dir)
	request.Settings.RepoURLs, request.Settings.Clusters = nil, nil
	request.Tree, err = in.OpenTree(ctx, spec, request.Prefix)
	return within, err
}
