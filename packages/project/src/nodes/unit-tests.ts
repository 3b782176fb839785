// Unit tests: one node for each version of the model that a test covers, with its inputs resolved.
import { type DataNode, type Fixture, type JsonObject, labelOf, type ModelNode, type UnitTestNode } from "@whorl/core";
import type { TemplateSubject } from "../context/setup.ts";
import type { Entry } from "../files/entry.ts";
import { belowTopFolder, type Declared, fqnOf, type Properties } from "../files/properties.ts";
import type { Linker } from "../graph/linker.ts";
import type { Parse } from "../parse-context.ts";
import { declaredNode } from "./declared-node.ts";
import type { Docs } from "./docs.ts";
import { readFixture } from "./fixtures.ts";
import { inspectCall } from "./mentions.ts";
import { unitTestChecksum } from "./unit-test-checksum.ts";

export function readUnitTests(parse: Parse, properties: Properties, docs: Docs, linker: Linker): UnitTestNode[] {
  return parse.problems.each(properties.unit_tests, (declared): UnitTestNode | UnitTestNode[] => {
    const { pkg, source, name, entry } = declared;
    const model = entry.required("model");
    const base = declaredNode(parse, "unit_test", declared, docs, fqnOf(pkg, belowTopFolder(source), model, name));
    const models = testedModels(declared, linker);
    const inputs = entry.children("given").map((given) => inputOf(parse, base, given, linker));
    const enabled = base.config.enabled && models.length > 0;
    if (entry.get("expect") === undefined) entry.fail("expect", "'expect' is missing");
    const test = {
      ...base,
      config: { ...base.config, enabled },
      unique_id: `unit_test.${pkg.name}.${model}.${name}`,
      model,
      given: inputs.map(({ entry: given, input, node }) => ({ input, ...givenRows(parse, declared, given, node) })),
      expect: readFixture(pkg, entry.child("expect")),
      overrides: entry.get("overrides") ? overridesOf(entry.child("overrides")) : null,
      versions: entry.get("versions") ? { include: null, exclude: null, ...entry.data("versions") } : null,
    };
    if (!enabled) return { ...test, whorl: { ...base.whorl, inputs: [] } };
    const checksum = unitTestChecksum(test, test.versions);
    const unknown = inputs.find(({ input, node }) => input !== "this" && !node);
    const fault = unknown && `The input ${unknown.input} does not exist, or is disabled`;
    return models.map((tested) => {
      checkIncremental(entry, test, tested);
      const { unique_id: id, version, schema } = tested;
      const ids = inputs.map(({ node }) => node?.unique_id ?? id);
      return {
        ...test,
        ...{ checksum, schema, version },
        unique_id: version === null ? test.unique_id : `${test.unique_id}_v${version}`,
        depends_on: { macros: [], nodes: [id] },
        whorl: { ...base.whorl, inputs: ids, ...(fault && { fault }) },
      };
    });
  });
}

/** Empty where the model is disabled. */
function testedModels({ pkg, entry }: Declared, linker: Linker): ModelNode[] {
  const name = entry.required("model").split(" ")[0] ?? "";
  const named = linker.modelsNamed(name, pkg.name);
  if (named.length === 0) entry.fail("model", `There is no model named '${name}' to test`, linker.nearRefs(name));
  const versions = entry.child("versions");
  const [include, exclude] = [versions.texts("include"), versions.texts("exclude")];
  const chosen = named.filter(({ version }) =>
    exclude.length > 0 ? !exclude.includes(String(version)) : include.length === 0 || include.includes(String(version)),
  );
  if (chosen.length === 0) entry.fail("versions", `'${name}' has none of the versions that this test asks for`);
  return chosen.filter(({ config }) => config.enabled);
}

function inputOf(
  parse: Parse,
  test: TemplateSubject,
  entry: Entry,
  linker: Linker,
): { entry: Entry; input: string; node?: DataNode } {
  const input = entry.required("input");
  if (input === "this") return { entry, input };
  const whorl = { ...test.whorl, line: entry.place.line ?? 1 };
  const { refs, sources } = inspectCall(parse, { ...test, whorl }, input);
  const { index } = linker;
  const node = refs[0]
    ? index.ref(refs[0], test.package_name)
    : sources[0] && index.source(...sources[0], test.package_name);
  return { entry, input, node };
}

function givenRows({ packages }: Parse, { pkg }: Declared, given: Entry, input: DataNode | undefined): Fixture {
  const seeds =
    input?.resource_type === "seed" ? packages.find(({ name }) => name === input.package_name)?.files.seeds : [];
  const file = seeds?.find((each) => each.file === input?.whorl.file);
  if (file?.saved === null && !given.has("rows") && !given.has("fixture"))
    given.fail(
      "input",
      `${file.file} is too large to be a fixture`,
      "Give the test 'rows' of its own, or raise --maximum-seed-size-mib.",
    );
  return readFixture(pkg, given, file && { file, delimiter: String(input?.config.delimiter) });
}

function overridesOf(entry: Entry): { macros: JsonObject; vars: JsonObject; env_vars: JsonObject } {
  return { macros: entry.data("macros"), vars: entry.data("vars"), env_vars: entry.data("env_vars") };
}

function checkIncremental(entry: Entry, test: Pick<UnitTestNode, "given" | "overrides">, model: ModelNode): void {
  if (!model.depends_on.macros.includes("macro.dbt.is_incremental")) return;
  const incremental = test.overrides?.macros.is_incremental;
  if (typeof incremental !== "boolean") {
    const hint = "Add 'overrides: {macros: {is_incremental: false}}', or true.";
    entry.fail("name", `'${labelOf(model)}' calls is_incremental(), so the test must say what that gives`, hint);
  }
  if (incremental && !test.given.some(({ input }) => input === "this"))
    entry.fail(
      "given",
      "An incremental run needs the rows that are there already",
      "Add '- input: this' with its rows.",
    );
}
