// `whorl completion`: a script that has the shell ask whorl for its commands and flags.
// yargs has such scripts, but picks one by the process's $SHELL, so `completion zsh` could not be asked for from bash.
import { badUsage } from "@whorl/core";
import { defineCommand } from "../command.ts";
import { COMPLETE } from "../flags/complete.ts";

const BASH = `_whorl() {
  COMPREPLY=($(whorl ${COMPLETE} "\${COMP_WORDS[@]:1:$COMP_CWORD}"))
}
complete -o bashdefault -o default -F _whorl whorl`;

const ZSH = `_whorl() {
  local -a found
  found=(\${(f)"$(whorl ${COMPLETE} "\${(@)words[2,CURRENT]}")"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _whorl whorl`;

const SCRIPTS: ReadonlyMap<string, string> = new Map([
  ["bash", BASH],
  ["zsh", ZSH],
  ["fish", `complete -c whorl -a '(whorl ${COMPLETE} (commandline -opc)[2..] (commandline -ct))'`],
]);

export const completion = defineCommand({
  name: "completion",
  positionals: "[shell]",
  describe: "Print a completion script for bash, zsh or fish",
  options: {},
  globals: {},
  async run({ args, host, printer }): Promise<void> {
    const shell = args.shell ?? /(zsh|fish)$/.exec(host.env.SHELL ?? "")?.[1] ?? "bash";
    const script = SCRIPTS.get(shell);
    if (!script) throw badUsage(`There is no completion for '${shell}'.`, "Choose bash, zsh or fish.");
    printer.data(script);
  },
});
