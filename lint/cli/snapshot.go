package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/fix"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/report"
	"github.com/taintlint/taintlint/lint/internal/snapshot"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/rules"
)

func snapshotCommand() *cli.Command {
	return &cli.Command{
		Name:  "snapshot",
		Usage: "write a cluster's pools and running workloads to " + snapshot.Folder + "/NAME.yaml, to be committed",
		Description: `It only lists objects, and never asks for Secrets.

taintlint snapshot --context prod --context staging
taintlint snapshot --check
kubectl get nodes,pods -A -o json | taintlint snapshot --name prod --from -`,
		Flags: append(liveFlags("take the cluster of the context `NAME`, instead of the current one"),
			&cli.StringSliceFlag{Name: "from", Usage: "read kubectl's output in `FILE`, or - for stdin", TakesFile: true},
			&cli.StringFlag{Name: "output", Usage: "write to `FILE`, or - for standard output", TakesFile: true},
			switchFlag("check", "write nothing; say what differs, and exit 1 if pools or what bears on pods do"),
			configFlag(),
		),
		Action: takeSnapshots,
	}
}

// taken is a new snapshot, and the file that it is for.
type taken struct {
	workspace.Live
	file *snapshot.File
	// path is "" for standard output.
	path string
	old  stored
}

func checkSnapshotFlags(c *cli.Context) error {
	areSeveral, output := len(c.StringSlice("context")) > 1, c.String("output")
	connects := c.IsSet("context") || c.IsSet("kubeconfig")
	namesFile := output != "" && output != "-"
	switch {
	case c.NArg() > 0:
		return errors.New("snapshot takes no paths; name a cluster with --context, or a file with --from")
	case c.IsSet("from") && connects:
		return errors.New("--from takes the place of --context and --kubeconfig; name the cluster with --name")
	case c.IsSet("name") && c.String("name") == "":
		return errors.New("--name needs a name")
	case areSeveral && c.IsSet("name"), areSeveral && namesFile:
		return errors.New("--name and --output are for one cluster; run snapshot once for each")
	case c.Bool("check") && output == "-":
		return errors.New("--check needs a file to compare with")
	}
	return nil
}

func takeSnapshots(c *cli.Context) error {
	if err := checkSnapshotFlags(c); err != nil {
		return err
	}
	options := workspace.Options{Config: c.String("config"), Everything: true}
	root, err := workspace.OpenConfig(options)
	if err != nil {
		return err
	}
	clusters, err := clustersToAsk(c)
	if err != nil {
		return err
	}
	var all []taken
	for _, cluster := range clusters {
		each, err := take(c, root, cluster)
		if err != nil {
			return err
		}
		all, options.Live = append(all, each), append(options.Live, each.Live)
	}
	if c.Bool("check") {
		return checkSnapshots(c, options, all)
	}
	for i, each := range all {
		if each.path == "" && i > 0 {
			fmt.Println("---")
		}
		if err := each.write(); err != nil {
			return fmt.Errorf("%s: %w", each.path, source.WithoutPath(err))
		}
	}
	return nil
}

func take(c *cli.Context, root *workspace.Root, cluster askedCluster) (t taken, err error) {
	t.path = root.Display(snapshot.FileName(cluster.name))
	output := c.String("output")
	isStream := output == "-" || streamAt(output) == os.Stdout
	if output != "" && !isStream {
		t.path = output
	}
	t.old = readStored(t.path)
	isCompared := c.Bool("check") && t.old.file != nil
	switch {
	case isStream:
		t.path = ""
	case t.old.err != nil && !isCompared:
		return t, fmt.Errorf("%s: %w. It is left as it is; %s", t.path, t.old.err, snapshot.Remedy(t.old.err))
	}
	t.Live, t.file, err = cluster.observe(c, root, t.old, snapshot.Options{})
	return t, err
}

// stored is a snapshot's file as it was found. It is zero if there is none.
type stored struct {
	text []byte
	file *snapshot.File
	err  error
}

func readStored(path string) (s stored) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return stored{err: errors.New("it is no regular file")}
	}
	switch s.text, s.err = os.ReadFile(path); {
	case errors.Is(s.err, fs.ErrNotExist):
		return stored{}
	case s.err != nil:
		s.err = source.WithoutPath(s.err)
	case len(s.text) > 0: // a shell or mktemp may have made it
		s.file, s.err = snapshot.Unmarshal(path, s.text)
	}
	return s
}

func (t taken) write() error {
	if t.path == "" {
		_, err := os.Stdout.Write(t.Snapshot)
		return err
	}
	if bytes.Equal(t.old.text, t.Snapshot) {
		fmt.Fprintf(os.Stderr, "%s is up to date.\n", t.path)
		return nil
	}
	if t.old.text == nil {
		if err := os.MkdirAll(filepath.Dir(t.path), 0o777); err != nil {
			return err
		}
		file, err := os.OpenFile(t.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return err
		}
		if err := file.Close(); err != nil {
			return err
		}
	}
	target, err := filepath.EvalSymlinks(t.path)
	if err == nil {
		err = fix.Write(target, t.old.text, t.Snapshot)
	}
	if err == nil {
		fmt.Fprintf(os.Stderr, "Wrote %s, with %s. Commit it.\n", t.path, t.file.Summary())
	} else if t.old.text == nil {
		err = errors.Join(err, os.Remove(t.path))
	}
	return err
}

// checkSnapshots compares each cluster with its file, and then with the pools that the repository describes.
func checkSnapshots(c *cli.Context, options workspace.Options, all []taken) error {
	var lines []string
	differs := false
	for _, each := range all {
		if each.old.file == nil {
			lines, differs = append(lines, each.path+": there is no snapshot yet; run taintlint snapshot"), true
			continue
		}
		if each.old.err != nil {
			lines, differs = append(lines, each.path+": "+each.old.err.Error()), true
		}
		found := snapshot.Differences(each.old.file, each.file)
		for _, difference := range found {
			lines = append(lines, each.path+": "+difference.String())
		}
		if slices.ContainsFunc(found, func(d snapshot.Difference) bool { return d.Matters }) {
			differs = true
		} else if each.old.err == nil {
			lines = append(lines, each.path+": its pools, and what bears on pods, are up to date")
		}
	}
	j := newJudge(c)
	err := using(c, options, j.Read, func(s *inventory.Result) error {
		findings, err := j.Findings(c.Context, s)
		for _, f := range list.Filter(findings, rules.IsDrift) {
			lines = append(lines, fmt.Sprintf("%s:%d: %s", s.Display(f.Span.File), f.Span.Line, f.Message))
			differs = differs || f.Severity > model.Note
		}
		return err
	})
	fmt.Println(strings.Join(list.Map(lines, report.Clean), "\n"))
	if err == nil && differs {
		return errFindings
	}
	return err
}
