// What every script of a project is started with.
import { dirname, join } from "node:path";
import { type JsonObject, labelOf, type Node, WhorlError } from "@whorl/core";
import type { Launch } from "@whorl/loaders";
import type { Request } from "../request.ts";

/** As `var()` gives them. One that can be rendered only in a model stays as it is written. */
async function varsOf({ renderer }: Request, node: Node): Promise<JsonObject> {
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

export async function sharedContext(request: Request, node: Node): Promise<JsonObject> {
  const { name, type, database, schema } = request.project.target;
  return { vars: await varsOf(request, node), target: { name, type, database, schema } };
}

export function launchOf(request: Request, node: Node, script: string, context: JsonObject): Launch {
  const { project, self, env, signal, emit } = request;
  const log = (line: string): void => emit({ kind: "log", level: "info", text: `${labelOf(node)}: ${line}` });
  const hosts = join(dirname(self.at(-1) ?? ""), "hosts");
  return { projectDir: project.dir, workDir: project.targetPath, script, hosts, env, signal, context, log };
}
