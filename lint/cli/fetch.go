package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/remote/fetch"
	"github.com/taintlint/taintlint/lint/internal/report"
	"github.com/taintlint/taintlint/lint/internal/workspace"
)

// maxRounds ends a chain of sources of which each names a new one.
const maxRounds = 25

func fetchCommand() *cli.Command {
	return &cli.Command{
		Name:      "fetch",
		Usage:     "download the remote charts and bases into the cache",
		ArgsUsage: `[PATH...]   ("." by default)`,
		Description: `Downloads everything that check would read for the same paths. Exit 1 if a download fails.

taintlint fetch
taintlint fetch --base main --allow-host ghcr.io`,
		Flags: slices.Concat(fileFlags(), []cli.Flag{
			&cli.StringFlag{
				Name:  "base",
				Usage: "also download what the merge base with `REV` needs, and contact only its hosts",
			},
			allowHostFlag(),
			switchFlag("refresh", "resolve version ranges, branches and tags again"),
			&cli.DurationFlag{
				Name: "timeout", Usage: "give up on a server that is silent for `TIME`", Value: fetch.DefaultPatience,
				Action: func(_ *cli.Context, patience time.Duration) error {
					if patience <= 0 {
						return errors.New("--timeout must be above zero")
					}
					return nil
				},
			},
		}),
		Action: runFetch,
	}
}

// fetchFlags are for the commands that can fetch first.
func fetchFlags() []cli.Flag {
	return []cli.Flag{
		switchFlag("fetch", "first download the remote charts and bases that are not in the cache"), allowHostFlag(),
	}
}

func allowHostFlag() cli.Flag {
	return &cli.StringSliceFlag{
		Name:  "allow-host",
		Usage: "fetch only from `HOST`; repeat the flag to allow more hosts",
	}
}

func runFetch(c *cli.Context) error {
	options, err := workspaceOptions(c, c.Args().Slice())
	if err != nil {
		return err
	}
	f, err := newFetcher(c)
	if err != nil {
		return err
	}
	if err := f.Cache.Prepare(); err != nil {
		return err
	}
	f.Refresh, f.Patience = c.Bool("refresh"), c.Duration("timeout")
	read, nothing := fetching(f, readPlain, sinceBase(c.String("base"))), func(*inventory.Result) error { return nil }
	err = using(c, options, read, nothing)
	if err == nil && f.Refresh && f.Counts.Fetched > 0 {
		// An open tree goes on showing the old files of a tag that has moved, and the new ones may name more.
		err = using(c, options, read, nothing)
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(c.App.Writer, "%d fetched, %d already in the cache, %d failed\n",
		f.Counts.Fetched, f.Counts.Cached, f.Counts.Failed)
	if f.Counts.Failed > 0 {
		return errFindings
	}
	return nil
}

func newFetcher(c *cli.Context) (*fetch.Fetcher, error) {
	f := &fetch.Fetcher{
		Cache:    remote.DefaultCache(),
		Allowed:  c.StringSlice("allow-host"),
		Patience: fetch.DefaultPatience,
		Report:   tellFetched,
	}
	if err := f.Allowed.Check(); err != nil {
		return nil, fmt.Errorf("--allow-host: %w", err)
	}
	return f, nil
}

func tellFetched(result fetch.Result) {
	line := "fetched " + result.Source.String()
	switch {
	case result.Problem != "":
		line = "cannot fetch " + result.Source.String() + ": " + result.Problem
	case result.Version != "":
		line += " (" + result.Version + ")"
	}
	fmt.Fprintln(os.Stderr, clearLine()+"taintlint:", report.Clean(line))
}

// baseFinder returns the revision that a workspace is compared with.
type baseFinder func(context.Context, *inventory.Result) (string, error)

// sinceBase returns the finder of the merge base with a revision, or nil for "".
func sinceBase(rev string) baseFinder {
	if rev == "" {
		return nil
	}
	return func(ctx context.Context, s *inventory.Result) (string, error) { return s.MergeBase(ctx, rev) }
}

// fetchingFirst returns read as it is, or under --fetch one that fetches.
func fetchingFirst(c *cli.Context, read reader, findBase baseFinder) (reader, error) {
	if !c.Bool("fetch") {
		if c.IsSet("allow-host") {
			return nil, errors.New("--allow-host needs --fetch")
		}
		return read, nil
	}
	f, err := newFetcher(c)
	if err != nil {
		return nil, err
	}
	// What cannot be stored is then not rendered, as is all that cannot be had.
	if err := f.Cache.Prepare(); err != nil {
		fmt.Fprintln(os.Stderr, "taintlint: nothing is fetched:", report.Clean(err.Error()))
		return read, nil
	}
	return fetching(f, read, findBase), nil
}

// fetching returns a reader that also fetches what the files and their base need. findBase may be nil.
func fetching(f *fetch.Fetcher, read reader, findBase baseFinder) reader {
	return func(ctx context.Context, root *workspace.Root) (*inventory.Result, error) {
		readHead := func() (*inventory.Result, error) { return read(ctx, root) }
		if findBase == nil {
			return untilComplete(ctx, f, readHead)
		}
		s, err := readHead()
		if err != nil {
			return nil, err
		}
		rev, err := findBase(ctx, s)
		if err != nil {
			return nil, err
		}
		fetchBase := func(at func(context.Context, string) (*inventory.Result, error)) error {
			_, err := untilComplete(ctx, f, func() (*inventory.Result, error) {
				base, err := at(ctx, rev)
				if err != nil {
					return nil, err
				}
				return base, base.Close()
			})
			return err
		}
		stored := f.Stored
		if len(f.Allowed) == 0 {
			// The change may be the one that mends the base, which then only allows fewer hosts.
			if err := f.TrustOnly(func() error { return fetchBase(s.AsCommitted) }); err != nil && ctx.Err() == nil {
				fmt.Fprintln(os.Stderr, "taintlint: the base's hosts are not all known:", report.Clean(err.Error()))
			}
		}
		fetchWanted(ctx, f, s)
		if f.Stored > stored {
			if s, err = untilComplete(ctx, f, readHead); err != nil {
				return nil, err
			}
		}
		return s, fetchBase(s.At)
	}
}

// fetchWanted reports whether the cache has changed.
func fetchWanted(ctx context.Context, f *fetch.Fetcher, s *inventory.Result) bool {
	f.Cache.Mirrors = s.Config.Mirrors
	return f.All(ctx, s.Wanted)
}

// untilComplete reads again after each fetch, since what was fetched may name more.
func untilComplete(ctx context.Context, f *fetch.Fetcher, read func() (*inventory.Result, error)) (*inventory.Result, error) {
	for range maxRounds {
		s, err := read()
		if err != nil {
			return nil, err
		}
		if !fetchWanted(ctx, f, s) {
			return s, ctx.Err()
		}
	}
	return nil, fmt.Errorf("the remote sources name each other more than %d deep", maxRounds)
}
