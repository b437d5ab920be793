package load

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/companions"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/workloads"
)

// interest says why a document is parsed. A document of no interest must hold nothing that extract would take.
type interest struct{ workload, spec, other bool }

func (r Request) interestIn(chunk document.Chunk, kinds []string) interest {
	i := interest{workload: slices.ContainsFunc(kinds, workloads.Reads), spec: pools.LooksLikeSpec(chunk, kinds)}
	if i.workload || i.spec {
		return i
	}
	keepsAll := r.KeepManifests || r.Trial
	isKept := keepsAll && len(kinds) > 0
	i.other = isKept || workloads.MayHold(chunk) || drivers.MayRead(chunk, kinds) ||
		pools.MayBeSpec(chunk) || companions.MayHold(chunk, kinds) || chunk.Obscure() || mayMisspell(chunk)
	return i
}

func (r Request) matters(chunk document.Chunk) bool {
	return r.interestIn(chunk, chunk.Kinds()) != interest{} || r.Shapes.MayHold(chunk)
}
