package cli

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	rendercache "github.com/taintlint/taintlint/lint/internal/cache"
	"github.com/taintlint/taintlint/lint/internal/remote"
)

func cacheCommand() *cli.Command {
	return &cli.Command{
		Name:        "cache",
		Usage:       "show or empty the cache of fetched sources and renders",
		Description: "The cache is at TAINTLINT_CACHE, or else in your cache folder.",
		Subcommands: []*cli.Command{
			{Name: "dir", Usage: "print the cache's folder", Action: withCache(printCacheDir)},
			{Name: "clean", Usage: "remove everything that taintlint has put in the cache", Action: withCache(clean)},
		},
	}
}

func printCacheDir(c *cli.Context, cache remote.Cache) error {
	_, err := fmt.Fprintln(c.App.Writer, cache.Dir)
	return err
}

func clean(_ *cli.Context, cache remote.Cache) error { return cache.Clean(rendercache.IsOwn) }

func withCache(use func(*cli.Context, remote.Cache) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		cache := remote.DefaultCache()
		switch {
		case c.NArg() > 0:
			return errors.New("cache " + c.Command.Name + " takes no arguments")
		case cache.Dir == "":
			return remote.ErrNoCache
		}
		return use(c, cache)
	}
}
