package cache_test

import (
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

func TestScripts(t *testing.T) { clitest.Scripts(t) }
