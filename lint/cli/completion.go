package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/rules"
)

// Each script asks taintlint for the words that may follow the command, and falls back on file names.
var completionScripts = map[string]string{
	"bash": `_taintlint() {
  local word=${COMP_WORDS[COMP_CWORD]} command=
  [[ $COMP_CWORD -gt 1 ]] && command=${COMP_WORDS[1]}
  local words=$(taintlint completion --words "$command" 2>/dev/null)
  [[ $word == -* ]] || words=$(grep -v '^-' <<<"$words")
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _taintlint taintlint
`,
	"zsh": `#compdef taintlint
_taintlint() {
  local command=
  (( CURRENT > 2 )) && command=$words[2]
  compadd -- ${(f)"$(taintlint completion --words "$command" 2>/dev/null)"}
  _files
}
compdef _taintlint taintlint
`,
	"fish": `complete -c taintlint -a '(set -l typed (commandline -opc); taintlint completion --words "$typed[2]")'
`,
}

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:        "completion",
		Usage:       "print a shell's completion script",
		ArgsUsage:   "bash|zsh|fish",
		Description: "source <(taintlint completion bash)",
		Flags:       []cli.Flag{&cli.StringFlag{Name: "words", Hidden: true}},
		Action: func(c *cli.Context) error {
			text, found := completionScripts[c.Args().First()]
			if c.IsSet("words") {
				text = strings.Join(wordsAfter(c.App, c.String("words")), "\n") + "\n"
			} else if !found {
				shells := slices.Sorted(maps.Keys(completionScripts))
				return errors.New(config.Unknown("shell", c.Args().First(), shells))
			}
			_, err := fmt.Fprint(c.App.Writer, text)
			return err
		},
	}
}

func wordsAfter(app *cli.App, first string) []string {
	var words []string
	command := cmp.Or(app.Command(first), app.Command("check"))
	switch first {
	case "":
		words = commandNames(app.VisibleCommands())
	case "rules":
		words = list.Map(rules.All(), func(rule model.Rule) string { return rule.Name })
	case "completion":
		words = slices.Sorted(maps.Keys(completionScripts))
	}
	return slices.Concat(words, commandNames(command.Subcommands), flagNames(command.VisibleFlags()))
}
