// Every flag of every command takes effect or is refused. The commands and flags are the CLI's own table, so a new one
// fails here until it has a proof, or is listed with the reason why it can change nothing.
import { expect, test } from "vitest";
import { COMMANDS } from "../../../packages/cli/src/commands/index.ts";
import { camelCase, type Flag } from "../../../packages/cli/src/flags/flag.ts";
import { flagsOf, GLOBAL_FLAGS } from "../../../packages/cli/src/flags/global.ts";
import { parseCommandLine } from "../../../packages/cli/src/flags/parse.ts";
import { RUNNING_FLAGS } from "../../../packages/cli/src/flags/shared.ts";
import { splitWords } from "../../../packages/jobs/src/config/command.ts";
import { BUILDING_COMMANDS } from "./building-commands.ts";
import { HISTORY_COMMANDS } from "./history-commands.ts";
import { DBT_MACHINERY, OTHER_COMMANDS } from "./other-commands.ts";
import { PRODUCTION_COMMANDS } from "./production-commands.ts";
import type { CommandProofs, Proof } from "./proof.ts";
import { buildShop, createShop, observe, restore, type Shop, snapshotOf } from "./scene.ts";
import { BUILDING, GLOBAL, SELECTION } from "./shared-proofs.ts";

const TABLE: Readonly<Record<string, CommandProofs>> = {
  ...BUILDING_COMMANDS,
  ...OTHER_COMMANDS,
  ...HISTORY_COMMANDS,
  ...PRODUCTION_COMMANDS,
};
const SHARED = { ...GLOBAL, ...SELECTION, ...BUILDING };
const IDLE_VALUES = {
  vars: "{}",
  target: "dev",
  profile: "shop",
  "profiles-dir": ".",
  "warn-error-options": "{}",
  waive: "one_audit",
};
const sample = ({ type, choices }: Flag) => (type === "boolean" ? undefined : (choices?.[0] ?? "1"));

/** Flags that share a run, each with its proof. */
type Trial = readonly (readonly [string, Proof])[];

function wordsOf(name: string, value: Proof["value"]): string[] {
  return value === false ? [`--no-${name}`] : [`--${name}`, ...(value === undefined ? [] : [value])];
}

function trialsOf(names: readonly string[], own: CommandProofs): Trial[] {
  const trials = new Map<string, [string, Proof][]>();
  for (const name of names) {
    const proof = own.proofs?.[name] ?? SHARED[name];
    expect.soft(proof?.shows ?? proof?.hides, `--${name} needs a proof`).toBeDefined();
    if (proof)
      trials.set(proof.together ?? `--${name}`, [...(trials.get(proof.together ?? `--${name}`) ?? []), [name, proof]]);
  }
  return [...trials.values()];
}

/** Gives a function that runs the command in a proof's setting, from the same start each time. */
function runnerFor(shop: Shop, command: string, own: CommandProofs) {
  const start = snapshotOf(shop);
  const settings = new Map<unknown, Map<unknown, typeof start>>();
  const arrange = async ({ files, before }: Proof) => {
    const known = settings.get(files)?.get(before);
    restore(shop, known ?? start);
    if (known) return;
    shop.write(files ?? {});
    await before?.(shop);
    settings.set(files, (settings.get(files) ?? new Map()).set(before, snapshotOf(shop)));
  };
  return async (proof: Proof, flags: readonly string[] = [], variables = {}) => {
    await arrange(proof);
    if (proof.first) await shop.ok(proof.first);
    const words = [...splitWords(`${command} ${proof.args ?? own.args ?? ""}`), ...flags];
    const env = { ...proof.env, ...(await proof.serves?.(shop)), ...variables };
    // Without its flag a command would wait a minute for the lock, and the awaited file would never come.
    const waits = flags.length + Object.keys(variables).length > 0 ? {} : { isLocked: false, awaits: undefined };
    const { code, seen } = await observe(shop, { ...own, ...proof, ...waits, words, env });
    return { code, seen: proof.after ? `${seen}\n${(await shop.run(proof.after)).output}` : seen };
  };
}

function expectEffect(trial: Trial, label: string, without: string, { code, seen }: { code: number; seen: string }) {
  for (const [name, { shows, hides, fails = false }] of trial) {
    const found = (text: string) => (shows ?? hides).test(text);
    const outcome = { without: found(without), with: found(seen), fails: code === 2 };
    const report = `${label} --${name}: ${shows ?? hides}\n--- without:\n${without}\n--- with:\n${seen}\n`;
    expect.soft(outcome, report).toEqual({ without: !shows, with: Boolean(shows), fails });
  }
}

test("the proofs are of commands and flags that exist", () => {
  expect(Object.keys(TABLE).sort()).toEqual(COMMANDS.map(({ name }) => name).sort());
  for (const command of COMMANDS) {
    const { proofs = {}, idle = {} } = TABLE[command.name];
    const named = [...Object.keys(proofs), ...Object.values(idle).flatMap((names) => names.split(" "))];
    expect
      .soft(
        named.filter((name) => !(name in flagsOf(command))),
        command.name,
      )
      .toEqual([]);
  }
});

test.each(COMMANDS.map((command) => [command.name, command] as const))(
  "each flag of %s takes effect",
  async (name, command) => {
    const [own, flags] = [TABLE[name], flagsOf(command)];
    const idle = [...Object.values(own.idle ?? {}).flatMap((names) => names.split(" ")), ...DBT_MACHINERY].filter(
      (flag) => flag in flags,
    );
    const shop = createShop();
    await buildShop(shop);
    await own.prepare?.(shop);
    shop.write({ "target/whorl_cache": null, "target/manifest.json": null });
    const run = runnerFor(shop, name, own);
    let usual: Awaited<ReturnType<typeof run>> | undefined;
    const runWithout = async (proof: Proof) => {
      if (
        proof.args !== undefined ||
        proof.env ||
        proof.files ||
        proof.before ||
        proof.after ||
        proof.reads ||
        proof.serves
      )
        return run(proof);
      usual ??= await run({});
      return usual;
    };

    for (const trial of trialsOf(
      Object.keys(flags).filter((flag) => !idle.includes(flag)),
      own,
    )) {
      const [[, setting]] = trial;
      const { seen: without } = await runWithout(setting);
      expectEffect(
        trial,
        name,
        without,
        await run(
          setting,
          trial.flatMap(([flag, { value }]) => wordsOf(flag, value)),
        ),
      );

      // A variable is tried on the first command that has it, and on one that hands it to a step.
      const isFirst = (flag: string) =>
        COMMANDS.find((each) => flagsOf(each)[flag]?.env === flags[flag].env) === command;
      const varied = trial.filter(([flag]) => flags[flag].env && (name === "execute" || isFirst(flag)));
      if (varied.length === 0) continue;
      const variables = Object.fromEntries(
        varied.map(([flag, { value }]) => [flags[flag].env[0], String(value ?? true)]),
      );
      expectEffect(varied, `${name}, by the variable of`, without, await run(setting, [], variables));
    }

    const accepted = await run(
      {},
      idle.flatMap((flag) => wordsOf(flag, IDLE_VALUES[flag] ?? sample(flags[flag]))),
    );
    expect(accepted.code, accepted.seen).toBe((await runWithout({})).code);
  },
);

test("each alias and variable means the same as its flag, and a shared flag that a command lacks is refused", async () => {
  const all = { ...GLOBAL_FLAGS, ...RUNNING_FLAGS };
  const tried = new Set<Flag>();
  const shop = createShop();
  for (const command of COMMANDS) {
    const words = [...command.name.split(" "), ...(command.positionals?.startsWith("<") ? ["x"] : [])];
    const parsed = (more: readonly string[], env = {}) => {
      const line = parseCommandLine([...words, ...more], COMMANDS, env);
      return line.kind === "command" ? line.args : line.text;
    };
    const flags = Object.entries(flagsOf(command));
    for (const [name, flag] of flags.filter(([, each]) => !tried.has(each))) {
      tried.add(flag);
      const value = sample(flag);
      const meant = parsed(wordsOf(name, value));
      expect(meant).toHaveProperty(camelCase(name));
      for (const alias of flag.aliases ?? []) expect.soft(parsed(wordsOf(alias, value)), alias).toEqual(meant);
      for (const variable of flag.env ?? [])
        expect.soft(parsed([], { [variable]: value ?? "1" }), variable).toEqual(meant);
    }
    const spellings = flags.flatMap(([name, { aliases = [] }]) => [name, ...aliases]);
    for (const [name, flag] of Object.entries(all).filter(([each]) => !spellings.includes(each))) {
      const { code, stderr } = await shop.run([...words, ...wordsOf(name, sample(flag))]);
      expect.soft([code, stderr], `${command.name} --${name}`).toEqual([2, expect.stringContaining(` --${name}.`)]);
    }
  }
});

test.each([
  "build --empty=1",
  "load --event-time-start 2025-01-01 --event-time-end 2025-01-02",
  "build --no-audits=false",
  "build --selector first --exclude one_model",
  "build --defer-to prod --defer-state saved",
  "compile --inline 1 --models one_model",
  "ls --output name --output-keys alias",
  "project alter shop --args run --unset args",
  "execute --args prune --threads 2",
])("%s is refused, as a flag would be lost", async (args) => {
  const { code, stderr } = await createShop().run(args);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/is a switch|not both|cannot be used with|has no flag/)]);
});
