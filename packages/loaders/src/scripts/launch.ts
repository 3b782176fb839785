// What every script of a project is started with.
import { dirname, join } from "node:path";
import {
  type Emit,
  type Environment,
  type Host,
  type JsonObject,
  labelOf,
  type Node,
  type Project,
  type Renderer,
  WhorlError,
} from "@whorl/core";
import type { Launch } from "./child.ts";

export interface ScriptContext {
  readonly project: Project;
  readonly renderer: Renderer;
  readonly env: Environment;
  readonly self: Host["self"];
  readonly signal: AbortSignal;
  readonly emit: Emit;
}

/** As `var()` gives them. One that can be rendered only in a model stays as it is written. */
async function varsOf({ renderer }: ScriptContext, node: Node): Promise<JsonObject> {
  const vars = { ...renderer.vars(node) };
  for (const [name, value] of Object.entries(vars)) {
    if (typeof value !== "string" || !/\{[{%]/.test(value)) continue;
    try {
      vars[name] = (await renderer.renderText(node, value, { silent: true })).sql;
    } catch (error) {
      if (!(error instanceof WhorlError)) throw error;
    }
  }
  return vars;
}

export async function sharedContext(run: ScriptContext, node: Node): Promise<JsonObject> {
  const { name, type, database, schema } = run.project.target;
  return { vars: await varsOf(run, node), target: { name, type, database, schema } };
}

export function launchOf(run: ScriptContext, node: Node, script: string, context: JsonObject): Launch {
  const { project, self, env, signal, emit } = run;
  const log = (line: string): void => emit({ kind: "log", level: "info", text: `${labelOf(node)}: ${line}` });
  const hosts = join(dirname(self.at(-1) ?? ""), "hosts");
  return { projectDir: project.dir, workDir: project.targetPath, script, hosts, env, signal, context, log };
}
