package cli

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/report"
	"github.com/taintlint/taintlint/lint/list"
)

// choiceFlag is a flag with a fixed set of values, of which the first is the default.
func choiceFlag(name, usage string, choices ...string) cli.Flag {
	return &cli.StringFlag{
		Name: name, Value: choices[0], Usage: usage + ": " + strings.Join(choices, ", "),
		Action: func(_ *cli.Context, value string) error {
			if !slices.Contains(choices, value) {
				return errors.New(config.Unknown("--"+name, value, choices))
			}
			return nil
		},
	}
}

func formatNames[T any](formats []report.Format[T]) []string {
	return list.Map(formats, func(format report.Format[T]) string { return format.Name })
}

func outputFlags[T any](formats []report.Format[T]) []cli.Flag {
	return []cli.Flag{
		choiceFlag("format", "print as `FORMAT`", formatNames(formats)...),
		&cli.StringFlag{Name: "output", Usage: "write to `FILE` instead of standard output", TakesFile: true},
		choiceFlag("color", "`WHEN` to use colour", "auto", "always", "never"),
		switchFlag("verbose", "show all details, such as notes, skipped files and related places"),
	}
}

// show prints a result in the format that the flags choose.
func show[T any](c *cli.Context, formats []report.Format[T], result T) error {
	at := slices.Index(formatNames(formats), c.String("format"))
	return withOutput(c, func(w io.Writer, style report.Style) error { return formats[at].Write(w, result, style) })
}

// writeReports writes the files that --report asks for.
func writeReports(c *cli.Context, result *report.Check) error {
	names := formatNames(report.CheckFormats)
	style := report.Style{Verbose: c.Bool("verbose")}
	for _, request := range c.StringSlice("report") {
		format, file, _ := strings.Cut(request, "=")
		at := slices.Index(names, format)
		if at < 0 || file == "" {
			return errors.New("--report takes FORMAT=FILE, where FORMAT is one of " + strings.Join(names, ", "))
		}
		write := func(w io.Writer) error { return report.CheckFormats[at].Write(w, result, style) }
		if err := toFile(file, write); err != nil {
			return err
		}
	}
	return nil
}

func toFile(name string, write func(io.Writer) error) error {
	if stream := streamAt(name); stream != nil { // opening it anew would empty the log that it goes to
		return write(stream)
	}
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

func withOutput(c *cli.Context, write func(io.Writer, report.Style) error) error {
	style := report.Style{Verbose: c.Bool("verbose"), Color: c.String("color") == "always"}
	if name := c.String("output"); name != "" && name != "-" {
		return toFile(name, func(w io.Writer) error { return write(w, style) })
	}
	if c.String("color") == "auto" && !color.NoColor {
		style.Color = true
	}
	if columns, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil {
		style.Width = columns
	}
	return write(color.Output, style)
}
