package model

import (
	"fmt"
	"slices"
	"strings"
)

// DoubtKind names what the files leave open.
type DoubtKind string

// The kinds that something treats in a way of their own. Whatever raises a doubt may name another.
const (
	// DoubtOpenCluster says that a pool may exist that is in no file. The finding's own words say so.
	DoubtOpenCluster DoubtKind = "open-cluster"
	// DoubtIntended says that what was found may well be on purpose.
	DoubtIntended DoubtKind = "intended"
	// DoubtWhichCluster says that a finding holds in only some of the clusters that a workload may run in.
	// Its Why is a clause that ends the finding's message.
	DoubtWhichCluster DoubtKind = "which-cluster"
	// DoubtNoEvidence says that a finding rests on an absence, or on pools that the workload may never meet.
	// Its Why and Remedy end the finding's help.
	DoubtNoEvidence DoubtKind = "no-evidence"
	// DoubtScripted says that a pool is known only from the command that once made it.
	DoubtScripted DoubtKind = "scripted-pool"
	// DoubtUnknownKind says that an operator or a chart makes the pod from the fields that were read.
	DoubtUnknownKind DoubtKind = "unknown-kind"
	// DoubtFragment marks a patch, or a template whose selector is under a condition.
	// It is checked for validity and never placed.
	DoubtFragment DoubtKind = "fragment"
)

// Doubt is something that the files do not tell, and that limits what may be claimed.
type Doubt struct {
	Kind DoubtKind
	// Span is where it arises, if anywhere.
	Span   Span
	Why    string
	Remedy Remedy
	// Allows is the highest severity of a finding that rests on it. Off allows none.
	Allows Severity
}

// OpenBecause returns the doubt that a cluster may have more pools, or none if there is no reason.
func OpenBecause(why string) Doubt {
	if why == "" {
		return Doubt{}
	}
	return Doubt{Kind: DoubtOpenCluster, Why: why, Remedy: RemedyMorePools, Allows: Note}
}

// Exists reports whether it is other than the zero Doubt, which stands for none.
func (d Doubt) Exists() bool { return d != Doubt{} }

// MarksFragment reports whether it is the doubt that Workload.MarkFragment adds.
func (d Doubt) MarksFragment() bool { return d.Kind == DoubtFragment }

// Ceiling returns the highest severity that all of the doubts allow.
func Ceiling(doubts []Doubt) Severity {
	ceiling := Error
	for _, doubt := range doubts {
		ceiling = min(ceiling, doubt.Allows)
	}
	return ceiling
}

// Mildest returns the doubts of the surest of several grounds, of which a finding needs only one.
func Mildest(grounds [][]Doubt) (mildest []Doubt) {
	for i, doubts := range grounds {
		if i == 0 || Ceiling(doubts) > Ceiling(mildest) {
			mildest = doubts
		}
	}
	return mildest
}

// Cap adds doubts to the finding, and lowers its severity to what all of its doubts allow. Nothing else lowers one.
// A finding that falls to a note loses its fix, and one that falls to Off is not to be reported.
// Call it again after setting another severity: no caveat is given twice.
func (f *Finding) Cap(doubts ...Doubt) {
	var all []Doubt
	for _, doubt := range slices.Concat(f.Doubts, doubts) {
		if !slices.ContainsFunc(all, doubt.sameAs) {
			all = append(all, doubt)
		}
	}
	f.Doubts = all
	ceiling := Ceiling(all)
	if f.Severity <= ceiling {
		return
	}
	f.addCaveat()
	f.Severity = ceiling
	if ceiling <= Note {
		f.Fix = Fix{}
	}
}

// sameAs leaves out the position, since every node of a cluster may raise the same doubt.
func (d Doubt) sameAs(other Doubt) bool {
	return d.Kind == other.Kind && d.Why == other.Why && d.Allows == other.Allows
}

// addCaveat words the first of the strictest doubts. Only an error claims proof, so only an error is called unproven.
func (f *Finding) addCaveat() {
	strictest := Doubt{Allows: f.Severity}
	for _, doubt := range f.Doubts {
		if doubt.Allows < strictest.Allows && doubt.Kind != DoubtIntended {
			strictest = doubt
		}
	}
	switch {
	case strictest.Why == "" || strictest.Kind == DoubtOpenCluster || slices.ContainsFunc(f.caveats, strictest.sameAs):
		return
	case strictest.Kind == DoubtWhichCluster:
		f.Message += ", " + strictest.Why
	case strictest.Kind == DoubtNoEvidence:
		caveat := fmt.Sprintf("(only a %s: %s; %s)", strictest.Allows, strictest.Why, strictest.Remedy)
		f.Help = strings.TrimSpace(f.Help + " " + caveat)
	case f.Severity != Error:
		return
	case f.Help == "":
		f.Help = "not proven: " + strictest.Why
	default:
		f.Help += " (not proven: " + strictest.Why + ")"
	}
	f.caveats = append(slices.Clip(f.caveats), strictest)
}
