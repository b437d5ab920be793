package fetch

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsimple"
)

// registryToken returns what Terraform would send to a host: from TF_TOKEN_*, "terraform login", or its CLI config.
// https://github.com/opentofu/opentofu/blob/v1.11.5/internal/command/cliconfig/credentials.go
func registryToken(address *url.URL) string {
	if address.Scheme != "https" { // a repository's mirrors must not get it sent in the clear
		return ""
	}
	host := strings.TrimSuffix(address.Host, ":443")
	asHost := strings.NewReplacer("__", "-", "_", ".")
	for _, variable := range os.Environ() {
		name, token, _ := strings.Cut(variable, "=")
		written, found := strings.CutPrefix(name, "TF_TOKEN_")
		if found && strings.EqualFold(asHost.Replace(written), host) {
			return token
		}
	}
	home, _ := os.UserHomeDir() // without one, no file is found
	settings, logins := filepath.Join(home, ".terraformrc"), filepath.Join(home, ".terraform.d")
	if appData := os.Getenv("APPDATA"); runtime.GOOS == "windows" {
		settings, logins = filepath.Join(appData, "terraform.rc"), filepath.Join(appData, "terraform.d")
	}
	return cmp.Or(
		tokenIn(filepath.Join(logins, "credentials.tfrc.json"), ".json", host),
		tokenIn(cmp.Or(os.Getenv("TF_CLI_CONFIG_FILE"), settings), ".hcl", host),
	)
}

// tokenIn passes over a file that cannot be read, which must not keep a public module away.
func tokenIn(file, syntax, host string) string {
	var config struct {
		Credentials []struct {
			Host  string `hcl:"host,label"`
			Token string `hcl:"token"`
		} `hcl:"credentials,block"`
		Rest hcl.Body `hcl:",remain"`
	}
	if text, err := os.ReadFile(file); err == nil && filepath.IsAbs(file) {
		_ = hclsimple.Decode(syntax, text, nil, &config)
	}
	for _, each := range config.Credentials {
		if strings.EqualFold(each.Host, host) {
			return each.Token
		}
	}
	return ""
}
