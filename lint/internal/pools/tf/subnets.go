package tf

import (
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/model"
)

var subnetTypes = []string{"aws_subnet", "data.aws_subnet"}

// subnetZones returns the zones of a list of subnet ids, or nothing unless the root tells each.
func subnetZones(r *poolspec.Reading, ids *document.Node) []model.Value {
	var zones []model.Value
	for _, id := range ids.List() {
		zone := subnetZone(r, id.Value)
		if !zone.Known() || zone.Empty() {
			return nil
		}
		zone.Span = id.Span // the choice of subnet is what to edit
		zones = append(zones, zone)
	}
	return zones
}

func subnetZone(r *poolspec.Reading, id model.Value) model.Value {
	for _, subnetType := range subnetTypes {
		for _, subnet := range r.TerraformRoot.OfType(subnetType) {
			if subnet.HasID(id) && subnet.Uncertain.Known() {
				return subnet.Body.Get("availability_zone").Scalar().Or(filteredZone(subnet.Body))
			}
		}
	}
	return model.Value{}
}

// filteredZone returns the one zone in which a data source looks for its subnet.
func filteredZone(subnet *document.Node) model.Value {
	for _, filter := range poolspec.BlocksOf(subnet.Get("filter")) {
		name, values := filter.Str("name"), poolspec.Scalars(filter.Get("values"))
		byZone := name == "availability-zone" || name == "availabilityZone"
		if byZone && len(values) == 1 && !strings.ContainsAny(values[0].Text, "*?") {
			return values[0]
		}
	}
	return model.Value{}
}
