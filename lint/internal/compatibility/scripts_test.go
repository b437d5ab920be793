// These scripts hold files as the release that brought them wrote and read them, and they pass with that release.
// Never edit a stored file here to make a test pass: users have the same file. Add a script for a new key.

package compatibility_test

import (
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

func TestScripts(t *testing.T) { clitest.Scripts(t) }
