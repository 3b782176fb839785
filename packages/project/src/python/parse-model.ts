// What dbt asks of a Python model's file, and the template that has the same refs and config.
import { asJinja, type DbtCall, dbtCalls } from "./calls.ts";
import { PythonCode } from "./tokens.ts";

const SIGNATURE = "Define it once, as: def model(dbt, session):";
const JINJA = /\{\{.*?\}\}|\{%.*?%\}/s;

function indentAt({ text, tokens }: PythonCode, index: number): number {
  const at = tokens[index]?.at;
  return at === undefined ? 0 : at - text.lastIndexOf("\n", at) - 1;
}

/** The index of the next symbol outside all brackets, or of the line's end, that is one of these. */
function nextOf(code: PythonCode, from: number, symbols: readonly string[]): number {
  return code.tokens.findIndex(
    ({ kind, depth }, at) => at >= from && (kind === "end" || (depth === 0 && symbols.includes(code.word(at) ?? ""))),
  );
}

/** The names before any `*`, of the function whose `def` is at this index. */
function parametersOf(code: PythonCode, def: number): string[] {
  const names: string[] = [];
  for (let at = def + 3; (code.tokens[at]?.depth ?? 0) > 0; at++) {
    const isFirst = at === def + 3 || (code.word(at - 1) === "," && code.tokens[at - 1]?.depth === 1);
    if (isFirst && code.word(at) === "*") break;
    if (isFirst && code.tokens[at]?.kind === "name") names.push(code.word(at) ?? "");
  }
  return names;
}

/** The index at which that function's last statement starts. */
function lastStatementOf(code: PythonCode, def: number): number {
  const colon = nextOf(code, def, [":"]);
  const isBlock = code.tokens[colon + 1]?.kind === "end";
  let last = colon + (isBlock ? 2 : 1);
  const indent = isBlock ? indentAt(code, last) : Infinity;
  for (let line = last; line > 0 && indentAt(code, line) >= indent; line = nextOf(code, line, []) + 1)
    if (indentAt(code, line) === indent) last = line;
  for (let at = nextOf(code, last, [";"]); code.word(at) === ";"; at = nextOf(code, at + 1, [";"]))
    if (code.tokens[at + 1]?.kind !== "end") last = at + 1;
  return last;
}

function returnsTuple(code: PythonCode, statement: number): boolean {
  const value = code.tokens.slice(statement + 1, nextOf(code, statement, [";"]));
  const isBracketed = code.word(statement + 1) === "(" && value.filter(({ depth }) => depth === 0).length === 2;
  return value.some(({ kind, text, depth }) => kind === "symbol" && text === "," && depth === Number(isBracketed));
}

function checkModelFunction(code: PythonCode): void {
  const found = code.tokens.flatMap(({ at }, def) =>
    code.word(def) === "def" && code.word(def + 1) === "model" ? { def, at } : [],
  );
  const [model] = found;
  if (!model || found.length > 1)
    code.fail(found[1]?.at ?? 0, `A Python model needs one function named model, and has ${found.length}`, SIGNATURE);
  const parameters = parametersOf(code, model.def);
  if (parameters.length !== 2 || parameters[0] !== "dbt")
    code.fail(model.at, "The function model must take two arguments, the first named dbt", SIGNATURE);
  const last = lastStatementOf(code, model.def);
  if (code.word(last) !== "return" || returnsTuple(code, last))
    code.fail(code.tokens[last]?.at ?? model.at, "The function model must end by returning one data frame or relation");
}

/** The keys that the model reads, as dbt's manifest lists them in its config. */
function keysUsed(calls: readonly DbtCall[]): DbtCall[] {
  const column = (name: DbtCall["name"], at: number): DbtCall["args"] =>
    calls.filter((call) => call.name === name).map(({ args }) => args[at] ?? null);
  const keywords = {
    ...{ config_keys_used: column("config.get", 0), config_keys_defaults: column("config.get", 1) },
    ...{ meta_keys_used: column("config.meta_get", 0), meta_keys_defaults: column("config.meta_get", 1) },
  };
  return calls.some(({ name }) => name.endsWith("get")) ? [{ name: "config", args: [], keywords }] : [];
}

/** Throws for a file that dbt would refuse. Other mistakes of syntax are found by Python, when the model runs. */
export function templateOfPython(text: string, start: PythonCode["start"]): string {
  const code: PythonCode = new PythonCode(text, start);
  const jinja = JINJA.exec(text);
  if (jinja)
    code.fail(jinja.index, "A Python model cannot hold Jinja", "Use dbt.ref(), dbt.source() and dbt.config.get().");
  if (code.tokens.length > 0) checkModelFunction(code);
  const calls = dbtCalls(code);
  const made = [...calls.filter(({ name }) => !name.endsWith("get")), ...keysUsed(calls)];
  return made.map((call) => `{{ ${asJinja(call)} }}`).join("");
}
