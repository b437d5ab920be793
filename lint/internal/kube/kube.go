// Package kube lists a cluster's objects. With remote/fetch, it is the only code that opens a connection.
//
// It sends nothing but GET requests. A kubeconfig can run programs, so only a flag or the user's environment may
// choose one, and never a repository's files.
package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // as in kubectl
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
)

const (
	pageSize    = "500"
	pageTimeout = 2 * time.Minute
)

// ErrForbidden says that the login may not list a resource.
var ErrForbidden = errors.New("forbidden")

// Client talks to one cluster.
type Client struct {
	// Context is its name in the kubeconfig. It is "" for a pod's own service account.
	Context string
	rest    *rest.RESTClient
}

// New finds a context as kubectl does. Either argument may be "". It opens no connection yet.
func New(kubeconfig, contextName string) (*Client, error) {
	klog.SetLogger(logr.Discard()) // every failure is returned too
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = kubeconfig, nil
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(
		rules, &clientcmd.ConfigOverrides{CurrentContext: contextName})
	file, err := loader.RawConfig()
	if err != nil {
		return nil, fmt.Errorf("the kubeconfig cannot be read: %w", err)
	}
	name, known := cmp.Or(contextName, file.CurrentContext), slices.Sorted(maps.Keys(file.Contexts))
	config, err := loader.ClientConfig()
	switch {
	case err == nil:
	case len(known) == 0:
		return nil, fmt.Errorf("no kubeconfig with a context was found in %s; set KUBECONFIG, or pass --kubeconfig",
			strings.Join(rules.GetLoadingPrecedence(), " or "))
	case name == "":
		return nil, fmt.Errorf("the kubeconfig has no current context; pass --context with one of %s",
			strings.Join(known, ", "))
	case !slices.Contains(known, name):
		return nil, fmt.Errorf("unknown context %q; the kubeconfig has %s", name, strings.Join(known, ", "))
	default:
		return nil, fmt.Errorf("context %s: %w", name, err)
	}
	statuses := runtime.NewScheme()
	metav1.AddToGroupVersion(statuses, schema.GroupVersion{Version: "v1"})
	config.NegotiatedSerializer = serializer.NewCodecFactory(statuses).WithoutConversion()
	config.UserAgent, config.Timeout, config.WarningHandler = "taintlint", pageTimeout, rest.NoWarnings{}
	config.QPS = -1 // one request at a time needs no limit
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("context %s: %w", name, err)
	}
	return &Client{Context: name, rest: client}, nil
}

// Version returns the server's, such as v1.34.3, or "" if the login may not know it.
func (c *Client) Version(ctx context.Context) (string, error) {
	var info struct{ GitVersion string }
	err := get(ctx, c.rest.Get().AbsPath("/version"), &info)
	if apierrors.IsForbidden(err) {
		return "", nil
	}
	return info.GitVersion, explained(err)
}

// List calls each for the objects of a resource in all namespaces, page by page. fields is a field selector, or "".
// A resource that the cluster does not have has no objects.
func (c *Client) List(
	ctx context.Context, resource schema.GroupResource, fields string, each func(apiVersion string, object []byte) error,
) error {
	root, err := c.find(ctx, resource)
	if root == "" {
		return explained(err)
	}
	for next := ""; ; {
		var page struct {
			APIVersion string
			Metadata   metav1.ListMeta
			Items      []json.RawMessage
		}
		request := c.rest.Get().AbsPath(root, resource.Resource).Param("limit", pageSize)
		for name, value := range map[string]string{"fieldSelector": fields, "continue": next} {
			if value != "" {
				request.Param(name, value)
			}
		}
		err := get(ctx, request, &page)
		if apierrors.IsForbidden(err) && next == "" {
			return ErrForbidden
		}
		for i := 0; err == nil && i < len(page.Items); i++ {
			err = each(page.APIVersion, page.Items[i])
		}
		if next = page.Metadata.Continue; err != nil || next == "" {
			return explained(err)
		}
	}
}

// find returns the path of the best version that serves a resource, or "". To ask for the resource itself would not
// tell, since a server refuses a login before it looks for the resource.
func (c *Client) find(ctx context.Context, resource schema.GroupResource) (string, error) {
	if resource.Group == "" {
		return "/api/v1", nil
	}
	var group metav1.APIGroup
	if err := get(ctx, c.rest.Get().AbsPath("/apis", resource.Group), &group); err != nil && !apierrors.IsNotFound(err) {
		return "", err
	}
	for _, version := range group.Versions {
		var served metav1.APIResourceList
		root := path.Join("/apis", version.GroupVersion)
		if err := get(ctx, c.rest.Get().AbsPath(root), &served); err != nil {
			return "", err
		}
		isIt := func(each metav1.APIResource) bool { return each.Name == resource.Resource }
		if slices.ContainsFunc(served.APIResources, isIt) {
			return root, nil
		}
	}
	return "", nil
}

func get(ctx context.Context, request *rest.Request, into any) error {
	result := request.Do(ctx)
	if err := result.Error(); err != nil {
		return err
	}
	body, _ := result.Raw() // its error is the one above
	if err := json.Unmarshal(body, into); err != nil {
		return fmt.Errorf("the answer is not that of an API server: %w", err)
	}
	return nil
}

func explained(err error) error {
	switch {
	case apierrors.IsUnauthorized(err):
		return errors.New("the server refuses the login (Unauthorized), which may have expired; log in again")
	case apierrors.IsResourceExpired(err), apierrors.IsGone(err):
		return errors.New("the token for the next page has expired, since the listing took too long; try again")
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF), errors.Is(err, syscall.ECONNRESET):
		return fmt.Errorf("the connection to the server broke: %w", err)
	case err != nil && strings.Contains(err.Error(), "getting credentials"): // client-go has no type for it
		return fmt.Errorf("the kubeconfig's login program failed, so the login may have expired: %w", err)
	}
	return err
}
