package scripts

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// command is a command that makes a pool. Its flags are gathered into a spec, which a layout reads.
type command struct {
	program, verb string
	// flags holds the flags for each field of the spec. fieldForms says how they are written.
	flags map[string]string
	// operand is the field that the first word without a flag fills.
	operand string
	// defaultName and mode are the pool's, where no flag tells.
	defaultName, mode string
	shape             poolspec.TaintShape
	platform          func(*poolspec.Draft, model.Value, poolspec.Machine)
}

var (
	gcloudFlags = map[string]string{
		"labels": "--node-labels", "taints": "--node-taints", "types": "--machine-type -m", "zones": "--node-locations",
		"image": "--image-type",
		"count": "--num-nodes", "most": "--max-nodes", "total": "--total-max-nodes", "spot": "--spot",
		"gpu": "--accelerator", "sandbox": "--sandbox",
		"queued": "--enable-queued-provisioning", "unknown": "--flags-file",
	}
	azFlags = map[string]string{
		"types": "--node-vm-size -s", "zones": "--zones -z", "count": "--node-count -c", "most": "--max-count",
		"splitGPUs": "--gpu-instance-profile",
	}
	eksctlFlags = map[string]string{
		"labels": "--node-labels", "types": "--node-type -t --instance-types", "zones": "--node-zones",
		"image": "--node-ami-family",
		"count": "--nodes -N", "most": "--nodes-max -M", "spot": "--spot", "managed": "--managed",
		"none": "--config-file -f --without-nodegroup --fargate --enable-auto-mode",
	}
)

var commands = []command{
	{
		program: "gcloud", verb: "container clusters create", operand: "cluster", defaultName: "default-pool",
		shape: poolspec.StringTaints, platform: (*poolspec.Draft).AddGKE,
		flags: withFlags(gcloudFlags, map[string]string{
			"location": "--zone -z --region --location", "moreZones": "--additional-zones",
			"onDemand": "--enable-autoprovisioning",
		}),
	},
	{
		program: "gcloud", verb: "container node-pools create", operand: "name", shape: poolspec.StringTaints,
		platform: (*poolspec.Draft).AddGKE,
		flags:    withFlags(gcloudFlags, map[string]string{"cluster": "--cluster"}),
	},
	{
		program: "az", verb: "aks create", defaultName: "nodepool1", mode: "system", shape: poolspec.StringTaints,
		platform: (*poolspec.Draft).AddAKS,
		flags: withFlags(azFlags, map[string]string{
			"cluster": "--name -n", "name": "--nodepool-name", "labels": "--nodepool-labels",
			"taints": "--nodepool-taints", "region": "--location -l",
			"provisioning": "--node-provisioning-mode --sku",
		}),
	},
	{
		program: "az", verb: "aks nodepool add", mode: "user", shape: poolspec.StringTaints,
		platform: (*poolspec.Draft).AddAKS,
		flags: withFlags(azFlags, map[string]string{
			"cluster": "--cluster-name", "name": "--name -n --nodepool-name", "labels": "--labels",
			"taints":   "--node-taints",
			"capacity": "--priority", "image": "--os-type", "mode": "--mode",
		}),
	},
	{
		program: "aws", verb: "eks create-nodegroup", shape: poolspec.APITaints,
		platform: (*poolspec.Draft).AddManagedEKS,
		flags: map[string]string{
			"cluster": "--cluster-name", "name": "--nodegroup-name", "labels": "--labels", "apiTaints": "--taints",
			"types":   "--instance-types",
			"scaling": "--scaling-config", "capacity": "--capacity-type", "image": "--ami-type",
			"unknown": "--launch-template --cli-input-json --cli-input-yaml",
		},
	},
	{
		program: "eksctl", verb: "create cluster", operand: "cluster", platform: (*poolspec.Draft).AddManagedEKS,
		flags: withFlags(eksctlFlags, map[string]string{"cluster": "--name -n", "name": "--nodegroup-name"}),
	},
	{
		program: "eksctl", verb: "create nodegroup", operand: "name", platform: (*poolspec.Draft).AddManagedEKS,
		flags: withFlags(eksctlFlags, map[string]string{"cluster": "--cluster -c", "name": "--name -n"}),
	},
}

func withFlags(shared, own map[string]string) map[string]string {
	maps.Copy(own, shared)
	return own
}

func (c command) mayBeIn(text []byte) bool {
	isMissing := func(word string) bool { return !bytes.Contains(text, []byte(word)) }
	return !isMissing(c.program) && !slices.ContainsFunc(strings.Fields(c.verb), isMissing)
}

// releaseTracks may stand before the verb of gcloud.
var releaseTracks = []string{"alpha", "beta", "preview"}

// wrappers run the command that follows them.
var wrappers = []string{"time", "sudo", "exec", "command", "env", "retry", "run"}

// arguments returns the words after the command's verb and then the flags before or within it, if the words are
// this command.
func (c command) arguments(words []model.Value) (arguments []model.Value, verb model.Span, found bool) {
	if slices.Contains(wrappers, words[0].Text) && len(words) > 1 {
		words = words[1:]
	}
	if !strings.EqualFold(strings.Trim(path.Base(words[0].Text), "${}"), c.program) {
		return nil, verb, false
	}
	verbs := strings.Fields(c.verb)
	var flags []model.Value
	for i := 1; i < len(words); i++ {
		word, previous := words[i], words[i-1].Text
		isFlagValue := strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=")
		switch {
		case word.Is(verbs[0]) && len(verbs) == 1:
			return slices.Concat(words[i+1:], flags), words[0].Span, true
		case word.Is(verbs[0]):
			verbs = verbs[1:]
		case strings.HasPrefix(word.Text, "-") || isFlagValue:
			flags = append(flags, word)
		case word.Known() && !slices.Contains(releaseTracks, word.Text):
			return nil, verb, false
		}
	}
	return nil, verb, false
}

// creation records the pool that a command makes, if it makes one.
func (s *script) creation(words []model.Value) {
	for _, c := range commands {
		arguments, at, found := c.arguments(words)
		if !found {
			continue
		}
		spec := s.specOf(c, arguments, at)
		if spec.Get("none") != nil {
			continue
		}
		for _, word := range arguments {
			if slip := slipIn(word); slip != "" {
				spec.Put(model.Literal("unknown"), document.NewScalar(model.Hole, "", word.Span))
				remedy := model.Advice("mend the command, which fails as it is")
				s.found.Unread = append(s.found.Unread, model.NotRead(word.Span, slip, remedy))
			}
		}
		s.addPool(c, spec)
	}
}

// slipIn tells what pasting did to a word, if that hides flags. The pool would else seem to lack their labels and taints.
func slipIn(word model.Value) string {
	switch {
	case word.Text == " " && word.Span.Width == len(`\ `):
		return "a space after the backslash ends the command here"
	case strings.HasPrefix(word.Text, "–"), strings.HasPrefix(word.Text, "—"):
		return "a long dash stands in place of --"
	}
	return ""
}

// makesPoolsOnDemand knows gcloud's switch, and az's mode "Auto" and SKU "automatic".
func makesPoolsOnDemand(spec *document.Node) bool {
	return spec.Get("onDemand").Scalar().True() || strings.HasPrefix(strings.ToLower(spec.Str("provisioning")), "auto")
}

func (s *script) addPool(c command, spec *document.Node) {
	r := &poolspec.Reading{
		Document: document.Document{Root: spec}, Format: &poolspec.Format{Name: "script", Consumer: c.program},
		Found: &s.found,
		Declaration: &poolspec.Declaration{
			Source: s.file, Cluster: s.file, ForTests: true, Scripted: true,
			MorePools: model.OpenBecause("a script made its pools, and others may have been made since"),
			OnDemand:  makesPoolsOnDemand(spec),
		},
	}
	if cluster := spec.Get("cluster").Scalar(); cluster.Known() && !cluster.Empty() {
		r.Declaration.Cluster = cluster.Text
	}
	name := spec.Get("name").Scalar()
	if !name.Set() && c.defaultName != "" {
		name = model.Literal(c.defaultName)
	}
	d := r.NewPool(name.Or(model.Literal("unnamed")))
	d.Span = spec.Span
	d.Doubts = []model.Doubt{{
		Kind: model.DoubtScripted, Span: d.Span, Allows: model.Warning,
		Why:    "a script made pool " + d.Name + ", and it may have changed since",
		Remedy: model.RemedySnapshot,
	}}
	if unknown := spec.Get("unknown"); unknown != nil {
		d.UnknownNodes(unknown.Value)
	}
	l := poolspec.Layout{
		Labels: paths{"labels"}, Taints: paths{"taints", "apiTaints"}, Shape: c.shape, Platform: c.platform,
		Machine: poolspec.MachineLayout{
			Types: paths{"types"}, Zones: paths{"zones"}, Region: paths{"region"}, Image: paths{"image"},
			Spot: paths{"spot", "capacity"}, GPU: paths{"gpu"}, Sandbox: paths{"sandbox.type"}, Queued: paths{"queued"},
			Mode: paths{"mode"},
		},
		Size: poolspec.SizeLayout{
			Most: paths{"most", "scaling.maxSize"}, Total: paths{"total"}, First: paths{"count"},
			SharedGPUs: paths{"splitGPUs"}, PerZone: c.program == "gcloud",
		},
	}
	if managed := spec.Get("managed").Scalar(); managed.Set() && !managed.True() {
		l.Platform = func(d *poolspec.Draft, _ model.Value, m poolspec.Machine) { d.AddEKS(m) }
	}
	namesZones := spec.Get("zones") != nil || spec.Get("moreZones") != nil
	if location := spec.Get("location").Scalar(); location.Type == model.String && !namesZones {
		d.GKEClusterZones(location, nil)
	}
	l.Fill(d, spec, name)
	if c.program == "eksctl" {
		d.NameLabel(platform.EksctlGroupKey, name)
	}
	if c.mode != "" {
		r.DefaultAKSMode(c.mode)
	}
	d.Size.Resizable = d.Size.MaxNodes > 0
	for i := range d.Gaps {
		d.Gaps[i].Why, d.Gaps[i].Remedy = "the script does not spell it out", model.RemedySnapshot
	}
	r.Finish()
}

type paths = poolspec.Paths
