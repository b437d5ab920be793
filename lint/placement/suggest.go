package placement

import (
	"fmt"

	"github.com/taintlint/taintlint/lint/model"
)

// TolerationFor returns the narrowest toleration of a taint, as one line of YAML.
func TolerationFor(taint *model.Taint) string {
	if taint.Value.Empty() || !taint.Value.Known() {
		return fmt.Sprintf("{key: %q, operator: Exists, effect: %s}", taint.Key.Text, taint.KubernetesEffect())
	}
	return fmt.Sprintf("{key: %q, value: %q, effect: %s}", taint.Key.Text, taint.Value.Text, taint.KubernetesEffect())
}
