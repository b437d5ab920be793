package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/kube"
	"github.com/taintlint/taintlint/lint/internal/report"
	"github.com/taintlint/taintlint/lint/internal/snapshot"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/internal/words"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/list"
)

// This file asks clusters, for snapshot and for --context. No file of a repository can set these flags.

func liveFlags(usage string) []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "context", Usage: usage},
		&cli.StringFlag{Name: "name", Usage: "call that cluster and its snapshot `NAME`, instead of by its context"},
		&cli.StringFlag{Name: "kubeconfig", Usage: "find contexts in `FILE`, instead of KUBECONFIG", TakesFile: true},
	}
}

// askedCluster is a cluster of a kubeconfig, or else one in kubectl's output.
type askedCluster struct {
	name   string
	client *kube.Client
}

func clustersToAsk(c *cli.Context) (clusters []askedCluster, err error) {
	if c.IsSet("from") {
		return []askedCluster{{name: cmp.Or(c.String("name"), topology.DefaultName)}}, nil
	}
	contexts := list.Distinct(c.StringSlice("context"))
	if slices.Contains(contexts, "") {
		return nil, errors.New("--context needs a name")
	}
	if len(contexts) == 0 {
		contexts = []string{""}
	}
	for _, context := range contexts {
		client, err := kube.New(c.String("kubeconfig"), context)
		if err != nil {
			return nil, err
		}
		name := cmp.Or(c.String("name"), words.ClusterOfContext(client.Context), topology.DefaultName)
		for _, other := range clusters {
			if snapshot.FileName(other.name) == snapshot.FileName(name) {
				return nil, fmt.Errorf("the contexts %s and %s both name the cluster %s; take each with its own --name",
					other.client.Context, context, name)
			}
		}
		clusters = append(clusters, askedCluster{name, client})
	}
	return clusters, nil
}

// askClusters takes a snapshot of each --context, which stands in for its file.
func askClusters(c *cli.Context, options workspace.Options) (all []workspace.Live, err error) {
	if !c.IsSet("context") {
		if c.IsSet("kubeconfig") || c.IsSet("name") {
			err = errors.New("--name and --kubeconfig need --context, without which no cluster is asked")
		}
		return nil, err
	}
	root, err := workspace.OpenConfig(options)
	if err != nil {
		return nil, err
	}
	clusters, err := clustersToAsk(c)
	for i := 0; err == nil && i < len(clusters); i++ {
		var live workspace.Live
		old := readStored(root.OnDisk(snapshot.FileName(clusters[i].name)))
		live, _, err = clusters[i].observe(c, root, old, snapshot.Options{Apart: options.Ungrouped, Waiting: asksOfPods(c)})
		all = append(all, live)
	}
	return all, err
}

func asksOfPods(c *cli.Context) bool { return c.Command.Name == "why" || c.Command.Name == "whatif" }

func (a askedCluster) observe(
	c *cli.Context, root *workspace.Root, old stored, options snapshot.Options,
) (live workspace.Live, file *snapshot.File, err error) {
	live = workspace.Live{Name: "<cluster " + a.name + ">", Observation: snapshot.NewObservation()}
	if a.client == nil {
		err = readDumps(c.StringSlice("from"), live.Observation)
	} else if err = a.list(c, live.Observation); err != nil {
		err = fmt.Errorf("cluster %s: %w", a.name, err)
	}
	if err != nil {
		return live, nil, err
	}
	if old.err == nil && old.file != nil && old.file.Metadata.Name == a.name {
		options.Last = old.file
	}
	ours := list.Map(append(source.Spec{Dir: root.Top}.Remotes(c.Context), root.Config.RepoURLs...), source.CanonicalURL)
	options.Name, options.IsOurs = a.name, func(url, path string) bool {
		if len(ours) == 0 { // only the path can tell
			return path != "." && root.IsFolder(path)
		}
		return slices.Contains(ours, source.CanonicalURL(url))
	}
	if file, err = live.Observation.File(options); err == nil {
		live.Snapshot, err = file.Marshal()
	}
	return live, file, err
}

func (a askedCluster) list(c *cli.Context, into *snapshot.Observation) (err error) {
	progress := startProgress("objects of " + report.Clean(a.name) + " listed")
	defer progress.stop()
	if into.Version, err = a.client.Version(c.Context); err != nil {
		return err
	}
	for _, resource := range snapshot.Resources {
		if resource.OnlyLive && !asksOfPods(c) {
			continue
		}
		add := func(apiVersion string, object []byte) error {
			progress.step()
			return into.Add(resource, apiVersion, object)
		}
		err := a.client.List(c.Context, resource.GroupResource, resource.Fields, add)
		switch isForbidden := errors.Is(err, kube.ErrForbidden); {
		case isForbidden && resource.Kind == snapshot.Nodes.Kind:
			return errors.New("this login is forbidden to list nodes; the manual has the ClusterRole that it needs")
		case isForbidden:
			into.Unlisted = append(into.Unlisted, resource.String())
		case err != nil:
			return fmt.Errorf("listing %s: %w", resource, err)
		}
	}
	if len(into.Unlisted) > 0 {
		fmt.Fprintf(os.Stderr, "%staintlint: cluster %s: could not list %s (forbidden), which leaves a doubt\n",
			clearLine(), report.Clean(a.name), strings.Join(into.Unlisted, ", "))
	}
	return nil
}

func readDumps(names []string, into *snapshot.Observation) error {
	for _, name := range names {
		read := os.ReadFile
		if name == "-" {
			read = func(string) ([]byte, error) { return io.ReadAll(os.Stdin) }
		}
		dump, err := read(name)
		if err == nil {
			err = into.AddDump(dump)
		}
		if err != nil {
			return fmt.Errorf("--from %s: %w", name, source.WithoutPath(err))
		}
	}
	return nil
}
