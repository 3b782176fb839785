// A user-defined function: all its forms are written together, and any that the project no longer has is taken away.
import { type FunctionNode, nodeFault, type Signature } from "@whorl/core";
import type { FunctionDefinition, FunctionForm, UserFunctions } from "@whorl/dialects";
import type { Build } from "../build.ts";
import { type Materialization, materialization } from "../materialization.ts";

const LANGUAGES = { sql: "SQL", python: "Python", javascript: "JavaScript" };

type Form = Signature & { readonly compiled_code: string };

/** The function itself, and then its overloads. */
function formsOf({ sql, surveyed }: Build, node: FunctionNode): Form[] {
  const overloads = (node.overloads ?? []).map((overload, at) => ({
    arguments: overload.arguments,
    returns: overload.returns ?? node.returns,
    compiled_code: surveyed.rendered?.overloads?.[at] ?? "",
  }));
  return [{ arguments: node.arguments, returns: node.returns, compiled_code: sql }, ...overloads];
}

function forEngine({ arguments: given, returns, compiled_code: sql }: Form): FunctionForm {
  return {
    parameters: given.map(({ name, data_type: type, default_value: value }) => ({
      name,
      type,
      default: value === null ? undefined : String(value),
    })),
    returns: returns.data_type,
    body: sql,
  };
}

function supportFor({ dialect }: Build, node: FunctionNode): UserFunctions {
  const { userFunctions, type: engine } = dialect;
  const type = String(node.config.type);
  if (!userFunctions)
    throw nodeFault(node, "UNSUPPORTED", `${engine} cannot store a function`, "Write it as a macro, or disable it.");
  if (node.language === "sql" && userFunctions.types.includes(type)) return userFunctions;
  const hint = `Write it as a scalar SQL function, or give its statement in a macro named ${engine}__${type}_function_${node.language}.`;
  throw nodeFault(
    node,
    "UNSUPPORTED",
    `whorl makes no ${type} ${LANGUAGES[node.language]} functions on ${engine}`,
    hint,
  );
}

/** The macro is called for each form, which it finds in `model`. */
function byMacro(build: Build, node: FunctionNode, macroId: string): Materialization {
  const { renderer, surveyed, warehouse } = build;
  const macro = macroId.slice(macroId.lastIndexOf(".") + 1);
  const statementOf = (form: Form): Promise<string> =>
    renderer.callMacro({ ...node, ...form }, macro, [{ relation: surveyed.relation, kind: "function" }], {
      ...surveyed.options,
      warehouse,
    });
  const run = async (): Promise<{ readonly kind: "function"; readonly code: string }> => {
    for (const form of formsOf(build, node)) await warehouse.query(await statementOf(form));
    return { kind: "function", code: "OK" };
  };
  return materialization({ preview: async () => [build.sql], change: async () => ({ kind: "opaque", run }) });
}

export function userFunction(build: Build, node: FunctionNode): Materialization {
  const macro = build.renderer.creationMacro(node);
  if (macro) return byMacro(build, node, macro.id);
  const support = supportFor(build, node);
  if (node.returns.data_type === "") {
    const hint = `Describe it in a YAML file: functions: [{name: ${node.name}, arguments: […], returns: {data_type: …}}]`;
    throw nodeFault(node, "BAD_CONFIG", `The function ${node.name} does not say what it returns`, hint);
  }
  const definition: FunctionDefinition = {
    forms: formsOf(build, node).map(forEngine),
    volatility: (node.config.volatility ?? undefined) as FunctionDefinition["volatility"],
  };
  const statements = support.statements(build.surveyed.relation, definition);
  return materialization({ preview: async () => statements, change: async () => ({ kind: "function", definition }) });
}
