// Renders a Python model: its code stays as it is, and each `dbt.ref` and `dbt.source` becomes a query.
import {
  isObject,
  type JsonObject,
  type ModelNode,
  type PythonInput,
  plainYaml,
  type Reads,
  type Rendered,
  type RenderOptions,
  relationOf,
  type SqlNode,
} from "@whorl/core";
import { asJinja, type DbtCall, dbtCalls } from "../python/calls.ts";
import { PythonCode } from "../python/tokens.ts";
import { compileQuery, merged } from "./compile.ts";
import type { ProjectView } from "./project-view.ts";

/** As in dbt, `--empty` and `--sample` leave a ref whole. A project's own `ref` macro may give plain text. */
function templateOf(call: DbtCall): string {
  const input = call.name === "ref" ? "input.render() if input.render is callable else input" : "input";
  return `{% set input = ${asJinja(call)} %}select * from {{ ${input} }}`;
}

function keyOf({ name, args, keywords }: DbtCall): string[] {
  const version = keywords.v ?? keywords.version ?? null;
  return [name, ...args.map(String), ...(version === null ? [] : [`v${version}`])];
}

/** The values that the model asks for by this call. */
function valuesFor(calls: readonly DbtCall[], name: DbtCall["name"], values: JsonObject): JsonObject {
  const keys = calls.filter((call) => call.name === name).map(({ args }) => String(args[0]));
  return plainYaml(Object.fromEntries(Object.entries(values).filter(([key]) => keys.includes(key)))) as JsonObject;
}

export async function compilePython(view: ProjectView, node: SqlNode, options: RenderOptions): Promise<Rendered> {
  const calls = dbtCalls(new PythonCode(node.raw_code, node.whorl));
  const reading = calls.filter(({ name }) => name === "ref" || name === "source");
  const [inputs, reads, notes] = [[] as PythonInput[], [] as Reads[], [] as string[]];
  for (const call of new Map(reading.map((each) => [asJinja(each), each])).values()) {
    const query = await compileQuery(view, node, templateOf(call), options);
    inputs.push({ call: keyOf(call), sql: query.sql });
    reads.push(query.reads);
    notes.push(`dbt.${asJinja(call)} reads: ${query.sql}`.replace(/^/gm, "# "));
  }
  const { config } = node;
  const relation = relationOf(node as ModelNode);
  const { database, schema, identifier } = relation;
  return {
    sql: [node.raw_code, ...(notes.length > 0 ? ["", ...notes] : [])].join("\n"),
    reads: { ...merged(reads), asked: undefined },
    python: {
      inputs,
      config: valuesFor(calls, "config.get", config as JsonObject),
      meta: valuesFor(calls, "config.meta_get", isObject(config.meta) ? config.meta : {}),
      this: { database, schema, identifier, name: view.dialect.name(relation) },
      isIncremental: options.incremental ?? false,
    },
  };
}
