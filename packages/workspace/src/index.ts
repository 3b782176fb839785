// The public library, and the types that the CLI shares with it. The CLI's own entry points are the modules in commands/,
// which it imports one at a time, as "@whorl/workspace/build".
import { WhorlError as CoreError } from "@whorl/core";
import type * as Api from "./library/api.ts";

export type { Plan, PlannedNode } from "@whorl/executor";
export type * from "./call.ts";
export type { CommandOptions } from "./options.ts";

export const WhorlError: typeof Api.WhorlError = CoreError;

export const openProject: typeof Api.openProject = async (options) =>
  (await import("./library/open-project.ts")).open(options);
