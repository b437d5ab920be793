package snapshot

import (
	"errors"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/internal/requests"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// Contents is what a snapshot says, with positions.
type Contents struct {
	// Declaration is nil if the file cannot be read.
	Declaration *poolspec.Declaration
	// Objects bear on pods, and are read as those of any file are.
	Objects []document.Document
	Unread  []model.Unread
}

// Read reads a snapshot. seen says whether it is from a file, or was taken for this run.
func Read(doc document.Document, seen model.Sighting) (c Contents) {
	name := doc.Root.At("metadata.name").Scalar().Or(doc.Root.Get("kind").Scalar())
	file, err := decode(doc)
	if err != nil {
		c.Unread = []model.Unread{model.Broken(name.Span, err.Error(), Remedy(err))}
	}
	if file == nil {
		return c
	}
	c.Declaration = &poolspec.Declaration{
		Cluster: name.Text, Source: doc.File(), Whole: true, Snapshot: &poolspec.Snapshot{},
		Destination: model.Destination{Kind: model.ObservedDestination, Name: name.Text},
	}
	for _, each := range doc.Root.Get("objects").List() {
		c.Objects = append(c.Objects, document.New(each)...)
	}
	for _, each := range pools.Read(c.Objects).Declarations {
		c.Declaration.Pools = append(c.Declaration.Pools, each.Pools...)
	}
	c.Objects = list.Without(c.Objects, pools.Concerns)
	c.Declaration.Pools = append(list.Map(doc.Root.Get("pools").List(), readPool), c.Declaration.Pools...)
	for _, each := range c.Declaration.Pools {
		each.Seen, each.Cluster = seen, name.Text
	}
	c.readBounds(doc.Root.Get("scalingGroups").List())
	c.readUnlisted(doc.Root.Get("unlisted").List())
	for i, each := range doc.Root.Get("deployers").List() {
		object := file.Deployers[i].object()
		object.Span = each.Get("path").Scalar().Span
		c.Declaration.Snapshot.Deployers = append(c.Declaration.Snapshot.Deployers,
			poolspec.Deployer{Object: object, Path: file.Deployers[i].Path})
	}
	for i, each := range doc.Root.Get("residents").List() {
		w := readResident(file.Residents[i], each)
		w.Resident.Seen, c.Declaration.Snapshot.Residents = seen, append(c.Declaration.Snapshot.Residents, w)
	}
	for _, namespace := range file.FargateNamespaces {
		c.Declaration.Fargate = append(c.Declaration.Fargate, model.FargateSelector{Namespace: namespace})
	}
	if file.MakesPools {
		c.Declaration.SetOnDemand("GKE makes pools for pods that fit none")
	}
	if err != nil {
		c.Declaration.MorePools = model.OpenBecause("its snapshot was edited or cut short")
	}
	return c
}

// Remedy says what to do about a file that cannot be taken.
func Remedy(err error) model.Remedy {
	if errors.Is(err, ErrNewer) {
		return model.Advice("upgrade taintlint")
	}
	return model.Advice("restore the file with git, or remove it and run taintlint snapshot")
}

func readPool(written *document.Node) *model.Pool {
	name := written.Get("name").Scalar()
	d := poolspec.Draft{Pool: &model.Pool{
		Object: model.Object{Kind: "node group", Name: name.Text, Span: name.Span},
		Format: "snapshot", Type: model.NodeGroup, Labels: map[string]model.Label{},
	}}
	if written.Get("node").Scalar().True() {
		d.Kind, d.Type = "Node", model.LiveNode
	}
	for _, field := range written.Get("labels").Entries() {
		all := poolspec.Scalars(field.Value)
		present := list.Without(all, func(value model.Value) bool { return value.Is(noValue) })
		label := poolspec.ListedLabel(present...)
		if slices.Contains(label.Values, anyValue) {
			label = poolspec.MatchingLabel(label.Span, platform.AnyValue)
		}
		label.Optional = len(present) < len(all)
		d.Labels[field.Key.Text] = label
	}
	pools.MarkGroupLabels(d.Pool)
	d.InferPlatform()
	for _, each := range written.Get("taints").List() {
		d.Taints = append(d.Taints, poolspec.ParseTaint(each.Value))
	}
	for _, each := range written.Get("machines").List() {
		amounts := model.Resources{}
		for _, field := range each.Get("allocatable").Entries() {
			amounts[field.Key.Text], _ = requests.Parse(field.Value.Scalar())
		}
		d.Size.Machines = append(d.Size.Machines, pools.Allocatable(each.Str("type"), amounts))
		d.Size.Listed, d.Size.Span = true, written.Get("machines").Span
	}
	return d.Pool
}

// readBounds adds up the autoscaler's groups of each pool, and notes those that were never seen with a node.
func (c *Contents) readBounds(groups []*document.Node) {
	byName := map[string][]*model.Pool{}
	for _, each := range c.Declaration.Pools {
		byName[each.Name] = append(byName[each.Name], each)
	}
	for _, group := range groups {
		name, most := group.Str("pool"), group.Get("maxNodes").Scalar()
		count, _ := most.Int()
		if name != "" && count > 0 && byName[name] == nil {
			c.Declaration.Snapshot.AtZero = append(c.Declaration.Snapshot.AtZero, name)
		}
		for _, each := range byName[name] {
			each.Size.MaxNodes, each.Size.MaxNodesAt = each.Size.MaxNodes+int(count), most.Span
		}
	}
}

// readUnlisted gives each resource that was not seen its doubt.
func (c *Contents) readUnlisted(names []*document.Node) {
	remedy := model.Advice("take the snapshot from the cluster, with a login that has the manual's ClusterRole")
	for _, name := range names {
		why := "the snapshot was taken without " + name.Text
		is := func(r Resource) bool { return r.String() == name.Text }
		switch {
		case is(autoscalerStatus):
			why += ", so the autoscaler's groups are not known"
			if slices.ContainsFunc(c.Declaration.Pools, func(p *model.Pool) bool { return p.Type == model.NodeGroup }) {
				c.Declaration.MorePools = model.OpenBecause(why)
			}
		case slices.ContainsFunc(poolResources, is):
			c.Declaration.MorePools = model.OpenBecause(why)
		case is(pods), is(namespaces):
			why += ", so what admission adds to a pod is not known"
			for _, each := range c.Declaration.Pools {
				each.Doubts = append(each.Doubts, model.Doubt{
					Kind: "unlisted", Span: name.Span, Why: why, Remedy: remedy, Allows: model.Warning,
				})
			}
		}
		c.Unread = append(c.Unread, model.NotRead(name.Span, why, remedy))
	}
}

func readResident(r resident, written *document.Node) *model.Workload {
	object := r.object()
	object.Span = written.Get("name").Scalar().Span
	w := workloads.ReadResident(object, written)
	added := workloads.ReadResident(object, written.Get("added"))
	w.PerNode, w.RunsOn, w.PodLabels = r.PerNode, r.Pools, r.Labels
	w.Resident = &model.Residence{
		Deployer: r.Deployer.object(), NoTemplate: r.NoTemplate,
		Added: model.Addition{
			By: model.Object{Name: "its cluster's admission", Span: object.Span}, Late: true,
			Tolerations: added.Tolerations, NodeSelector: added.NodeSelector, Required: added.Required,
			Help: "change the webhook that adds this, and run taintlint snapshot",
		},
	}
	return w
}

// FileName returns the name of a cluster's snapshot in the root. A context's name may hold any character.
func FileName(cluster string) string {
	safe := strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>| `, r) {
			return '-'
		}
		return r
	}, cluster)
	return Folder + "/" + safe + ".yaml"
}
