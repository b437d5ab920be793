package topology_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

type (
	spec   = *topology.Spec
	origin = topology.Origin
)

func root(name string) topology.Site  { return model.InFolder(name) }
func named(name string) topology.Site { return topology.Site{Kind: topology.Named, Name: name} }

// loose returns pools that name no cluster. Each has the label pool=NAME.
func loose(file string, names ...string) spec {
	declaration := &poolspec.Declaration{Source: file}
	for i, name := range names {
		declaration.Pools = append(declaration.Pools, &model.Pool{
			Object: model.Object{Name: name, Span: model.Span{File: file, Line: i + 1}},
			Labels: map[string]model.Label{"pool": {State: model.LabelListed, Values: []string{name}, Own: true}},
		})
	}
	return &topology.Spec{Declaration: declaration}
}

func whole(file, cluster string, pools ...string) spec {
	s := loose(file, pools...)
	s.Cluster, s.Whole = cluster, true
	return s
}

func made(dir, cluster string, pools ...string) spec {
	s := whole(dir+"/main.tf", cluster, pools...)
	s.Instance, s.Destination, s.Root = dir+" "+cluster, root(dir), terraform.Origin{Dir: dir}
	return s
}

func with(s spec, change func(spec)) spec {
	change(s)
	return s
}

func sentTo(site string, s spec) spec {
	return with(s, func(s spec) { s.Destination, s.Entries = root(site), []string{site + "/kustomization.yaml"} })
}

func listedBy(cluster string, s spec) spec {
	return with(s, func(s spec) { s.Listings = append(s.Listings, topology.Listing{Cluster: cluster}) })
}

func plain(file string) origin { return origin{File: file} }

func deployed(site topology.Site, entry string) origin {
	return origin{Site: site, Entries: []string{entry}, File: "base/app.yaml", Deployer: model.Span{File: entry, Line: 1}}
}

// workload is deployed from an origin, selects a pool or none, and wants a tie: "CLUSTERS grade severity".
type workload struct {
	origin  origin
	selects string
	want    string
}

var cases = map[string]struct {
	facts     topology.Facts
	clusters  string
	workloads []workload
}{
	"the sole cluster takes loose pools, and all that nothing speaks against": {
		facts:    topology.Facts{Specs: []spec{made("infra/prod", "shop", "a"), loose("karpenter/b.yaml", "b")}},
		clusters: "shop: a b",
		workloads: []workload{
			{plain("apps/web.yaml"), "", "shop hinted error"},
			{plain("apps/dev/web.yaml"), "", "shop none note"},
			{plain("examples/web.yaml"), "", "shop sample note"},
			{plain("examples/job.yaml"), "b", "shop hinted error"},
		},
	},
	"a cluster that is not read leaves only those that name a pool": {
		facts:     topology.Facts{Specs: []spec{made("infra", "shop", "a")}, Unread: []string{"pulumi/index.ts"}},
		clusters:  "shop: a",
		workloads: []workload{{plain("web.yaml"), "", "shop none note"}, {plain("job.yaml"), "a", "shop hinted error"}},
	},
	"without a sign of another cluster, a workload is in one of those that its path allows": {
		facts: topology.Facts{Specs: []spec{
			made("aws/blue", "blue", "a"), made("aws/green", "green", "b"), made("gcp/red", "red", "c"),
		}},
		clusters: "blue: a; green: b; red: c",
		workloads: []workload{
			{plain("apps/web.yaml"), "", "blue,green,red hinted warning"},
			{plain("apps/aws/web.yaml"), "", "blue,green hinted warning"},
			{plain("_archive/web.yaml"), "", "blue,green,red none note"},
			{plain("jobs/azure/job.yaml"), "", "blue,green,red none note"},
			{plain("examples/web.yaml"), "", "blue,green,red sample note"},
		},
	},
	"a folder that is named like the clusters, and like none of them, is another": {
		facts:    topology.Facts{Specs: []spec{made("tf/a", "shop-north", "a"), made("tf/b", "shop-south", "b")}},
		clusters: "shop-north: a; shop-south: b",
		workloads: []workload{
			{plain("shop-east/web.yaml"), "", "shop-north,shop-south none note"},
			{plain("shop/web.yaml"), "", "shop-north,shop-south hinted warning"},
		},
	},
	"what lies in a folder of retired things meets nothing, unless it is deployed": {
		facts: topology.Facts{Specs: []spec{
			made("tf", "shop", "a"), made("tf/old", "shop", "z"), loose("pools/b.yaml", "b"), loose("pools/archive/b.yaml", "b", "c"),
		}},
		clusters: "shop: a b",
		workloads: []workload{
			{plain("apps/old/web.yaml"), "b", "shop none note"},
			{deployed(root("legacy"), "legacy/apps.yaml"), "", "shop hinted error"},
		},
	},
	"an environment beside the one that makes the sole cluster is another": {
		facts:    topology.Facts{Specs: []spec{made("environments/one/infra", "shop", "a")}},
		clusters: "shop: a",
		workloads: []workload{
			{plain("environments/two/web.yaml"), "", "shop none note"},
			{plain("charts/web.yaml"), "", "shop none note"},
		},
	},
	"like names beat a named pool, and allow a warning": {
		facts: topology.Facts{Specs: []spec{
			whole("clusters/dev.yaml", "shop-dev", "a", "b"), whole("clusters/prod.yaml", "shop-prod", "a", "c"),
		}},
		clusters: "shop-dev: a b; shop-prod: a c",
		workloads: []workload{
			{plain("apps/production/web.yaml"), "b", "shop-prod hinted warning"},
			{plain("apps/production/job.yaml"), "c", "shop-prod hinted error"},
			{plain("apps/qa/web.yaml"), "", "shop-dev,shop-prod none note"},
			{plain("shop/web.yaml"), "", "shop-dev,shop-prod none note"},
			{plain("dev-portal/web.yaml"), "", "shop-dev,shop-prod none note"},
			{deployed(root("clusters/shop-dev.yaml"), "clusters/shop-dev.yaml"), "", "shop-dev hinted warning"},
		},
	},
	"a word that a cluster shares with the folder above its siblings means none of them": {
		facts:    topology.Facts{Specs: []spec{made("shop/eks", "blue", "a")}},
		clusters: "blue: a",
		workloads: []workload{
			{plain("shop/overlays/blue/web.yaml"), "", "blue hinted warning"},
			{plain("shop/overlays/green/web.yaml"), "", "blue none note"},
		},
	},
	"a cluster of --pools is not for a folder merely because the others have their own": {
		facts: topology.Facts{Specs: []spec{
			listedBy("", whole("pools.yaml", "east", "a")), listedBy("", whole("more.yaml", "agents", "b")),
		}},
		clusters: "agents: b; east: a",
		workloads: []workload{
			{deployed(root("clusters/east"), "clusters/east/apps.yaml"), "", "east hinted warning"},
			{deployed(root("clusters/west"), "clusters/west/apps.yaml"), "", "agents none note"},
		},
	},
	"one name in two clouds is two clusters": {
		facts: topology.Facts{Specs: []spec{
			with(made("azure", "dev", "a"), func(s spec) { s.Pools[0].Platform = model.AKS }),
			with(loose("aws/group.tf", "b"), func(s spec) { s.Cluster, s.Pools[0].Platform = "dev", model.EKS }),
		}},
		clusters: "dev@azure: a; dev@aws: b",
	},
	"one name in two accounts is two clusters, and the path tells which is meant": {
		facts: topology.Facts{Specs: []spec{
			made("iac/private/shop", "shop", "a"), made("iac/public/shop", "shop", "b"),
			sentTo("argo/private/shop", loose("argo/private/shop/pool.yaml", "k")),
			sentTo("argo/public/shop", loose("argo/public/shop/pool.yaml", "k")),
		}},
		clusters:  "shop@iac/private/shop: a k; shop@iac/public/shop: b k",
		workloads: []workload{{deployed(root("argo/public/shop"), "app.yaml"), "", "shop@iac/public/shop hinted warning"}},
	},
	"references tie, and a Flux root is no other root's cluster": {
		facts: topology.Facts{
			Specs:    []spec{made("tf/a", "one", "a"), made("tf/b", "two", "b")},
			Clusters: []topology.Site{root("fleet/x"), root("fleet/y"), root("clusters/two")},
			Links: []topology.Link{
				{From: root("tf/addons"), To: named("one"), Reason: topology.PointsAt},
				{From: root("tf/addons"), To: root("fleet/x"), Reason: topology.Bootstraps},
			},
		},
		clusters: "one: a; two: b",
		workloads: []workload{
			{deployed(root("fleet/x"), "fleet/x/apps.yaml"), "b", "one referenced error"},
			{deployed(root("clusters/two"), "clusters/two/apps.yaml"), "", "two referenced error"},
			{deployed(root("fleet/y"), "fleet/y/apps.yaml"), "a", " none error"},
		},
	},
	"a root with two clusters deploys to either, and its loose pools to both": {
		facts: topology.Facts{Specs: []spec{
			made("tf", "east", "a"), made("tf", "west", "b"), sentTo("tf", loose("tf/pool.tf", "k")), made("other", "far", "c"),
		}},
		clusters:  "east: a k; far: c; west: b k",
		workloads: []workload{{deployed(root("tf"), "tf/main.tf"), "", "east,west referenced error"}},
	},
	"a tag that two Flux roots carry names neither's cluster": {
		facts: topology.Facts{
			Specs: []spec{
				made("tf/a", "net", "a"), made("tf/b", "other", "b"),
				with(sentTo("fleet/x", loose("pools/x.yaml", "x")), func(s spec) { s.DiscoveryTag = "net" }),
				with(sentTo("fleet/y", loose("pools/y.yaml", "y")), func(s spec) { s.DiscoveryTag = "net" }),
			},
			Clusters: []topology.Site{root("fleet/x"), root("fleet/y")},
		},
		clusters: "net: a; other: b; x: x; y: y",
	},
	"loose pools of no known cluster may be those of the workload's own": {
		facts:    topology.Facts{Specs: []spec{made("tf/a", "one", "a"), made("tf/b", "two", "b"), loose("k.yaml", "k")}},
		clusters: "default: k; one: a; two: b",
		workloads: []workload{
			{deployed(root("tf/a"), "tf/a/main.tf"), "k", "default hinted error"},
			{deployed(root("tf/a"), "tf/a/main.tf"), "b", "one referenced error"},
		},
	},
	"the config beats references, and may give one spec to two clusters": {
		facts: topology.Facts{
			Specs: []spec{listedBy("blue", listedBy("green", made("tf", "shop", "a"))), whole("old.yaml", "blue", "z")},
			Entries: []topology.Entry{
				{Name: "green", Takes: func(file string) bool { return file == "tf/green.tf" }}, {Name: "blue"},
			},
		},
		clusters: "green: a; blue: a; blue@.: z",
		workloads: []workload{
			{deployed(root("tf"), "tf/green.tf"), "", "green declared error"},
			{deployed(root("tf"), "tf/main.tf"), "", "green,blue referenced error"},
		},
	},
	"what nothing applies counts only where the user names nothing better": {
		facts: topology.Facts{Specs: []spec{
			listedBy("", with(made("modules/eks", "lib", "a"), func(s spec) { s.Idle = "nothing calls it" })),
			with(whole("kind.yaml", "kind", "b"), func(s spec) { s.ForTests = true }), made("tf", "own", "c"),
		}},
		clusters:  "lib: a",
		workloads: []workload{{plain("apps/dev/web.yaml"), "", "lib declared error"}},
	},
}

func describe(solved *topology.Topology) string {
	return strings.Join(list.Map(solved.Clusters, func(c *topology.Cluster) string {
		return c.Name + ": " + strings.Join(list.Map(c.Pools, func(pool *model.Pool) string { return pool.Name }), " ")
	}), "; ")
}

func (w workload) tie(solved *topology.Topology) string {
	pod := &model.Workload{}
	if w.selects != "" {
		pod.NodeSelector = []model.Requirement{
			{Key: model.Literal("pool"), Operator: model.Literal("In"), Values: []model.Value{model.Literal(w.selects)}},
		}
	}
	tie := solved.Tie(w.origin, pod)
	grade, allows := []string{"none", "hinted", "referenced", "observed", "declared"}[tie.Grade], model.Error
	if tie.IsSample {
		grade = "sample"
	}
	if tie.Doubt != nil {
		allows = tie.Doubt.Allows
	}
	names := list.Map(tie.Clusters, func(c *model.Cluster) string { return c.Name })
	return fmt.Sprintf("%s %s %s", strings.Join(names, ","), grade, allows)
}

func withDeployments(facts topology.Facts, workloads []workload) topology.Facts {
	facts.Deployments = list.Map(workloads, func(w workload) topology.Deployment {
		return topology.Deployment{Origin: w.origin, Object: &model.Object{Kind: "Pod", Name: w.origin.File}}
	})
	return facts
}

func TestSolve(t *testing.T) {
	for name, each := range cases {
		t.Run(name, func(t *testing.T) {
			solved := topology.Solve(withDeployments(each.facts, each.workloads))
			if got := describe(solved); got != each.clusters {
				t.Errorf("the clusters are %q, want %q", got, each.clusters)
			}
			for _, w := range each.workloads {
				if got := w.tie(solved); got != w.want {
					t.Errorf("%s, selecting %q: got %q, want %q", w.origin.Outermost(), w.selects, got, w.want)
				}
			}
		})
	}
}

// randomFacts draws from few names, so that links often clash.
func randomFacts(random *rand.Rand) (facts topology.Facts, workloads []workload) {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	folder := func() string { return pick("tf", "clusters", "overlays") + "/" + pick("dev", "prod", "shop", "x") }
	cluster, pool := func() string { return pick("dev", "prod", "shop") }, func() string { return pick("a", "b", "c") }
	for i := range 2 + random.IntN(7) {
		file := fmt.Sprintf("%s/%d.yaml", folder(), i)
		s := []spec{
			made(folder(), cluster(), pool()), whole(file, cluster(), pool()), loose(file, pool()),
			sentTo(folder(), loose(file, pool())), sentTo(folder(), whole(file, cluster(), pool())),
		}[random.IntN(5)]
		s.Source, s.DiscoveryTag = file, pick("", cluster())
		if entry := pick("", "", "", "", "prod", "mine"); entry != "" {
			listedBy(entry, s)
			if !slices.ContainsFunc(facts.Entries, func(e topology.Entry) bool { return e.Name == entry }) {
				facts.Entries = append(facts.Entries, topology.Entry{Name: entry})
			}
		}
		facts.Specs = append(facts.Specs, s)
	}
	for range random.IntN(5) {
		facts.Clusters = append(facts.Clusters, root(folder()))
		facts.Links = append(facts.Links,
			topology.Link{From: root(folder()), To: named(cluster()), Reason: topology.PointsAt},
			topology.Link{From: root(folder()), To: root(folder()), Reason: topology.Bootstraps})
	}
	for range 6 {
		site := folder()
		workloads = append(workloads,
			workload{origin: plain(folder() + "/pod.yaml"), selects: pick("", pool())},
			workload{origin: deployed(root(site), site+"/apps.yaml"), selects: pick("", pool())})
	}
	return withDeployments(facts, workloads), workloads
}

func shuffled[T any](random *rand.Rand, all []T) []T {
	return list.Map(random.Perm(len(all)), func(i int) T { return all[i] })
}

func TestOrderOfFactsHasNoMeaning(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 1))
		facts, workloads := randomFacts(random)
		answer := func(facts topology.Facts) string {
			solved := topology.Solve(facts)
			return fmt.Sprint(describe(solved), list.Map(workloads, func(w workload) string { return w.tie(solved) }))
		}
		want := answer(facts)
		for range 4 {
			facts.Specs, facts.Links = shuffled(random, facts.Specs), shuffled(random, facts.Links)
			facts.Clusters, facts.Deployments = shuffled(random, facts.Clusters), shuffled(random, facts.Deployments)
			if got := answer(facts); got != want {
				t.Fatalf("seed %d:\n%s\nand in another order:\n%s", seed, want, got)
			}
		}
	}
}
