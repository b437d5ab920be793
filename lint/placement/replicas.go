package placement

import (
	"math"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/taintlint/taintlint/lint/model"
)

// PodsWanted returns how many of a workload's pods must run at once, or zero if that is not known.
// A Job wants one whatever its parallelism, since its pods can run in turn.
func PodsWanted(w *model.Workload) int {
	if !w.Replicas.Set() {
		return 1
	}
	return count(w.Replicas)
}

// count returns a field that is a positive int32, and zero for any other.
func count(value model.Value) int {
	number, _ := value.Int()
	if number < 0 || number > math.MaxInt32 {
		return 0
	}
	return int(number)
}

// SurgesFirst reports whether a rollout is proven to remove no old pod until a new one is ready.
func SurgesFirst(w *model.Workload) bool {
	var strategy model.Strategy
	if w.Strategy != nil {
		strategy = *w.Strategy
	}
	rolls := strategy.Type.Empty() || strategy.Type.Is("RollingUpdate")
	if w.Kind != "Deployment" || w.UnknownKind || !rolls {
		return false
	}
	surge, surgeKnown := fencepost(strategy.MaxSurge, PodsWanted(w), true)
	unavailable, unavailableKnown := fencepost(strategy.MaxUnavailable, PodsWanted(w), false)
	known := surgeKnown && unavailableKnown
	// Where both come to zero, the controller lets one pod be unavailable.
	return known && surge > 0 && unavailable == 0
}

func fencepost(written model.Value, replicas int, roundUp bool) (int, bool) {
	if _, isNumber := written.Int(); isNumber {
		return count(written), true
	}
	share := intstr.FromString(written.Or(model.Literal("25%")).Text)
	pods, err := intstr.GetScaledValueFromIntOrPercent(&share, replicas, roundUp)
	return pods, err == nil && written.Known()
}
