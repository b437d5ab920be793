package placement

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
)

// PortClash is a port that a DaemonSet needs on nodes where another has it.
type PortClash struct {
	Port, OthersPort model.HostPort
	Other            *model.Workload
	// Pool is one on which they meet.
	Pool *model.Pool
}

type portClaim struct {
	workload *model.Workload
	port     model.HostPort
}

// claimsKept bounds the work for one port of one pool.
// More DaemonSets hold it at peace only on different addresses or nodes.
const claimsKept = 16

// PortClashes returns the first clash of each DaemonSet with one before it. All must be deployed together.
func (t *Table) PortClashes(daemonSets []*model.Workload, cluster *model.Cluster) map[*model.Workload]PortClash {
	type portKey struct {
		number   int
		protocol string
	}
	var keys []portKey
	claims := map[portKey][]portClaim{}
	for _, w := range daemonSets {
		for i := 0; w.Spacing != nil && i < len(w.Spacing.HostPorts); i++ {
			port := w.Spacing.HostPorts[i]
			if !port.Protocol.Known() {
				continue
			}
			key := portKey{count(port.Port), cmp.Or(port.Protocol.Text, "TCP")}
			if claims[key] == nil {
				keys = append(keys, key)
			}
			claims[key] = append(claims[key], portClaim{w, port})
		}
	}
	clashes := map[*model.Workload]PortClash{}
	for _, key := range keys {
		if len(claims[key]) > 1 {
			t.findClashes(claims[key], cluster, clashes)
		}
	}
	return clashes
}

// findClashes compares the claims to one port, each only with those on the pools where it lands.
func (t *Table) findClashes(claims []portClaim, cluster *model.Cluster, clashes map[*model.Workload]PortClash) {
	holders := map[int][]portClaim{}
	for _, claim := range claims {
		if _, found := clashes[claim.workload]; found {
			continue
		}
		for position := range t.Verdicts(claim.workload, cluster).Where(Result.Lands) {
			pool, held := cluster.Pools[position], holders[position]
			at := slices.IndexFunc(held, func(other portClaim) bool { return claim.clashesWith(other, pool) })
			if at >= 0 {
				clashes[claim.workload] = PortClash{
					Port: claim.port, OthersPort: held[at].port, Other: held[at].workload, Pool: pool,
				}
				break
			}
			if len(held) < claimsKept {
				holders[position] = append(held, claim)
			}
		}
	}
}

func (c portClaim) clashesWith(other portClaim, pool *model.Pool) bool {
	a, b := c.workload, other.workload
	mayShareNamespace := a.Namespace == b.Namespace || a.Namespace == "" || b.Namespace == ""
	if a.Name == b.Name && mayShareNamespace {
		return false // two versions of one object
	}
	everyAddress := func(ip model.Value) bool { return ip.Empty() || ip.Is("0.0.0.0") }
	ours, theirs := c.port.IP, other.port.IP
	sameAddress := ours.Known() && theirs.Is(ours.Text)
	overlap := everyAddress(ours) || everyAddress(theirs) || sameAddress
	return overlap && selectOneNode(a, b, pool).Lands()
}

// selectOneNode tells whether one node of a pool meets both selectors.
// The nodes of a pool may differ, as in their arch.
func selectOneNode(a, b *model.Workload, pool *model.Pool) Verdict {
	both := model.Workload{PerNode: true}
	both.NodeSelector = slices.Concat(a.NodeSelector, b.NodeSelector)
	both.Required = slices.Concat(a.Required, b.Required)
	if len(a.Required) > 0 && len(b.Required) > 0 {
		both.Required = nil
		for _, ours := range a.Required {
			for _, theirs := range b.Required {
				both.Required = append(both.Required, model.Term{
					Expressions: slices.Concat(ours.Expressions, theirs.Expressions),
					Fields:      slices.Concat(ours.Fields, theirs.Fields),
					Partial:     ours.Partial || theirs.Partial,
				})
			}
		}
	}
	selector := compileSelector(&both, nil)
	return selector.judge(pool, func(Reason) {})
}
