package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"

	"helm.sh/helm/v4/pkg/helmpath"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
	"sigs.k8s.io/yaml"

	"github.com/taintlint/taintlint/lint/internal/parallel"
)

// login is an entry of Helm's repositories.yaml.
type login struct {
	Name     string `json:"name"`
	URL      string `json:"url"`
	Username string `json:"username"`
	Password string `json:"password"`
	tlsFiles
}

type tlsFiles struct {
	CA       string `json:"caFile"`
	Cert     string `json:"certFile"`
	Key      string `json:"keyFile"`
	Insecure bool   `json:"insecure_skip_tls_verify"`
}

// at returns the login if an address is on its host, and else none.
func (l login) at(address *url.URL) login {
	own, err := url.Parse(l.URL)
	if err != nil || !sameOrigin(own, address) {
		return login{}
	}
	if l.Username == "" && own.User != nil {
		l.Username = own.User.Username()
		l.Password, _ = own.User.Password()
	}
	return l
}

// loginFor returns the login of the innermost repository that holds an address, or the one in the address itself.
func (f *Fetcher) loginFor(address *url.URL) (login, error) {
	if address.User != nil {
		return login{URL: address.String()}, nil
	}
	known, err := f.helmRepositories()
	best, depth := login{}, 0
	for _, each := range known {
		own, err := url.Parse(each.URL)
		if err != nil || !sameOrigin(own, address) {
			continue
		}
		if folder := join(own.Path, ""); len(folder) > depth && strings.HasPrefix(address.Path, folder) {
			best, depth = each, len(folder)
		}
	}
	return best, err
}

func (f *Fetcher) helmRepositories() ([]login, error) {
	name := cmp.Or(os.Getenv("HELM_REPOSITORY_CONFIG"), helmpath.ConfigPath("repositories.yaml"))
	return once(&f.logins, name, func() ([]login, error) { return readLogins(name) })
}

// resolveAlias returns the URL of a repository that is written as "@ALIAS", and any other as it is.
func (f *Fetcher) resolveAlias(repository string) (string, error) {
	alias, isAlias := strings.CutPrefix(repository, "@")
	if !isAlias {
		return repository, nil
	}
	known, err := f.helmRepositories()
	for _, each := range known {
		if each.Name == alias {
			return each.URL, nil
		}
	}
	return "", cmp.Or[error](err, errUnknownAlias)
}

func readLogins(name string) ([]login, error) {
	text, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var file struct {
		Repositories []login `json:"repositories"`
	}
	if err != nil || yaml.Unmarshal(text, &file) != nil { // the parser's error may quote a password
		return nil, refusal("Helm's logins in " + name + " cannot be read")
	}
	return file.Repositories, nil
}

func (f *Fetcher) clientFor(files tlsFiles) (*http.Client, error) {
	return once(&f.clients, fmt.Sprint(files), func() (*http.Client, error) {
		settings := &tls.Config{InsecureSkipVerify: files.Insecure}
		if files.CA != "" {
			authorities, err := os.ReadFile(files.CA)
			if err != nil {
				return nil, err
			}
			settings.RootCAs = x509.NewCertPool()
			settings.RootCAs.AppendCertsFromPEM(authorities)
		}
		if files.Cert != "" {
			pair, err := tls.LoadX509KeyPair(files.Cert, files.Key)
			if err != nil {
				return nil, err
			}
			settings.Certificates = []tls.Certificate{pair}
		}
		return f.newClient(settings), nil
	})
}

// registryLogin asks Helm's logins and then Docker's, with their helpers.
// A helper that fails must not keep a public chart away.
func registryLogin(ctx context.Context, host string) (auth.Credential, error) {
	options := credentials.StoreOptions{}
	helm := func() (*credentials.DynamicStore, error) {
		file := cmp.Or(os.Getenv("HELM_REGISTRY_CONFIG"), helmpath.ConfigPath("registry", "config.json"))
		return credentials.NewStore(file, options)
	}
	docker := func() (*credentials.DynamicStore, error) { return credentials.NewStoreFromDocker(options) }
	for _, open := range []func() (*credentials.DynamicStore, error){helm, docker} {
		store, err := open()
		if err != nil {
			continue
		}
		if found, err := credentials.Credential(store)(ctx, host); err == nil && found != auth.EmptyCredential {
			return found, nil
		}
	}
	return auth.EmptyCredential, nil
}

// once is parallel.Once for work that may fail.
func once[T any](cache *sync.Map, key string, work func() (T, error)) (T, error) {
	return parallel.Once(cache, key, func() func() (T, error) { return sync.OnceValues(work) })()
}
