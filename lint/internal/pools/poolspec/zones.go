package poolspec

import (
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// This file finds a pool's zones where its own spec does not name them.

var zoneNumber = regexp.MustCompile(`^\d$`)

// SetZones sets the pool's zone label. Azure numbers its zones, and puts the region before the number.
func (d *Draft) SetZones(zones []model.Value, region model.Value) {
	zones = slices.Clone(zones)
	for i, zone := range zones {
		if !zoneNumber.MatchString(zone.Text) {
			continue
		}
		zones[i].Text = strings.ToLower(strings.ReplaceAll(region.Text, " ", "")) + "-" + zone.Text
		if !region.Known() || region.Empty() {
			zones[i].Type = model.Hole
		}
	}
	label := ListedLabel(zones...)
	d.DefaultLabel(ZoneKey, label)
	if len(zones) > 0 {
		d.ZoneCount = len(label.Values)
	}
}

// WithoutZones is for machines that no cloud labels. Someone may still label them by hand.
func (d *Draft) WithoutZones() {
	if !d.PartialLabels {
		d.DefaultLabel(ZoneKey, model.Label{Presumed: true})
		d.DefaultLabel(RegionKey, model.Label{Presumed: true})
	}
}

var gcpZone = regexp.MustCompile(`^[a-z]+-[a-z]+\d+-[a-z]$`)

// GKEDefaultZones is how many zones a regional cluster has if it names none.
const GKEDefaultZones = 3

// GKEClusterZones gives a pool without zones of its own those of its cluster. A zonal cluster lists only its other zones.
func (d *Draft) GKEClusterZones(location model.Value, listed *document.Node) {
	zones := Scalars(listed)
	switch {
	case location.Known() && gcpZone.MatchString(location.Text):
		d.SetZones(append(zones, location), model.Value{})
	case len(zones) == 0:
		d.ZoneCount = GKEDefaultZones
	case location.Known() && Region.MatchString(location.Text):
		d.SetZones(zones, model.Value{})
	}
}

// Region matches the name of a region of Google Cloud.
var Region = regexp.MustCompile(`^[a-z]+-[a-z]+\d+$`)
