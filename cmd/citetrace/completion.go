package main

import (
	"fmt"

	"github.com/urfave/cli/v2"
)

// completionFlag makes urfave/cli print what may follow the words before it.
const completionFlag = "--generate-bash-completion"

const bashCompletion = `_citetrace() {
  local word=${COMP_WORDS[COMP_CWORD]} before=("${COMP_WORDS[@]:0:COMP_CWORD}")
  [[ " ${before[*]} " == *" -- "* ]] && return
  [[ $word == -* ]] && before+=("${word/#--/-}")
  COMPREPLY=($(compgen -W "$(SHELL=bash "${before[@]}" ` + completionFlag + ` 2>/dev/null)" -- "$word"))
}
complete -o default -F _citetrace citetrace
`

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a shell completion script",
		ArgsUsage: "bash|zsh|fish",
		Description: "bash or zsh:  source <(citetrace completion bash)\n" +
			"fish:         citetrace completion fish | source",
		Action: func(c *cli.Context) (err error) {
			var script string
			switch c.Args().First() {
			case "bash":
				script = bashCompletion
			case "zsh":
				script = "autoload -U +X compinit bashcompinit && compinit && bashcompinit\n" + bashCompletion
			case "fish":
				script, err = c.App.ToFishCompletion()
			default:
				return usageErrorf("name a shell: bash, zsh or fish")
			}
			if err == nil {
				_, err = fmt.Fprint(c.App.Writer, script)
			}
			return err
		},
	}
}
