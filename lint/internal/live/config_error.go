package live

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/model"
)

// ConfigError is a mistake in the config, which stops a check.
type ConfigError struct {
	// Path is the absolute path of the config, and Span the place in it.
	Path    string
	Span    model.Span
	Message string
}

func (e *ConfigError) Error() string { return config.Errorf(e.Span, "%s", e.Message).Error() }

// located returns a *ConfigError for an error that has a place in the config, and any other as it is.
func located(err error, dir string) error {
	found := &ConfigError{}
	syntax, isSyntax := errors.AsType[*document.Error](err)
	if mistake, ok := errors.AsType[*config.Error](err); ok {
		found.Span, found.Message = mistake.Span, mistake.Message
	} else if isSyntax && filepath.Base(syntax.Span.File) == config.FileName {
		found.Span, found.Message = syntax.Span, syntax.Reason+strings.TrimPrefix(err.Error(), syntax.Error())
	} else {
		return err
	}
	root, _ := workspace.OpenConfig(workspace.Options{Dir: dir}) // its error is the one at hand
	if root == nil {
		return err
	}
	found.Path = root.OnDisk(config.FileName)
	return found
}
