package karpenter

import (
	"slices"
	"strconv"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/machines"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// This file tells which machine types a Karpenter pool may start, and what follows from that.

// catalogue is how a provider offers a cloud's types.
type catalogue struct {
	cloud machines.Cloud
	// prefix starts the keys that describe a type.
	prefix   string
	reserver machines.Reserver
}

var catalogues = map[string]catalogue{
	poolspec.AWSProvider: {
		cloud: machines.AWS, prefix: poolspec.AWSProvider + "/instance-", reserver: machines.Karpenter,
	},
	autoModeProvider: {
		cloud: machines.AWS, prefix: autoModeProvider + "/instance-", reserver: machines.UnknownReserver,
	},
	azureProvider: {cloud: machines.Azure, prefix: azureProvider + "/sku-", reserver: machines.AKS},
}

// typeChoice is the types that are left of a catalogue.
type typeChoice struct {
	*poolspec.Draft
	catalogue
	types []*machines.Type
	// named is the requirement that lists the types or else their families, and namedKey its key. It may be absent.
	named    model.Label
	namedKey string
	// allKnown is set when the table has all that named lists.
	allKnown bool
}

// chooseTypes must see the labels that the spec states, and no others.
func chooseTypes(d *poolspec.Draft, provider string) {
	if d.PartialLabels {
		return
	}
	c := typeChoice{Draft: d, catalogue: catalogues[provider]}
	c.boundNodes()
	c.start()
	c.narrow(poolspec.ArchKey, func(t *machines.Type) string { return t.Arch })
	for _, property := range machines.Properties(c.cloud) {
		c.narrow(c.prefix+property.Name, property.Of)
	}
	c.applyLimits()
	c.noteWrongKey()
	if d.Reading.Template {
		d.Size.Conflict = nil // the requirements may stand in different branches
	}
	setup := poolspec.SetupOf(d.Pool)
	setup.LabelPrefix = c.prefix
	if d.Size.Tuned.IsZero() {
		setup.Reserver = c.reserver
	}
	d.Size.Machines = list.Map(c.types, func(t *machines.Type) *model.Machine { return t.Machine(setup) })
	if c.allKnown && len(c.types) > 0 {
		d.Size.Listed = len(d.Size.Types) > 0 || c.noSizeToGain()
		c.settleLabels()
	}
}

// boundNodes reads the most CPUs and memory that the requirements allow one node.
func (c *typeChoice) boundNodes() {
	for _, each := range []struct{ resource, unit string }{{"cpu", ""}, {"memory", "Mi"}} {
		label := c.Labels[c.prefix+each.resource]
		most, bounded := upperBound(label)
		written := model.Value{Text: strconv.Itoa(most) + each.unit, Type: model.String, Span: label.Span}
		if need, valid := needOf(each.resource, written); valid && bounded && c.prefix != "" {
			lowerCeiling(c.Draft, need)
			c.Size.Span = label.Span
		}
	}
}

func lowerCeiling(d *poolspec.Draft, need model.Need) {
	at := slices.IndexFunc(d.Size.Ceiling, func(other model.Need) bool { return other.Resource == need.Resource })
	switch {
	case at < 0:
		d.Size.Ceiling = append(d.Size.Ceiling, need)
	case need.Amount < d.Size.Ceiling[at].Amount:
		d.Size.Ceiling[at] = need
	}
}

// upperBound returns the largest number that a label may be.
func upperBound(label model.Label) (most int, bounded bool) {
	for _, value := range label.Values {
		number, err := strconv.Atoi(value)
		if err != nil {
			return 0, false
		}
		most = max(most, number)
	}
	for _, limit := range label.Limits {
		if !limit.Operator.Is("Lt") || len(limit.Values) != 1 {
			continue
		}
		number, err := strconv.Atoi(limit.Values[0].Text)
		isTighter := most == 0 || number <= most
		if err == nil && isTighter {
			most = number - 1
		}
	}
	return most, most > 0
}

// start takes the types or families that the pool names, or else all of AWS.
func (c *typeChoice) start() {
	for _, key := range []string{poolspec.InstanceTypeKey, c.prefix + "name"} {
		namesTypes := key == poolspec.InstanceTypeKey || c.cloud == machines.Azure
		if label := c.Labels[key]; label.State == model.LabelListed && namesTypes {
			c.named, c.namedKey, c.allKnown, c.Size.Span = label, key, true, label.Span
			for _, name := range label.Values {
				c.MachineTypes(model.Value{Text: name, Type: model.String, Span: label.Span})
				if t := machines.Lookup(name); t != nil && t.Name == name && c.offers(t) {
					c.types = append(c.types, t)
				} else {
					c.allKnown = false
				}
			}
			c.noteConflict(key, nil)
			return
		}
	}
	if c.cloud != machines.AWS {
		return // the table does not tell Azure's labels well enough to choose by them
	}
	c.types = machines.Of(machines.AWS)
	if label := c.Labels[c.prefix+"family"]; label.State == model.LabelListed {
		c.types = list.Filter(c.types, func(t *machines.Type) bool { return slices.Contains(label.Values, t.Family()) })
		c.named, c.namedKey, c.Size.Span = label, c.prefix+"family", label.Span
		c.allKnown = len(distinct(c.types, (*machines.Type).Family)) == len(label.Values)
		c.noteConflict(c.namedKey, nil)
	}
	c.narrow(poolspec.InstanceTypeKey, func(t *machines.Type) string { return t.Name })
}

func (c catalogue) offers(t *machines.Type) bool { return c.cloud == "" || t.Cloud == c.cloud }

// narrow drops the types that the requirements on one key rule out.
func (c *typeChoice) narrow(key string, valueOf func(*machines.Type) string) {
	label, required := c.Labels[key]
	if !required || label.State == model.LabelUnknown {
		return
	}
	values, allowed := label.Values, map[string]bool{"": label.Optional || label.State == model.LabelAbsent}
	if label.State == model.LabelOpen {
		values = platform.Allowed(key, distinct(c.types, valueOf), label.Limits)
	}
	for _, value := range values {
		allowed[value] = true
	}
	before := c.types
	c.types = list.Filter(before, func(t *machines.Type) bool { return allowed[valueOf(t)] })
	if len(c.types) == 0 {
		c.noteConflict(key, distinct(before, valueOf))
	}
}

// noteConflict records the first requirement that leaves no type, unless a type that the table lacks may meet it.
func (c *typeChoice) noteConflict(key string, offered []string) {
	label := c.Labels[key]
	contradicts := label.State == model.LabelListed && len(label.Values) == 0
	switch {
	case c.Size.Conflict != nil:
	case contradicts:
		c.Size.Conflict = &model.Conflict{Key: key, Span: label.Span}
	case len(c.types) == 0 && c.allKnown:
		c.Size.Conflict = &model.Conflict{
			Key: key, Span: label.Span, Named: c.named.Values, NamedAt: c.named.Span, Offered: offered,
		}
	}
}

// applyLimits drops the types of which one node alone is over the pool's limits.
func (c *typeChoice) applyLimits() {
	for _, limit := range c.Size.Limits {
		before := c.types
		c.types = list.Filter(before, func(t *machines.Type) bool {
			return leastCapacity(t, limit.Resource) <= limit.Amount
		})
		mayHaveOthers := !c.allKnown && c.namedKey != ""
		if len(c.types) > 0 || len(before) == 0 || limit.Amount == 0 || mayHaveOthers {
			continue
		}
		smallest := slices.MinFunc(before, func(a, b *machines.Type) int {
			return int((leastCapacity(a, limit.Resource) - leastCapacity(b, limit.Resource)) / model.Whole)
		})
		c.Size.Conflict = &model.Conflict{
			Key: limit.Resource, Span: limit.Written.Span, Limit: limit.Written.Text, Named: []string{smallest.Name},
			NamedAt: c.named.Span,
		}
	}
}

// leastCapacity is the least that Karpenter counts against a limit for one node. It counts what the kernel leaves of the memory.
func leastCapacity(t *machines.Type, resource string) model.Amount {
	switch {
	case resource == "cpu" && t.Cloud == machines.Azure && strings.Contains(t.Name, "-"):
		return model.Whole // a constrained size has fewer than the table says
	case resource == "cpu":
		return model.Amount(t.CPUs) * model.Whole
	case resource == "memory":
		return model.Amount(t.MemoryMiB) << 20 * model.Whole / 10 * 9
	case resource == t.GPUVendor+".com/gpu":
		return model.Amount(t.GPUs) * model.Whole
	}
	return 0
}

// noSizeToGain reports whether the pool would stay as large if its families gained larger sizes.
func (c *typeChoice) noSizeToGain() bool {
	sizes := c.Labels[c.prefix+"size"]
	for _, family := range c.named.Values {
		all := list.Filter(machines.Of(c.cloud), func(t *machines.Type) bool { return t.Family() == family })
		largest := slices.MaxFunc(all, func(a, b *machines.Type) int { return a.CPUs - b.CPUs })
		nominal := largest.Machine(machines.Setup{}).Nominal
		capped := slices.ContainsFunc(c.Size.Ceiling, func(most model.Need) bool {
			return most.Amount <= nominal[most.Resource]
		})
		mayGain := func(size string) bool {
			return !slices.ContainsFunc(all, func(t *machines.Type) bool { return t.Size() == size }) &&
				!isSmaller(size, largest.CPUs)
		}
		allowsNewSize := sizes.State != model.LabelListed || slices.ContainsFunc(sizes.Values, mayGain)
		if !capped && allowsNewSize {
			return false
		}
	}
	return true
}

// isSmaller reports whether a size of AWS, which has four CPUs for each xlarge, is below so many.
func isSmaller(size string, cpus int) bool {
	times, err := strconv.Atoi(strings.TrimSuffix(size, "xlarge"))
	if err != nil {
		return !strings.HasPrefix(size, "metal")
	}
	return times < cpus/4
}

// settleLabels adds the labels that follow from the types. Where a family may gain sizes, only those that all its sizes share.
func (c *typeChoice) settleLabels() {
	settle := func(key string, valueOf func(*machines.Type) string) {
		label := model.Label{Values: distinct(c.types, valueOf), Span: c.named.Span}
		if len(label.Values) > 0 {
			label.State = model.LabelListed
			label.Optional = slices.ContainsFunc(c.types, func(t *machines.Type) bool { return valueOf(t) == "" })
		}
		c.DefaultLabel(key, label)
	}
	if arch := c.Labels[poolspec.ArchKey]; len(arch.Values) > 1 {
		delete(c.Labels, poolspec.ArchKey)
	}
	settle(poolspec.ArchKey, func(t *machines.Type) string { return t.Arch })
	for _, property := range machines.Properties(c.cloud) {
		if property.OfFamily || c.Size.Listed {
			settle(c.prefix+property.Name, property.Of)
		}
	}
	if c.Size.Listed {
		settle(poolspec.InstanceTypeKey, func(t *machines.Type) string { return t.Name })
	}
}

// distinct returns the values that the types have, each once.
func distinct(types []*machines.Type, valueOf func(*machines.Type) string) (values []string) {
	seen := map[string]bool{"": true}
	for _, t := range types {
		if value := valueOf(t); !seen[value] {
			seen[value], values = true, append(values, value)
		}
	}
	return values
}
