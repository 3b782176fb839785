// The flags that commands share: which project, and how to print.
import { type Flags, withDbtEnv } from "./flag.ts";

const LEVELS = ["debug", "info", "warn", "error", "none"] as const;
const FORMATS = ["text", "json", "debug", "default"];

const FOLDER = withDbtEnv({
  "project-dir": { type: "string", describe: "The folder that holds dbt_project.yml" },
});

export const PROJECT_FLAGS = {
  ...withDbtEnv({
    "profiles-dir": { type: "string", describe: "The folder that holds profiles.yml" },
    profile: { type: "string", describe: "Use this profile instead of the project's" },
    target: { type: "string", aliases: ["t"], describe: "Use this output of the profile" },
    "target-path": { type: "string", describe: "Where artifacts and the cache go" },
    "log-path": { type: "string", describe: "Where whorl.log goes" },
    "version-check": { type: "boolean", negative: true, describe: "Ignore require-dbt-version" },
    "maximum-seed-size-mib": {
      type: "integer",
      describe: "The largest seed that state: compares by its text (default 1)",
    },
    "write-json": { type: "boolean", negative: true, describe: "Write no JSON artifacts" },
  }),
  vars: { type: "string", describe: "Variables, as a YAML mapping" },
  cache: { type: "boolean", negative: true, describe: "Neither read nor write the parse and analysis cache" },
} satisfies Flags;

const SCREEN = withDbtEnv({
  quiet: { type: "boolean", aliases: ["q"], describe: "Print only errors and results" },
  debug: { type: "boolean", aliases: ["d"], describe: "Print all that goes to the log file" },
  "log-format": { type: "string", choices: FORMATS, describe: "How lines are printed" },
  "log-level": { type: "string", choices: LEVELS, describe: "The least level that is printed" },
  "use-colors": { type: "boolean", describe: "Colour the output; the default on a terminal" },
});

const LOGGING = withDbtEnv({
  "log-format-file": { type: "string", choices: FORMATS, describe: "How lines are logged" },
  "log-level-file": { type: "string", choices: LEVELS, describe: "The least level that is logged" },
  "log-file-max-bytes": { type: "integer", describe: "The size at which the log is rotated (default 10 MiB)" },
  print: { type: "boolean", negative: true, describe: "Drop what templates print()" },
  "warn-error": { type: "boolean", describe: "Treat every warning as an error" },
  "warn-error-options": { type: "string", describe: "Which warnings are errors, as YAML with error, warn and silence" },
});

const DEPRECATIONS = {
  "show-all-deprecations": { type: "boolean", describe: "Show each place of a deprecation, and those of style too" },
} satisfies Flags;

/** dbt's switches for machinery that whorl does not have. Scripts pass them, so they are accepted. */
const IGNORED_SWITCHES = `cache-selected-only export-saved-queries hints-enabled include-saved-query log-cache-events
  macro-debugging partial-parse partial-parse-file-diff populate-cache
  send-anonymous-usage-stats show-resource-report single-threaded snowflake-projects-otel
  static-parser upload-to-artifacts-ingest-api use-colors-file use-experimental-parser
  use-fast-test-edges use-v2-parser`;
const IGNORED = {
  ...Object.fromEntries(IGNORED_SWITCHES.split(/\s+/).map((name) => [name, { type: "boolean" }])),
  "partial-parse-file-path": { type: "string" },
  "printer-width": { type: "integer" },
  "record-timing-info": { type: "string", aliases: ["r"] },
  sqlparse: { type: "string" },
  "v2-parser": { type: "string" },
} satisfies Flags;

/** dbt's commands take these even where they have no use for them, so scripts pass them. */
export const UNUSED_FLAGS = {
  concurrency: { type: "integer", min: 1, aliases: ["threads"] },
  defer: { type: "boolean" },
  "defer-state": { type: "string" },
  "fail-fast": { type: "boolean", aliases: ["x"] },
  "favor-state": { type: "boolean" },
  "indirect-selection": { type: "string" },
  state: { type: "string" },
} satisfies Flags;

/** The global flags that choose no project. */
export const OTHER_FLAGS = { ...SCREEN, ...LOGGING, ...DEPRECATIONS, ...IGNORED };

export const GLOBAL_FLAGS = { ...FOLDER, ...PROJECT_FLAGS, ...OTHER_FLAGS };

/** The global flags of a command that reads no project. */
export const SCREEN_FLAGS = { ...SCREEN, ...IGNORED };

/** The global flags of a command that looks at a folder, and renders nothing in it. */
export const FOLDER_FLAGS = { ...FOLDER, ...SCREEN_FLAGS };

export interface FlagTables<Own extends Flags = Flags> {
  /** Besides the global flags. */
  readonly options: Own;
  /** The global flags that it takes, where that is not all of them. The others are refused. */
  readonly globals?: Flags;
}

/** Every flag that the command accepts. */
export function flagsOf({ globals = GLOBAL_FLAGS, options }: FlagTables): Flags {
  return { ...globals, ...options };
}
