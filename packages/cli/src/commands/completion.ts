// `whorl completion`: a script that has the shell ask whorl for its commands and flags.
import type { Command } from "../command.ts";
import { badUsage } from "../flags/args.ts";

// Completions are asked for as plain words: with SHELL set to zsh, yargs would add descriptions.
const ASK = "env SHELL=sh whorl --get-yargs-completions";

const BASH = `_whorl() {
  COMPREPLY=($(compgen -W "$(${ASK} "\${COMP_WORDS[@]}")" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o bashdefault -o default -F _whorl whorl`;

const SCRIPTS: ReadonlyMap<string, string> = new Map([
  ["bash", BASH],
  ["zsh", `autoload -U +X bashcompinit && bashcompinit\n${BASH}`],
  ["fish", `complete -c whorl -a '(${ASK} (commandline -opc) (commandline -ct))'`],
]);

export const completion: Command = {
  name: "completion",
  positionals: "[shell]",
  describe: "Print a completion script for bash, zsh or fish",
  options: {},
  async run({ args, host, printer }): Promise<number> {
    const shell = args.text("shell") ?? /(zsh|fish)$/.exec(host.env.SHELL ?? "")?.[1] ?? "bash";
    const script = SCRIPTS.get(shell);
    if (!script) throw badUsage(`There is no completion for '${shell}'.`, "Choose bash, zsh or fish.");
    printer.data(script);
    return 0;
  },
};
