package placement

import (
	"github.com/taintlint/taintlint/lint/platform"
)

// The lifetimes of a taint.
const (
	Lasting   = platform.Lasting
	StartUp   = platform.StartUp
	Passing   = platform.Passing
	Condition = platform.Condition
)

// LifetimeOf returns the lifetime of taints with this key.
func LifetimeOf(key string) platform.Lifetime { return platform.LifetimeOf(key) }

// CurrentKey returns today's name of a label key.
func CurrentKey(key string) string { return platform.CurrentKey(key) }

// SetAtRunTime reports whether a kubelet, a platform or a controller may set the label on a running node.
func SetAtRunTime(key string) bool { return platform.SetAtRunTime(key) }
