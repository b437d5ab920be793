package reader

import (
	"fmt"
	"os"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/deploy/flux"
	"github.com/taintlint/taintlint/lint/internal/deploy/tfhelm"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/pools/tf"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/tfmodule"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

func wantsResource(resourceType string) bool {
	return tf.ReadsResource(resourceType) || terraform.HoldsObjects(resourceType) || resourceType == tfhelm.ResourceType || makesLink(resourceType)
}

// evaluated is what the memo keeps of a tree's Terraform.
type evaluated struct {
	roots []root
	// These are the deployers that it applies.
	releases   []tfhelm.Release
	bootstraps []flux.Bootstrap
	given      []deploy.Given
}

// root is one evaluation of a root module.
type root struct {
	name string
	terraform.Origin
	modules   []string
	isLibrary bool
	contents  *Contents
}

func (e *evaluated) contents() *Contents {
	all := &Contents{}
	for _, each := range e.roots {
		all.Add(each.contents)
	}
	return all
}

func (e *evaluated) deployers() []deploy.Deployer {
	return slices.Concat(asDeployers(e.releases), asDeployers(e.bootstraps), asDeployers(e.given))
}

func asDeployers[T deploy.Deployer](all []T) []deploy.Deployer {
	return list.Map(all, func(each T) deploy.Deployer { return each })
}

func (r Request) readTerraform(names []string) *evaluated {
	workspace := os.Getenv("TF_WORKSPACE")
	part := Request{VarFiles: r.VarFiles, ChosenVarFiles: r.ChosenVarFiles, Places: r.Places, OnlyPools: r.OnlyPools}
	all := kept(r.session, r.part(part), []any{names, workspace}, func(r Request) *evaluated {
		all := &evaluated{}
		for _, one := range parallel.Map(r.evaluate(names, workspace), r.readEvaluated) {
			all.roots, all.releases = append(all.roots, one.roots...), append(all.releases, one.releases...)
			all.bootstraps, all.given = append(all.bootstraps, one.bootstraps...), append(all.given, one.given...)
		}
		return all
	})
	for _, each := range all.roots {
		r.markShapes(each.contents)
	}
	return all
}

func (r Request) readEvaluated(each *terraform.Root) *evaluated {
	contents, sites := r.noticingShapes(func(r Request) *Contents { return r.readRoot(each) }), sitesOf(each)
	one := &evaluated{
		roots:    []root{{each.Name, each.Origin, each.Modules, each.Library, contents}},
		releases: tfhelm.Releases(each, sites.of),
	}
	r.addBootstraps(one, each, sites)
	return one
}

func (r Request) evaluate(names []string, workspace string) []*terraform.Root {
	resolve := func(view *source.Tree, call terraform.Call) terraform.Resolved {
		switch source := call.Source.Text; {
		case tf.IsKnownModule(source) && call.Folder == "":
			return terraform.Resolved{}
		case tf.MakesNoPools(source), tfhelm.IsEmulated(source):
			call.Root = "" // it is not worth a download
		}
		return tfmodule.Resolve(r.session.Through(view), call)
	}
	return terraform.Evaluate(r.session.Context, terraform.Request{
		Tree: r.Tree, Prefix: r.Prefix, Files: names, VarFiles: r.VarFiles, Chosen: r.ChosenVarFiles, Choices: r.choices(),
		Workspace: workspace, Resolve: resolve, Wants: wantsResource, Limit: r.RenderLimit,
		ShowsMore: tf.ShowsMore, Memo: r.session.Memo,
	})
}

// readRoot takes the pools and Kubernetes objects out of a Terraform root, a state or a plan.
func (r Request) readRoot(root *terraform.Root) *Contents {
	contents, sites := &Contents{}, sitesOf(root)
	contents.addPools(tf.Read(root))
	for _, block := range root.Blocks {
		if terraform.HoldsObjects(block.Type) {
			contents.Add(r.readObjects(root, block, sites.of(block)))
		} else if block.Type == tfhelm.ResourceType && path.Base(block.Body.Str("chart")) == "karpenter" {
			contents.declarations = append(contents.declarations, &pools.Declaration{Source: block.Source, Destination: sites.of(block), RunsKarpenter: true})
		}
	}
	for _, declaration := range contents.declarations {
		declaration.Root = root.Origin
	}
	contents.Graph.Links = sites.links()
	definesPools := len(contents.declarations) > 0 || slices.ContainsFunc(root.Broken, func(b terraform.Broken) bool { return tf.MentionsPools(string(b.Text)) })
	for _, broken := range root.Broken {
		isUnfollowed := broken.Text == nil
		switch {
		case definesPools && (broken.Broken || isUnfollowed):
			contents.unread(broken.Unread)
		case isUnfollowed:
			contents.skip(broken.Span.File, fmt.Sprintf("line %d: %s; %s", broken.Span.Line, broken.Why, broken.Remedy))
		default:
			contents.skip(broken.Span.File, broken.Why)
		}
		switch {
		case definesPools && isUnfollowed:
			contents.declarations = append(contents.declarations, &pools.Declaration{
				Source: broken.Span.File, Destination: deploy.InFolder(root.Name), MorePools: tf.OpenBy(broken.Doubt),
			})
		case definesPools:
			contents.unreadablePools(broken.Span.File, deploy.InFolder(root.Name))
		}
	}
	if root.Stopped != nil {
		contents.unread(*root.Stopped)
		contents.unreadablePools(root.Stopped.Span.File, deploy.InFolder(root.Name))
	}
	return contents
}

func (r Request) readObjects(root *terraform.Root, block terraform.Block, site topology.Site) *Contents {
	contents := &Contents{}
	docs, unknown, broken := block.Objects()
	r.deployment = deployment{destination: site, Route: render.Route{Doubts: block.Doubts}.Entering(block.Source)}
	for _, doc := range docs {
		reading := r
		if doc.Object().Span.File != block.Body.Span.File {
			reading.deployment.Via = []model.Related{{Span: block.Body.Span, Message: "deployed by " + block.Address}}
		}
		if !r.follows(root, doc) {
			reading.extract(contents, doc)
		}
		contents.used = append(contents.used, doc.File())
	}
	switch {
	case !unknown.Known():
		why, _ := terraform.Explain(unknown)
		contents.skip(block.Source, block.Address+": "+why)
		// A pool names its own cluster, so a published manifest holds none.
		if !terraform.IsPublished(unknown) {
			contents.declarations = append(contents.declarations, &pools.Declaration{Source: block.Source, MorePools: model.OpenBecause(block.Address + " may be a pool, and " + why)})
		}
	case broken != nil:
		chunk := document.Chunk{Text: []byte(block.Body.Get("yaml_body").Text)}
		if seems := r.guess(chunk); seems.workload || seems.spec {
			r.failed(contents, document.Chunk{}, broken, likeness{workload: seems.workload, spec: seems.spec})
		}
	}
	r.withoutRendering(contents)
	for _, declaration := range contents.declarations {
		declaration.Source, declaration.Destination = block.Source, r.deployment.destination
		for _, pool := range declaration.Pools {
			explainGaps(pool, block.Uncertain)
			pool.Doubts = append(pool.Doubts, block.Doubts...)
		}
	}
	return contents
}

// explainGaps says what Terraform leaves unknown of a pool that it holds as an object.
func explainGaps(pool *model.Pool, uncertain model.Value) {
	if !uncertain.Known() {
		pool.Gaps = append(pool.Gaps, model.Gap{
			Part: "how many there are", Hole: uncertain.Text, Doubt: model.Doubt{Span: uncertain.Span},
		})
	}
	for i, gap := range pool.Gaps {
		if gap.Hole != "" {
			pool.Gaps[i].Why, pool.Gaps[i].Remedy = terraform.Explain(model.Value{Text: gap.Hole})
		}
	}
}
