package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/starter"
)

func initCommand() *cli.Command {
	return &cli.Command{
		Name:  "init",
		Usage: "write a starter " + config.FileName + " from what is found",
		Description: "It lists the clusters that are found. It also lists the workloads whose paths are named like one.\n\n" +
			"taintlint init\ntaintlint init --pools ../infra",
		Flags: []cli.Flag{poolsFlag(), noCacheFlag()},
		Action: func(c *cli.Context) error {
			if c.NArg() > 0 {
				return errors.New("init takes no paths")
			}
			return withWorkspace(c, nil, writeStarter)
		},
	}
}

func writeStarter(s *inventory.Result) error {
	name := s.Display(config.FileName)
	file, err := os.OpenFile(s.OnDisk(config.FileName), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already, and is left as it is", name)
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, source.WithoutPath(err))
	}
	_, err = file.WriteString(starter.Config(s))
	err = errors.Join(err, file.Close())
	if err == nil {
		fmt.Fprintf(os.Stderr, "Wrote %s. Read it, and commit it.\n", name)
	}
	return err
}
