package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/spelling"
)

// arrange puts the command first, then its flags, then its operands: urfave/cli v2 stops at the first operand.
func arrange(app *cli.App, args []string) ([]string, error) {
	if len(args) > 0 && slices.Contains([]string{"help", "h", "-h", "--help", "-v", "--version"}, args[0]) {
		return args, nil
	}
	flags, operands, err := split(args, allFlags(app.Commands))
	if err != nil {
		return nil, err
	}
	names, command := []string{"check"}, app.Command("check")
	if len(operands) > 0 && args[0] != "--" {
		if named := app.Command(operands[0]); named != nil {
			names, command, operands = []string{named.Name}, named, operands[1:]
		} else if err := mistypedCommand(app, operands[0]); err != nil {
			return nil, err
		}
	}
	if len(command.Subcommands) > 0 {
		if len(operands) == 0 {
			return append(names, "--help"), nil
		}
		sub := command.Command(operands[0])
		if sub == nil {
			return nil, errors.New(config.Unknown("command", operands[0], commandNames(command.Subcommands)))
		}
		names, command, operands = append(names, sub.Name), sub, operands[1:]
	}
	if _, _, err := split(flags, command.Flags); err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(names, " "), err)
	}
	if slices.Contains(flags, "--help") || slices.Contains(flags, "-h") {
		return append(names, "--help"), nil
	}
	return slices.Concat(names, flags, []string{"--"}, operands), nil
}

func allFlags(commands []*cli.Command) []cli.Flag {
	return list.FlatMap(commands, func(command *cli.Command) []cli.Flag {
		return slices.Concat(command.Flags, allFlags(command.Subcommands))
	})
}

func commandNames(commands []*cli.Command) []string {
	return list.Map(commands, func(command *cli.Command) string { return command.Name })
}

// split separates the flags and their values from the operands.
func split(args []string, known []cli.Flag) (flags, operands []string, err error) {
	known = append(slices.Clip(known), cli.HelpFlag)
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			return flags, append(operands, args[i+1:]...), nil
		}
		if arg == "-" || !strings.HasPrefix(arg, "-") {
			operands = append(operands, arg)
			continue
		}
		name, _, inline := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		at := slices.IndexFunc(known, func(flag cli.Flag) bool { return slices.Contains(flag.Names(), name) })
		if at < 0 {
			return nil, nil, errors.New(config.Unknown("flag", "--"+name, flagNames(known)))
		}
		flags = append(flags, arg)
		if _, isSwitch := known[at].(*cli.BoolFlag); !isSwitch && !inline {
			i++
			if i == len(args) {
				return nil, nil, fmt.Errorf("%s needs a value", arg)
			}
			flags = append(flags, args[i])
		}
	}
	return flags, operands, nil
}

func flagNames(flags []cli.Flag) []string {
	return list.Map(flags, func(flag cli.Flag) string { return "--" + flag.Names()[0] })
}

func mistypedCommand(app *cli.App, word string) error {
	if _, err := os.Lstat(word); err == nil {
		return nil
	}
	for _, name := range commandNames(app.Commands) {
		if spelling.Typo(word, name) {
			return fmt.Errorf("%s: no such file, folder or command; did you mean %q?", word, name)
		}
	}
	return nil
}
