// Groups of flags that several commands take. Those of `build` reach the workspace as options of the same names.
import { dbtEnv, type Flags, headed, withDbtEnv } from "./flag.ts";

export const STATE_FLAGS = {
  state: {
    type: "string",
    env: [...dbtEnv("STATE"), "DBT_ARTIFACT_STATE_PATH"],
    describe: "A folder of earlier artifacts, for state:, result: and --defer",
  },
  defer: {
    type: "boolean",
    env: [...dbtEnv("DEFER"), "DBT_DEFER_TO_STATE"],
    describe: "Read unselected, unbuilt refs from where --state's manifest has them",
  },
  "defer-state": { type: "string", env: dbtEnv("DEFER_STATE"), describe: "Defer to this folder's manifest instead" },
  "favor-state": {
    type: "boolean",
    env: [...dbtEnv("FAVOR_STATE"), "DBT_FAVOR_STATE_MODE"],
    describe: "With --defer, defer built refs too",
  },
  "defer-to": { type: "string", conflicts: ["defer-state"], describe: "Read unselected refs from this target" },
  "defer-sources-to": { type: "string", describe: "Read managed sources from this target, and load none" },
} satisfies Flags;

export const DEFERRAL_FLAGS = headed("State and deferral:", STATE_FLAGS);

/** Selection without deferral or tests. */
export const CHOOSING_FLAGS = headed("Selection:", {
  select: { type: "list", aliases: ["s"], describe: "The nodes to include" },
  models: { type: "list", aliases: ["m", "model"], describe: "The older name of --select; ls then lists only models" },
  exclude: { type: "list", describe: "The nodes to leave out" },
  selector: { type: "string", conflicts: ["select", "models", "exclude"], describe: "A selector from selectors.yml" },
  "resource-type": {
    type: "list",
    aliases: ["resource-types"],
    env: dbtEnv("RESOURCE_TYPES"),
    describe: "Keep only nodes of these types",
  },
  "exclude-resource-type": {
    type: "list",
    aliases: ["exclude-resource-types"],
    env: dbtEnv("EXCLUDE_RESOURCE_TYPES"),
    describe: "Leave out nodes of these types",
  },
  state: STATE_FLAGS.state,
});

export const SELECTION_FLAGS = headed("Selection:", {
  ...CHOOSING_FLAGS,
  "indirect-selection": {
    type: "string",
    choices: ["eager", "cautious", "buildable", "empty"],
    env: dbtEnv("INDIRECT_SELECTION"),
    describe: "Which tests come with a node",
  },
  ...DEFERRAL_FLAGS,
});

export const CONNECTION_FLAGS = {
  "lock-timeout": { type: "integer", describe: "Seconds to wait for another build's lock (default 60)" },
} satisfies Flags;

export const SCHEDULING_FLAGS = {
  concurrency: { type: "integer", min: 1, aliases: ["threads"], describe: "How many nodes run at once" },
  ...CONNECTION_FLAGS,
  "fail-fast": { type: "boolean", aliases: ["x"], env: dbtEnv("FAIL_FAST"), describe: "Stop at the first failure" },
} satisfies Flags;

export const RUNNING_FLAGS = {
  ...SCHEDULING_FLAGS,
  verbose: { type: "boolean", aliases: ["v"], describe: "Print every node, and the SQL that ran" },
} satisfies Flags;

export const SHAPE_FLAGS = withDbtEnv({
  "full-refresh": {
    type: "boolean",
    aliases: ["f"],
    describe: "Skip nothing, and rebuild incremental models and seeds from nothing",
  },
  empty: { type: "boolean", describe: "Read no rows from any input" },
});

export const WRITING_FLAGS = {
  ...SHAPE_FLAGS,
  force: { type: "boolean", describe: "Skip nothing" },
  verify: { type: "boolean", describe: "Take every table's checksum, even where nothing has written it" },
  atomic: { type: "boolean", describe: "Publish nothing until every selected node and audit has passed" },
} satisfies Flags;

/** These reach loader scripts too. */
export const BOUND_FLAGS = headed("Backfills:", {
  "start-cursor-ts": { type: "string", describe: "Backfill from this ISO time, inclusive" },
  "end-cursor-ts": { type: "string", describe: "Backfill to this ISO time, inclusive" },
  "start-cursor-int": { type: "string", describe: "Backfill from this integer, inclusive" },
  "end-cursor-int": { type: "string", describe: "Backfill to this integer, inclusive" },
});

export const CURSOR_FLAGS = headed("Backfills:", {
  ...BOUND_FLAGS,
  "event-time-start": { type: "string", env: dbtEnv("EVENT_TIME_START"), describe: "The first microbatch time" },
  "event-time-end": { type: "string", env: dbtEnv("EVENT_TIME_END"), describe: "The end of microbatches, exclusive" },
});

export const SAMPLE_FLAGS = withDbtEnv({
  sample: { type: "string", describe: "Read only this window of the inputs that have an event_time, such as '3 days'" },
});

export const ANALYSIS_FLAGS = {
  "sql-analysis": {
    type: "boolean",
    negative: true,
    aliases: ["sql-validation"],
    describe: "Do not check SQL before it runs",
  },
} satisfies Flags;

export const COMPILE_FLAGS = {
  "inject-ephemeral-ctes": { type: "boolean", negative: true, describe: "Leave out the CTEs of ephemeral parents" },
} satisfies Flags;

export const AUDIT_FLAGS = {
  "store-failures": { type: "boolean", env: dbtEnv("STORE_FAILURES"), describe: "Keep each audit's failing rows" },
  waive: { type: "list", describe: "These audits only warn, this once" },
} satisfies Flags;

/** For the commands that build models or snapshots. */
export const MODEL_FLAGS = {
  ...WRITING_FLAGS,
  "include-stale-upstreams": { type: "boolean", describe: "Also build the stale ancestors of the selection" },
  ...headed("State and deferral:", {
    "clone-incrementals": {
      type: "boolean",
      describe: "First clone the selected nodes with history that this target lacks, from where refs are deferred to",
    },
  }),
  ...ANALYSIS_FLAGS,
  ...RUNNING_FLAGS,
} satisfies Flags;

export const BUILD_FLAGS = {
  ...SELECTION_FLAGS,
  tests: { type: "boolean", negative: true, describe: "Run no unit tests" },
  audits: { type: "boolean", negative: true, describe: "Run no audits" },
  python: { type: "boolean", negative: true, aliases: ["scripts"], describe: "Run no tasks or assets" },
  load: { type: "boolean", describe: "Load the managed sources that the selection reads; --no-load loads none" },
  reload: { type: "boolean", describe: "Load managed sources afresh" },
  ...MODEL_FLAGS,
  ...SAMPLE_FLAGS,
  ...AUDIT_FLAGS,
  ...CURSOR_FLAGS,
  manifest: { type: "boolean", describe: "Record each node's decision, reason and fingerprint in manifest.json" },
} satisfies Flags;

export const RENDERING_FLAGS = {
  ...SELECTION_FLAGS,
  ...SHAPE_FLAGS,
  ...CONNECTION_FLAGS,
  inline: {
    type: "string",
    conflicts: ["select", "models", "exclude", "selector"],
    describe: "Use this SQL instead of a selection",
  },
  output: { type: "string", choices: ["text", "json"], describe: "How to print it" },
  introspect: { type: "boolean", negative: true, env: dbtEnv("INTROSPECT"), describe: "Ask the warehouse nothing" },
} satisfies Flags;
