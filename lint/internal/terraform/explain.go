package terraform

import (
	"regexp"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
)

// The causes of holes, but for those that are an address.
const (
	untilApply      = "apply"
	isSensitive     = "sensitive"
	fromEnvironment = "get_env()"
	unreadVarFile   = "tfvars"
	unreadConfig    = "include"
)

// Explain says why a hole is unknown, and what the user can do about it.
func Explain(unknown model.Value) (why string, remedy model.Remedy) {
	switch cause := strings.Trim(firstHole.FindString(unknown.Text), "${}"); {
	case strings.HasPrefix(cause, "var."):
		return cause + " has no value", model.Advice("give it one with --var-file, or varFiles in the config")
	case cause == isSensitive:
		return "Terraform marks it as sensitive", model.Advice("if it is no secret, wrap it in nonsensitive()")
	case cause == workspaceCause || cause == fromWorkspace:
		return "the workspace is not known",
			model.Advice("set workspace for the cluster in the config, or TF_WORKSPACE")
	case cause == unreadVarFile:
		return "a tfvars file that may set it cannot be read", model.Advice("give the values with --var-file")
	case cause == unreadConfig:
		return "a file that Terragrunt needs cannot be found or read", model.RemedyShowJSON.After("mend its path, or ")
	case cause == fromEnvironment:
		return "it comes from the environment, where any default may be replaced",
			model.RemedyShowJSON.After("give the module's variable with --var-file, or ")
	case cause == "values":
		return "no stack gives this unit its values", model.RemedyShowJSON
	case cause == untilApply:
		return "the plan leaves it to apply", model.Advice("pass the state to --pools in place of the plan")
	case cause == "file()" || cause == "templatefile()":
		return "it needs a file that is not in the repository, or does not parse", model.RemedyShowJSON
	case strings.HasSuffix(cause, "()"):
		return "the function " + cause + " is not evaluated", model.RemedyShowJSON
	case cause == "cycle":
		return "it depends on itself", model.Advice("break the cycle")
	case cause == "" || cause == "error" || cause == "unknown":
		return "its expression cannot be evaluated", model.RemedyShowJSON
	default:
		return "only Terraform can tell " + cause, model.RemedyShowJSON
	}
}

var publishedManifest = regexp.MustCompile(`^\$\{([^}]*\.)?data\.(http|flux_install|flux_sync)\.`)

// IsPublished reports whether a hole stands for a manifest that is downloaded, or for Flux's own.
func IsPublished(unknown model.Value) bool {
	return publishedManifest.MatchString(firstHole.FindString(unknown.Text))
}
