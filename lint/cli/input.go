package cli

import (
	"errors"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/survey"
)

// contextFlags say where pools and settings come from.
func contextFlags() []cli.Flag {
	return []cli.Flag{poolsFlag(), configFlag(), &cli.StringSliceFlag{Name: "var-file", Usage: "give Terraform the variables in `FILE`", TakesFile: true}}
}

func poolsFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "pools", Usage: "read pools from `PATH`, a file or folder, also in another checkout", TakesFile: true}
}

func configFlag() cli.Flag {
	return &cli.StringFlag{Name: "config", Usage: "use `FILE` in place of the nearest .taintlint.yaml", TakesFile: true}
}

// inputFlags say which files are read.
func inputFlags() []cli.Flag {
	return append(contextFlags(),
		&cli.StringFlag{Name: "rev", Usage: "read the commit `REV`"},
		switchFlag("staged", "read git's index"),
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

func surveyOptions(c *cli.Context, paths []string) (survey.Options, error) {
	mode, err := source.ModeOf(c.String("rev"), c.Bool("staged"), c.Bool("tracked"))
	for _, name := range []string{"rev", "base"} {
		if c.IsSet(name) && c.String(name) == "" {
			err = errors.New("--" + name + " needs a revision")
		}
	}
	return survey.Options{
		Paths: paths, Stdin: os.Stdin, Pools: c.StringSlice("pools"), Config: c.String("config"), Mode: mode, Rev: c.String("rev"),
		VarFiles: c.StringSlice("var-file"),
	}, err
}

// withSurvey reads what the flags and paths name, and keeps it open while use runs.
func withSurvey(c *cli.Context, paths []string, use func(*survey.Survey) error) error {
	options, err := surveyOptions(c, paths)
	if err != nil {
		return err
	}
	return using(c, options, use)
}

func using(c *cli.Context, options survey.Options, use func(*survey.Survey) error) error {
	progress := startProgress()
	options.Progress = progress.step
	s, err := survey.Take(c.Context, options)
	progress.stop()
	if err != nil {
		return err
	}
	return errors.Join(use(s), s.Close())
}
