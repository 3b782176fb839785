// `whorl build`, and the commands that are `build` for one kind of node: `run`, `load`, `seed`, `snapshot` and `test`.

import { type Command, type Context, defineCommand } from "../command.ts";
import type { Flags } from "../flags/flag.ts";
import {
  AUDIT_FLAGS,
  BOUND_FLAGS,
  BUILD_FLAGS,
  CHOOSING_FLAGS,
  CURSOR_FLAGS,
  DEFERRAL_FLAGS,
  MODEL_FLAGS,
  RUNNING_FLAGS,
  SAMPLE_FLAGS,
  SELECTION_FLAGS,
  WRITING_FLAGS,
} from "../flags/shared.ts";
import { CONSENT_FLAGS, withConsent } from "../output/confirm.ts";
import { printResult } from "../output/results.ts";

const SEED_FLAGS = { show: { type: "boolean", describe: "Print the first rows of each seed" } } satisfies Flags;

async function runSelection(context: Context<{ readonly show?: boolean; readonly yes?: boolean }>): Promise<number> {
  const workspace = await import("@whorl/workspace/build");
  return printResult(context, await workspace.build(withConsent(context), { showSeeds: context.args.show }));
}

export const build = defineCommand({
  name: "build",
  describe: "Build what changed: seeds, models and snapshots, each tested and audited",
  options: {
    ...BUILD_FLAGS,
    ...SEED_FLAGS,
    ...CONSENT_FLAGS,
    watch: { type: "boolean", describe: "Keep running, and build again whenever a file is saved" },
  },
  async run(context) {
    return context.args.watch ? (await import("./watch.ts")).watchSelection(context) : runSelection(context);
  },
});

export const run: Command = {
  name: "run",
  describe: "Build the models that changed, without checks",
  options: {
    ...SELECTION_FLAGS,
    audits: { type: "boolean", env: ["WHORL_RUN_AUDITS"], describe: "Audit each model before it is published" },
    ...MODEL_FLAGS,
    ...SAMPLE_FLAGS,
    ...AUDIT_FLAGS,
    ...CURSOR_FLAGS,
    ...CONSENT_FLAGS,
  },
  run: runSelection,
};

export const seed: Command = {
  name: "seed",
  describe: "Load the seeds that changed",
  options: {
    ...CHOOSING_FLAGS,
    ...DEFERRAL_FLAGS,
    ...WRITING_FLAGS,
    ...RUNNING_FLAGS,
    ...SEED_FLAGS,
    ...CONSENT_FLAGS,
  },
  run: runSelection,
};

export const load: Command = {
  name: "load",
  describe: "Load and audit managed sources, and build nothing else",
  options: {
    ...SELECTION_FLAGS,
    audits: BUILD_FLAGS.audits,
    reload: BUILD_FLAGS.reload,
    force: BUILD_FLAGS.force,
    atomic: BUILD_FLAGS.atomic,
    ...AUDIT_FLAGS,
    ...BOUND_FLAGS,
    ...RUNNING_FLAGS,
  },
  run: runSelection,
};

export const snapshot: Command = {
  name: "snapshot",
  describe: "Record changes in the snapshots",
  options: { ...CHOOSING_FLAGS, ...DEFERRAL_FLAGS, ...MODEL_FLAGS, ...CONSENT_FLAGS },
  run: runSelection,
};

export const test: Command = {
  name: "test",
  describe: "Run unit tests, and audits on what is published",
  options: { ...SELECTION_FLAGS, ...AUDIT_FLAGS, ...RUNNING_FLAGS },
  run: runSelection,
};
