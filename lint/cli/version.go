package cli

import "runtime/debug"

// release is set by the linker in a release build.
var release string

func version() string {
	if release != "" {
		return release
	}
	if build, found := debug.ReadBuildInfo(); found && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
