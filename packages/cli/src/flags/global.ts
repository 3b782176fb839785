// The flags that commands share: which project, and how to print.
import type { Command } from "../command.ts";
import { dbtEnv, type Flags } from "./flag.ts";

const LEVELS = ["debug", "info", "warn", "error", "none"];
const FORMATS = ["text", "json", "debug", "default"];

const FOLDER: Flags = {
  "project-dir": { type: "string", env: dbtEnv("PROJECT_DIR"), describe: "The folder that holds dbt_project.yml" },
};

const PROJECT: Flags = {
  "profiles-dir": { type: "string", env: dbtEnv("PROFILES_DIR"), describe: "The folder that holds profiles.yml" },
  profile: { type: "string", env: dbtEnv("PROFILE"), describe: "Use this profile instead of the project's" },
  target: { type: "string", aliases: ["t"], env: dbtEnv("TARGET"), describe: "Use this output of the profile" },
  vars: { type: "string", describe: "Variables, as a YAML mapping" },
  "target-path": { type: "string", env: dbtEnv("TARGET_PATH"), describe: "Where artifacts and the cache go" },
  "log-path": { type: "string", env: dbtEnv("LOG_PATH"), describe: "Where whorl.log goes" },
  cache: { type: "boolean", negative: true, describe: "Neither read nor write the parse and analysis cache" },
  "version-check": {
    type: "boolean",
    negative: true,
    env: dbtEnv("VERSION_CHECK"),
    describe: "Ignore require-dbt-version",
  },
  "write-json": { type: "boolean", negative: true, env: dbtEnv("WRITE_JSON"), describe: "Write no JSON artifacts" },
};

const SCREEN: Flags = {
  quiet: { type: "boolean", aliases: ["q"], env: dbtEnv("QUIET"), describe: "Print only errors and results" },
  debug: { type: "boolean", aliases: ["d"], env: dbtEnv("DEBUG"), describe: "Print all that goes to the log file" },
  "log-format": { type: "string", choices: FORMATS, env: dbtEnv("LOG_FORMAT"), describe: "How lines are printed" },
  "log-level": {
    type: "string",
    choices: LEVELS,
    env: dbtEnv("LOG_LEVEL"),
    describe: "The least level that is printed",
  },
  "use-colors": {
    type: "boolean",
    env: dbtEnv("USE_COLORS"),
    describe: "Colour the output; the default on a terminal",
  },
};

const LOGGING: Flags = {
  "log-format-file": {
    type: "string",
    choices: FORMATS,
    env: dbtEnv("LOG_FORMAT_FILE"),
    describe: "How lines are logged",
  },
  "log-level-file": {
    type: "string",
    choices: LEVELS,
    env: dbtEnv("LOG_LEVEL_FILE"),
    describe: "The least level that is logged",
  },
  "log-file-max-bytes": {
    type: "integer",
    env: dbtEnv("LOG_FILE_MAX_BYTES"),
    describe: "The size at which the log is rotated (default 10 MiB)",
  },
  print: { type: "boolean", negative: true, env: dbtEnv("PRINT"), describe: "Drop what templates print()" },
  "warn-error": { type: "boolean", env: dbtEnv("WARN_ERROR"), describe: "Treat every warning as an error" },
  "warn-error-options": {
    type: "string",
    env: dbtEnv("WARN_ERROR_OPTIONS"),
    describe: "Which warnings are errors, as YAML with error, warn and silence",
  },
};

/** dbt's switches for machinery that whorl does not have. Scripts pass them, so they are accepted. */
const MEANINGLESS: Flags = {
  "cache-selected-only": { type: "boolean" },
  "export-saved-queries": { type: "boolean" },
  "include-saved-query": { type: "boolean" },
  "log-cache-events": { type: "boolean" },
  "macro-debugging": { type: "boolean" },
  "partial-parse": { type: "boolean" },
  "partial-parse-file-diff": { type: "boolean" },
  "partial-parse-file-path": { type: "string" },
  "populate-cache": { type: "boolean" },
  "printer-width": { type: "integer" },
  "record-timing-info": { type: "string", aliases: ["r"] },
  "send-anonymous-usage-stats": { type: "boolean" },
  "show-all-deprecations": { type: "boolean" },
  "show-resource-report": { type: "boolean" },
  "single-threaded": { type: "boolean" },
  sqlparse: { type: "string" },
  "static-parser": { type: "boolean" },
  "upload-to-artifacts-ingest-api": { type: "boolean" },
  "use-colors-file": { type: "boolean" },
  "use-experimental-parser": { type: "boolean" },
  "use-fast-test-edges": { type: "boolean" },
};

/** dbt's commands take these even where they have no use for them, so scripts pass them. */
export const UNUSED_FLAGS: Flags = {
  concurrency: { type: "integer", min: 1, aliases: ["threads"] },
  defer: { type: "boolean" },
  "defer-state": { type: "string" },
  "fail-fast": { type: "boolean", aliases: ["x"] },
  "favor-state": { type: "boolean" },
  "indirect-selection": { type: "string" },
  state: { type: "string" },
};

export const GLOBAL_FLAGS: Flags = { ...FOLDER, ...PROJECT, ...SCREEN, ...LOGGING, ...MEANINGLESS };

/** The global flags of a command that reads no project. */
export const SCREEN_FLAGS: Flags = { ...SCREEN, ...MEANINGLESS };

/** The global flags of a command that looks at a folder, and renders nothing in it. */
export const FOLDER_FLAGS: Flags = { ...FOLDER, ...SCREEN_FLAGS };

/** Every flag that the command accepts. */
export function flagsOf({ globals = GLOBAL_FLAGS, options }: Pick<Command, "options" | "globals">): Flags {
  return { ...globals, ...options };
}
