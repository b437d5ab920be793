package model

import "slices"

// Object identifies a Kubernetes object, or a like thing in another format.
type Object struct {
	Kind      string
	Name      string
	Namespace string
	// Part is the path to a pod's fields within a custom resource or some values.
	Part string
	// Span is where the name is written.
	Span Span
}

// ID returns "Kind/name".
func (o Object) ID() string {
	if o.Kind == "" {
		return o.Name
	}
	return o.Kind + "/" + o.Name
}

// Title names the object in a sentence: "Deployment ml/trainer".
func (o Object) Title() string {
	name := o.Name
	if name == "" && o.Part == "" && o.Kind != "" {
		return "an unnamed " + o.Kind
	}
	if o.Namespace != "" {
		name = o.Namespace + "/" + name
	}
	if o.Part != "" {
		name += " (" + o.Part + ")"
	}
	if o.Kind == "" {
		return name
	}
	return o.Kind + " " + name
}

// Toleration is one entry of a pod's tolerations.
type Toleration struct {
	Key, Operator, Value, Effect, Seconds Value
	// Span is where the entry starts.
	Span Span
	// Partial is set when a template or a patch may add fields to the entry.
	Partial bool
	// Conditional is set when a template may leave the entry out.
	Conditional bool
}

// Known reports whether the files tell every field.
func (t Toleration) Known() bool {
	return !t.Partial && t.Key.Known() && t.Operator.Known() && t.Value.Known() && t.Effect.Known() && t.Seconds.Known()
}

// Anchor returns the place that stands for the whole entry: its key, or else its start.
func (t Toleration) Anchor() Span {
	if t.Key.Set() {
		return t.Key.Span
	}
	return t.Span
}

// String returns the toleration in the notation of a taint, with * for what it leaves open.
func (t Toleration) String() string {
	text := t.Key.Text
	switch t.Operator.Text {
	case "Exists":
		if text == "" {
			text = "*"
		} else {
			text += "=*"
		}
	case "Gt":
		text += ">" + t.Value.Text
	case "Lt":
		text += "<" + t.Value.Text
	default:
		if t.Value.Text != "" {
			text += "=" + t.Value.Text
		}
	}
	if t.Effect.Text != "" {
		text += ":" + t.Effect.Text
	}
	return text
}

// Requirement is one condition on a node: a nodeSelector entry (as In) or a match expression.
type Requirement struct {
	Key, Operator Value
	Values        []Value
	Span          Span
}

// Term is a node selector term: all of its requirements must hold.
type Term struct {
	Expressions []Requirement
	Fields      []Requirement
	// Weight is set on a preferred term.
	Weight Value
	Span   Span
	// Partial is set when the term holds more than could be read.
	Partial bool
}

// Scheduling holds the fields that decide where a pod may run.
type Scheduling struct {
	Tolerations  []Toleration
	NodeSelector []Requirement
	// Required holds the terms of required node affinity, one of which must hold.
	Required []Term
	// RequiredAt is where required node affinity is written, if it is.
	RequiredAt Span
	Preferred  []Term
	// PartialSelector is set when a hole may hide more selector entries or affinity.
	PartialSelector bool
	Oddities        []Oddity
}

// Workload is anything that makes pods.
type Workload struct {
	Object
	Scheduling
	Labels       map[string]string
	PodLabels    map[string]string
	Annotations  map[string]string
	NodeName     Value
	RuntimeClass Value
	HostNetwork  Value
	// Requests holds Needs as quantities, by the resources' names. Workloads share it, so it must not be changed.
	Requests map[string]string
	// Needs holds the pod's effective request, in the order of the resources' names. A RuntimeClass's overhead is not in it.
	Needs []Need
	// Containers holds what Needs is the total of.
	Containers    []Container
	BadQuantities []BadQuantity
	// Resized is where a vertical autoscaler or a mutating policy is told to rewrite its requests, if one is.
	Resized Span
	// PartialRequests is set when a hole may hide more.
	PartialRequests bool
	// Replicas is the number of pods that it keeps, or an autoscaler's minimum. It is unset where nothing states one.
	Replicas Value
	// Strategy is nil unless a Deployment states one, and Spacing unless its pods' place depends on other pods.
	Strategy *Strategy
	Spacing  *Spacing
	// Claims are its uses of PersistentVolumeClaims, and Volumes those of them that are proven to be tied to some nodes.
	Claims  []Claim
	Volumes []Volume
	// Added holds what admission adds to its pods, in order. Placement counts it, and the rules on spelling and style
	// see only what the workload itself states.
	Added []Addition
	// PerNode is set on DaemonSets, their pods and static pods.
	PerNode bool
	// Controlled is set on a Pod that is bound to a node, and that a controller would replace.
	Controlled bool
	// Waiting is set on a Pod from a cluster that is bound to no node yet.
	Waiting bool
	// UnknownKind is set when the pod's fields were found by their shape alone.
	UnknownKind bool
	// Operated is set when the operator of such a kind is known to take the fields as they are.
	Operated bool
	// PartialPodLabels is set when PodLabels hold a hole, or may be more.
	PartialPodLabels bool
	// InValues is set when they are among the values of a chart that was not rendered, and may not be taken as they are.
	InValues bool
	// Doubts say what may still change where its pods run. They limit findings on its placement, and none on its validity.
	Doubts []Doubt
	// Overridden holds tolerations that were written and then lost to a duplicate key.
	Overridden []Toleration
	// Strict is set when what deploys it refuses a duplicate key.
	Strict bool
	Losses []Loss
	// Entries are the files through which it is deployed, such as an overlay's kustomization.
	Entries []string
	// Via holds the overlays, releases, patches and values files that made it what it is.
	Via []Related
	// Maker is nil unless a chart or a remote source makes it.
	Maker *Maker
	// Destination names where its deployer sends it. It tells apart overlays that meet the same cluster.
	Destination string
	// Tie says which clusters it meets.
	Tie Tie
	// RunsOn names the pools that its pods were seen on. It is nil for what only files show.
	RunsOn []string
	// Resident is nil unless it was read from a snapshot.
	Resident *Residence
}

// Residence is what a snapshot tells of a running workload, beside its pod.
type Residence struct {
	// Deployer is the release or the GitOps object whose marks it bears, if any.
	Deployer Object
	// Added is what admission gave its pods. That is not known if NoTemplate is set.
	Added      Addition
	NoTemplate bool
	Seen       Sighting
}

// MayBeRewritten reports whether an operator or a chart makes the pod from these fields, in a way that is not known.
func (w *Workload) MayBeRewritten() bool { return w.UnknownKind && !w.Operated }

// IsDaemonSet also holds for a custom resource of which its operator makes one.
func (w *Workload) IsDaemonSet() bool {
	if w.Operated {
		return w.PerNode
	}
	return w.Kind == "DaemonSet"
}

// MarkFragment records that it is not deployed as it stands.
func (w *Workload) MarkFragment() {
	if !w.IsFragment() {
		doubt := Doubt{Kind: DoubtFragment, Span: w.Span, Why: "it is a patch or a template", Allows: Off}
		w.Doubts = append(slices.Clip(w.Doubts), doubt)
	}
}

// IsFragment reports whether MarkFragment was called.
func (w *Workload) IsFragment() bool { return slices.ContainsFunc(w.Doubts, Doubt.MarksFragment) }

// RuntimeClass adds a selector, tolerations and an overhead to the pods that name it.
type RuntimeClass struct {
	Object
	Scheduling
	Overhead []Need
}
