// Runs a Python model, and gives the query for the rows that it returned. Nothing is written to the warehouse.
import { resolve } from "node:path";
import { type JsonObject, type Node, nodeFault, type PythonModel, WhorlError } from "@whorl/core";
import { launchOf, runPythonHost, type ScriptContext } from "@whorl/loaders";
import type { Engine, PythonBridge, RowsOf, WorkSession } from "@whorl/warehouse";

export interface PythonContext extends ScriptContext {
  readonly engine: Engine;
  readonly session: WorkSession;
}

type Request =
  | { readonly kind: "input"; readonly call: readonly string[] }
  | { readonly kind: "prepare"; readonly sql: string }
  /** `made` names the tables that the model has created through its session. */
  | {
      readonly kind: "result";
      readonly name: string;
      readonly columns: readonly { readonly name: string; readonly type: string }[];
      readonly made: readonly string[];
    };

export function bridgeOf({ python, dialect }: Engine, node: Node): PythonBridge {
  if (python) return python;
  const message = `whorl cannot run Python models on ${dialect.type}`;
  throw nodeFault(node, "CANNOT_RUN", message, "Rewrite this one in SQL, or exclude it.");
}

function queryFor({ inputs }: PythonModel, call: readonly string[]): string {
  const input = inputs.find((each) => each.call.join("\0") === call.join("\0"));
  if (input) return input.sql;
  const [name, ...args] = call;
  const message = `The model asks for ${args.join(".")}, which no dbt.${name}() in its own file names. Write that call there, with literals.`;
  throw new WhorlError("HIDDEN_REF", message);
}

export async function runPythonModel(
  context: PythonContext,
  node: Node & { readonly raw_code: string },
  model: PythonModel,
  rowsOf: RowsOf = () => undefined,
): Promise<string> {
  const { engine, session, project, emit } = context;
  const bridge = bridgeOf(engine, node);
  const link = await bridge.link(session, rowsOf);
  const { inputs: _inputs, ...given } = model;
  const { file, line } = node.whorl;
  // The blank lines that the parse has trimmed, so that a traceback counts lines as the file does.
  const code = "\n".repeat(line - 1) + node.raw_code;
  const job = { ...given, code, path: resolve(project.dir, file), modulePaths: [...bridge.modulePaths] };
  let result: string | undefined;
  const answer = async (request: Request): Promise<JsonObject> => {
    if (request.kind === "input") return { sql: await link.copy(queryFor(model, request.call)) };
    if (request.kind === "prepare") return (await link.prepare(request.sql)) as JsonObject;
    if (request.made.length > 0) {
      const text = `${node.name} made tables through its session, which last only while it runs: ${request.made.join(", ")}. Make them temporary, or models of their own.`;
      emit({ kind: "warning", name: "PythonTablesNotKept", text, place: node.whorl });
    }
    const { pack, unpack } = link.collect(request.name, request.columns);
    result = unpack;
    return { pack };
  };
  try {
    const launch = launchOf(context, node, file, { ...job, setup: link.setup });
    await runPythonHost({ ...launch, model: { host: bridge.host, cwd: bridge.cwd } }, answer);
  } finally {
    link.close();
  }
  if (result === undefined) throw nodeFault(node, "PYTHON_FAILED", "Python ended before the model returned its rows");
  return result;
}
