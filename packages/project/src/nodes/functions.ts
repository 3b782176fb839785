// What a function has that other nodes lack: a language, a signature, and overloads, whose files are no nodes of their own.
import { didYouMean, type FunctionNode, type JsonObject, plainYaml } from "@whorl/core";
import type { Entry } from "../files/entry.ts";
import { type Declared, fileIdOf } from "../files/properties.ts";
import type { Parse, Unlinked } from "../parse-context.ts";
import type { Docs } from "./docs.ts";
import { joinFindings, NO_FINDINGS } from "./mentions.ts";

type UnlinkedFunction = Unlinked & FunctionNode;

export function languageOf(file: string): FunctionNode["language"] {
  return /\.py$/i.test(file) ? "python" : /\.js$/i.test(file) ? "javascript" : "sql";
}

function descriptionOf({ pkg }: Declared, docs: Docs, entry: Entry): string | null {
  return docs.describe(pkg, entry).description || null;
}

/** `entry` is the function's own, or one of its overloads'. */
export function signatureOf(declared: Declared, docs: Docs, entry: Entry): JsonObject {
  let defaulted: string | undefined;
  const given = entry.children("arguments").map((each) => {
    const [name, value] = [each.required("name"), plainYaml(each.get("default_value") ?? null)];
    if (typeof value === "object" && value !== null)
      each.fail("default_value", `The default_value of '${name}' must be a number, true, false, or SQL as text`);
    if (value === null && defaulted !== undefined) {
      const message = `The argument '${name}' of '${declared.name}' has no default_value, but comes after '${defaulted}', which has one`;
      each.fail("name", message, "Put the arguments that have a default last.");
    }
    if (value !== null) defaulted = name;
    return {
      name,
      data_type: each.required("data_type"),
      description: descriptionOf(declared, docs, each),
      default_value: value,
    };
  });
  const result = entry.get("returns") === undefined ? undefined : entry.child("returns");
  const returns = result && {
    data_type: result.required("data_type"),
    description: descriptionOf(declared, docs, result),
  };
  return { arguments: given, ...(returns && { returns }) };
}

/** The nodes, with each overload's file made part of its function. */
export function withOverloads(
  parse: Parse,
  nodes: readonly Unlinked[],
  entries: readonly Declared[],
  docs: Docs,
): readonly Unlinked[] {
  const overloaded = entries.filter(({ entry }) => entry.get("overloads") !== undefined);
  if (overloaded.length === 0) return nodes;
  const functions = nodes.filter((node): node is UnlinkedFunction => node.resource_type === "function");
  /** By the node that was made of an overload's file, the function that it belongs to. */
  const owners = new Map<Unlinked, FunctionNode>();
  const joined = new Map<Unlinked, Unlinked>();

  function fileOf(own: FunctionNode, entry: Entry): UnlinkedFunction {
    const name = entry.required("defined_in");
    const others = functions.filter((each) => each.package_name === own.package_name && each !== own);
    const file = others.find((each) => each.name === name);
    const owner = file && owners.get(file);
    if (name === own.name) entry.fail("defined_in", `'${name}' cannot be its own overload`, "Name another file.");
    if (!file)
      entry.fail(
        "defined_in",
        `There is no file ${name}.sql among the functions`,
        didYouMean(
          name,
          others.map((each) => each.name),
        ),
      );
    if (owner) entry.fail("defined_in", `'${name}' is an overload of '${owner.name}' already`, "Copy the file.");
    if (file.patch_path !== null)
      entry.fail("defined_in", `'${name}' is described as a function of its own too`, "Remove that entry.");
    owners.set(file, own);
    return file;
  }

  parse.problems.each(overloaded, (declared) => {
    const own = functions.find(({ name, patch_path }) => name === declared.name && patch_path === fileIdOf(declared));
    const listed = declared.entry.children("overloads");
    if (!own || listed.length === 0) return;
    const files: UnlinkedFunction[] = [];
    const overloads = listed.map((entry) => {
      const file = fileOf(own, entry);
      files.push(file);
      const described = { defined_in: file.name, returns: null, description: descriptionOf(declared, docs, entry) };
      return {
        ...described,
        ...signatureOf(declared, docs, entry),
        raw_body: file.raw_code,
        compiled_body: null,
      };
    });
    const findings = [own, ...files].map((each) => ({ ...NO_FINDINGS, ...each, macros: each.depends_on.macros }));
    const { refs, sources, metrics, functions: calls, macros } = joinFindings(findings);
    const whorl = { ...own.whorl, bodies: files.map(({ whorl: { file, line } }) => ({ file, line })) };
    const node = {
      ...own,
      refs,
      sources,
      metrics,
      functions: calls,
      depends_on: { macros, nodes: [] },
      overloads,
      whorl,
    };
    joined.set(own, node as unknown as Unlinked);
  });
  return nodes.flatMap((node) => (owners.has(node) ? [] : (joined.get(node) ?? node)));
}
