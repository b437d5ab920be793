package cli

import (
	"context"
	"errors"
	"os"
	"path"

	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/workspace"
)

// contextFlags say where pools and settings come from.
func contextFlags() []cli.Flag {
	return []cli.Flag{
		poolsFlag(), configFlag(),
		&cli.StringSliceFlag{Name: "var-file", Usage: "give Terraform the variables in `FILE`", TakesFile: true},
		noCacheFlag(),
	}
}

func noCacheFlag() cli.Flag {
	return switchFlag("no-cache", "render everything again, without reading or writing the render cache")
}

func poolsFlag() cli.Flag {
	return &cli.StringSliceFlag{
		Name:      "pools",
		Usage:     "read pools from `PATH`, a file or folder, which may be in another checkout",
		TakesFile: true,
	}
}

func configFlag() cli.Flag {
	return &cli.StringFlag{Name: "config", Usage: "use `FILE` instead of the nearest .taintlint.yaml", TakesFile: true}
}

// inputFlags say which files are read, and which clusters are asked.
func inputFlags() []cli.Flag {
	return append(fileFlags(), liveFlags("also ask the cluster of the context `NAME`, as it is now")...)
}

func fileFlags() []cli.Flag {
	return append(contextFlags(),
		&cli.StringFlag{Name: "rev", Usage: "read the commit `REV`"},
		switchFlag("staged", "read the files as they are staged in git's index"),
		switchFlag("tracked", "read only the files that git tracks"),
	)
}

func switchFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func policyFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "policy", Usage: "load Rego from `PATH`, a file or folder", TakesFile: true}
}

func namespaceFlag() cli.Flag {
	return &cli.StringFlag{Name: "namespace", Aliases: []string{"n"}, Usage: "look only in the namespace `NAME`"}
}

func clusterFlag() cli.Flag {
	return &cli.StringFlag{Name: "cluster", Usage: "look only in the cluster `NAME`"}
}

func workspaceOptions(c *cli.Context, paths []string) (workspace.Options, error) {
	mode, err := source.ModeOf(c.String("rev"), c.Bool("staged"), c.Bool("tracked"))
	for _, name := range []string{"rev", "base"} {
		if c.IsSet(name) && c.String(name) == "" {
			err = errors.New("--" + name + " needs a revision")
		}
	}
	options := workspace.Options{
		Paths:    paths,
		Stdin:    os.Stdin,
		Pools:    c.StringSlice("pools"),
		Plans:    c.StringSlice("plan"),
		Config:   c.String("config"),
		Mode:     mode,
		Rev:      c.String("rev"),
		VarFiles: c.StringSlice("var-file"), NoCache: c.Bool("no-cache"),
	}
	for i := 0; asksOfPods(c) && i < c.NArg(); i++ { // an operand may name one node or pod
		options.Ungrouped = append(options.Ungrouped, path.Base(c.Args().Get(i)))
	}
	if err == nil {
		options.Live, err = askClusters(c, options)
	}
	return options, err
}

// withWorkspace reads what the flags and paths name, and keeps it open while use runs.
func withWorkspace(c *cli.Context, paths []string, use func(*inventory.Result) error) error {
	options, err := workspaceOptions(c, paths)
	if err != nil {
		return err
	}
	return using(c, options, readPlain, use)
}

// reader reads a root's files, as Judge.Read does.
type reader func(context.Context, *workspace.Root) (*inventory.Result, error)

// readPlain is the reader of a command that runs no policy.
func readPlain(ctx context.Context, root *workspace.Root) (*inventory.Result, error) {
	return inventory.Read(ctx, root, inventory.Request{})
}

func using(c *cli.Context, options workspace.Options, read reader, use func(*inventory.Result) error) error {
	if err := refuseOverwriting(c); err != nil && !c.Bool("check") { // snapshot --check only reads its --output
		return err
	}
	progress := startProgress("charts and kustomizations rendered")
	options.Progress = progress.step
	root, err := workspace.Open(c.Context, options)
	if err != nil {
		progress.stop()
		return err
	}
	s, err := read(c.Context, root)
	progress.stop()
	if err == nil {
		err = use(s)
	}
	return errors.Join(err, root.Close())
}
