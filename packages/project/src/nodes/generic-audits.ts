// The audits that property files declare on nodes and on their columns.
import { didYouMean, type JsonObject, plainYaml } from "@whorl/core";
import { resolveConfig } from "../config/resolve-config.ts";
import type { RefTarget } from "../context/node-index.ts";
import type { Entry } from "../files/entry.ts";
import { belowTopFolder, type Declared, fqnOf, propertyScope } from "../files/properties.ts";
import type { Package, Parse, Unlinked } from "../parse-context.ts";
import type { Findings } from "../render/inspector.ts";
import { createYamlRenderer, type YamlRenderer } from "../render/yaml-renderer.ts";
import { type AuditEntry, auditsKey, readAuditEntry } from "./audit-entry.ts";
import { auditId, auditNames } from "./audit-names.ts";
import { tagsOf } from "./columns.ts";
import type { Docs } from "./docs.ts";
import { NO_FINDINGS } from "./mentions.ts";
import { defaultPlacement, labelsOf, nodeQuoting, placeNode } from "./placement.ts";

/** A node's entry, as its audits see it. */
export interface Audited {
  readonly declared: Declared;
  /** How the node appears in its audits' names. */
  readonly label: string;
  readonly subject: { readonly ref: RefTarget } | { readonly source: readonly [source: string, table: string] };
  readonly fileKey: string;
  readonly audits: Entry;
  readonly columns: readonly Entry[];
  readonly quoteColumns: boolean;
  readonly tags: readonly string[];
}

interface Written extends AuditEntry {
  readonly on: Audited;
  readonly column: string | undefined;
  readonly tags: readonly string[];
}

const BUILT_IN = ["unique", "not_null", "accepted_values", "relationships"];
const NO_CHECKSUM = { name: "none", checksum: "" };
const SHOWN = { show: true, node_color: null };

export function genericAudits(parse: Parse, subjects: readonly Audited[], docs: Docs): Unlinked[] {
  const { setup, problems, dialect } = parse;
  const nested = setup.flags.require_generic_test_arguments_property !== false;
  const renderers = new Map<Package, YamlRenderer>(
    parse.packages.map((pkg) => [pkg, createYamlRenderer(setup, propertyScope(parse, pkg))]),
  );
  const macroNames = [...setup.macros.values()].map(({ name }) => name);
  const defined = new Set(
    macroNames.filter((name) => name.startsWith("test_")).map((name) => name.slice("test_".length)),
  );

  const listedBy = (on: Audited, owner: Entry): Unlinked[] => {
    const key = auditsKey(owner);
    if (owner.list(key).length === 0) return [];
    const name = owner === on.audits ? undefined : owner.required("name");
    const column = name !== undefined && (owner.flag("quote") ?? on.quoteColumns) ? dialect.quote(name) : name;
    const tags = name === undefined ? on.tags : [...on.tags, ...tagsOf(owner)];
    const context = { renderer: renderers.get(on.declared.pkg) as YamlRenderer, problems, nested, column };
    return problems.each(owner.list(key).keys(), (index) =>
      auditNode(parse, { ...readAuditEntry(owner, key, index, context), on, column, tags }, defined, docs),
    );
  };
  return subjects.flatMap((on) => problems.each([...on.columns, on.audits], (owner) => listedBy(on, owner)));
}

function subjectCall({ subject }: Audited): string {
  if ("source" in subject) return `source('${subject.source[0]}', '${subject.source[1]}')`;
  const { name, version } = subject.ref;
  return version === null ? `ref('${name}')` : `ref('${name}', version='${version}')`;
}

function auditNode(parse: Parse, written: Written, defined: ReadonlySet<string>, docs: Docs): Unlinked {
  const { on, entry, kind, namespace, args } = written;
  const { pkg, source } = on.declared;
  const given = entry.text("name");
  if (written.config.sql_header !== undefined && parse.setup.flags.require_sql_header_in_test_configs !== true) {
    const text = "A test's 'sql_header' is ignored without the flag require_sql_header_in_test_configs.";
    parse.problems.warn("CustomKeyInConfigDeprecation", text, entry.place, {
      grade: "advice",
      data: { key: "sql_header" },
    });
  }
  const prefix = `${namespace ? `${namespace}_` : ""}${"source" in on.subject ? "source_" : ""}`;
  const { name, alias } = given ? { name: given, alias: given } : auditNames(prefix + kind, on.label, args);
  const own = alias === name ? written.config : { ...written.config, alias: written.config.alias ?? alias };
  const exact = { ...args, model: `{{ get_where_subquery(${subjectCall(on)}) }}` };
  const kwargs = plainYaml(exact) as JsonObject;
  const fqn = fqnOf(pkg, belowTopFolder(source), name);
  const request = { type: "test", pkg, fqn, placeOfCall: () => entry.place } as const;
  const early = {
    name,
    resource_type: "test" as const,
    package_name: pkg.name,
    path: `${alias}.sql`,
    original_file_path: source.original,
    unique_id: auditId(pkg.name, name, { namespace, name: kind, kwargs: exact }),
    fqn,
    ...defaultPlacement(parse, name),
    checksum: NO_CHECKSUM,
    ...resolveConfig(parse, { ...request, calls: [own] }),
    ...docs.describe(pkg, entry),
    columns: {},
    docs: SHOWN,
    patch_path: null,
    raw_code: `{{ ${namespace ? `${namespace}.` : ""}test_${kind}(**_dbt_generic_test_kwargs) }}`,
    language: "sql",
    column_name: written.column ?? null,
    file_key_name: on.fileKey,
    attached_node: null,
    test_metadata: { name: kind, kwargs, namespace },
    whorl: {
      file: source.file,
      line: entry.place.line ?? 1,
      ...(JSON.stringify(kwargs) !== JSON.stringify(exact) && { kwargs: exact }),
      ...unknownKind(kind, defined),
    },
  };

  const plain = (kind === "unique" || kind === "not_null") && !namespace && !defined.has(kind);
  const found: Findings =
    plain || early.whorl.fault || !early.config.enabled
      ? { ...NO_FINDINGS, macros: plain ? [`macro.dbt.test_${kind}`] : [] }
      : (parse.problems.attempt(() => parse.inspector.inspect(early)) ?? NO_FINDINGS);
  // What YAML gives wins over the defaults that the audit's macro sets.
  const configured = found.configs.length > 0 && resolveConfig(parse, { ...request, calls: [...found.configs, own] });
  const { config } = configured || early;
  const settled = { ...early, ...configured, ...labelsOf(config, [...written.tags].sort()) };
  return {
    ...settled,
    ...placeNode(parse, settled),
    depends_on: { macros: ownMacroFirst(found.macros, kind), nodes: [] },
    whorl: { ...early.whorl, ...nodeQuoting(parse, config) },
    ...mentionsOf(on, found),
  };
}

/** Packages take the first of an audit's macros for its kind. */
function ownMacroFirst(macros: readonly string[], kind: string): string[] {
  const rank = (id: string): number => Number(!id.endsWith(`.test_${kind}`));
  return macros.toSorted((a, b) => rank(a) - rank(b));
}

/** The subject comes last among them, as in dbt, which is how the linker knows it. */
function mentionsOf(
  { subject }: Audited,
  { refs, sources, metrics, functions }: Findings,
): Omit<Findings, "configs" | "macros"> {
  if ("source" in subject) {
    const others = sources.filter(([name, table]) => name !== subject.source[0] || table !== subject.source[1]);
    return { refs, sources: [...others, subject.source], metrics, functions };
  }
  const { name, version } = subject.ref;
  const others = refs.filter((ref) => ref.name !== name || ref.package !== null || `${ref.version}` !== `${version}`);
  return { refs: [...others, subject.ref], sources, metrics, functions };
}

/** As in dbt, this fails the audit when it runs, and not the project. */
function unknownKind(kind: string, defined: ReadonlySet<string>): { fault?: string } {
  if (BUILT_IN.includes(kind) || defined.has(kind)) return {};
  const hint = didYouMean(kind, [...BUILT_IN, ...defined]) ?? "If a package defines it, run `whorl deps`.";
  return { fault: `There is no generic test named '${kind}'. ${hint}` };
}
