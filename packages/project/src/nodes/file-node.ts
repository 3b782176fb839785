// Makes a node of a draft: runs its template, settles its config and place, and adds its properties.

import { posix } from "node:path";
import {
  hooksOf,
  type JsonObject,
  type ModelNode,
  type Node,
  type NodeConfig,
  type NodeExtras,
  type Place,
  WhorlError,
} from "@whorl/core";
import { configFaults } from "../config/node-rules.ts";
import { resolveConfig } from "../config/resolve-config.ts";
import type { TemplateSubject } from "../context/setup.ts";
import { fileIdOf } from "../files/properties.ts";
import { lineAt } from "../files/read-text.ts";
import type { Parse, Unlinked } from "../parse-context.ts";
import { templateOfPython } from "../python/parse-model.ts";
import type { Findings } from "../render/inspector.ts";
import { readTimeSpine } from "../semantic/time-spine.ts";
import { checkConfigKeys } from "../warnings/keys.ts";
import { type Columns, contractChecksum, modelConstraints, readColumns } from "./columns.ts";
import type { Docs } from "./docs.ts";
import type { NodeDraft } from "./drafts.ts";
import { languageOf, signatureOf } from "./functions.ts";
import { inspectCall, joinFindings, NO_FINDINGS } from "./mentions.ts";
import type { Patch } from "./patches.ts";
import { defaultPlacement, labelsOf, namingFault, nodeQuoting, placeNode } from "./placement.ts";
import { pointerExtras } from "./pointer.ts";

interface Described {
  readonly patch: Patch;
  readonly docs: Docs;
}

const UNDESCRIBED = { description: "", doc_blocks: [], columns: {}, patch_path: null };

export function fileNode(parse: Parse, draft: NodeDraft, described?: Described): Unlinked {
  const { type, pkg } = draft;
  const patch = described?.patch;
  const faultsBefore = parse.problems.met;
  const language = languageOf(draft.original);
  // A function is a template in any language.
  const python = language === "python" && type !== "function";
  const identity = identityOf(draft, patch);
  const request = { type, pkg, fqn: identity.fqn, properties: python ? asTable(draft, patch) : patch?.config };
  const initial = resolveConfig(parse, request);
  const whorl = { file: posix.normalize(pkg.prefix + draft.original), line: draft.line };
  const early = {
    ...identity,
    ...defaultPlacement(parse, identity.name),
    ...(described ? propertiesOf(parse, described) : UNDESCRIBED),
    ...initial,
    ...(type !== "seed" && { language }),
    whorl,
  };

  const own = inspectCode(parse, early, python);
  const placeOfCall = (key: string): Place =>
    placeIn(draft, whorl.file, new RegExp(`\\b${key.replace(/\W/g, ".")}\\b`));
  const configured =
    own.configs.length > 0 ? resolveConfig(parse, { ...request, calls: own.configs, placeOfCall }) : initial;
  const { config } = configured;
  for (const call of own.configs) checkConfigKeys(parse.problems, call, placeOfCall);
  const isDoubtful = parse.problems.met > faultsBefore || parse.problems.hasUnreadFile;
  if (isDoubtful) parse.problems.doubtful.add(identity.unique_id);
  const fault = python ? {} : namingFault(parse, early, own.configs);
  const settled = {
    ...early,
    ...configured,
    ...labelsOf(config, draft.tags),
    docs: config.docs ?? { show: true, node_color: null },
    ...(type === "model" && modelKeys(config, early.columns, patch)),
    ...(type === "function" && functionKeys(parse, described)),
    whorl: {
      ...whorl,
      checksums: draft.checksums,
      ...nodeQuoting(parse, config),
      ...batching(parse, config),
      ...fault,
    },
  };
  const placed = Object.assign(settled, placeNode(parse, settled));

  const { refs, sources, metrics, functions, macros } = config.enabled
    ? joinFindings([own, ...inspectConfig(parse, placed as TemplateSubject as Node)])
    : own;
  const mentions = { refs, sources, metrics, functions };
  if (type === "seed" && Object.values(mentions).some((list) => list.length > 0))
    parse.problems.report(
      "BAD_CONFIG",
      `The seed '${draft.name}' cannot depend on other nodes, but a hook of it does`,
      {
        place: whorl,
        hint: "Use {{ this }} for the seed itself.",
      },
    );
  const whole = { ...placed, ...(type !== "seed" && mentions), depends_on: { macros, nodes: [] } };
  const node = whole as TemplateSubject as Unlinked;
  for (const fault of config.enabled && !isDoubtful ? configFaults(node) : [])
    parse.problems.report("BAD_CONFIG", `The ${type} '${node.name}' ${fault}`, { place: whorl });
  const extras = pointerExtras(parse, node);
  return extras.pointer ? ({ ...node, whorl: { ...node.whorl, ...extras } } as Unlinked) : node;
}

type Identity = Pick<
  ModelNode,
  "name" | "package_name" | "path" | "original_file_path" | "unique_id" | "fqn" | "checksum" | "raw_code"
> & { readonly resource_type: NodeDraft["type"] };

function identityOf(draft: NodeDraft, patch: Patch | undefined): Identity {
  const { type, pkg, path, checksum } = draft;
  const name = patch?.declared.name ?? draft.name;
  const suffix = patch?.version === undefined ? [] : [`v${patch.version}`];
  return {
    name,
    resource_type: type,
    package_name: pkg.name,
    path,
    original_file_path: draft.original,
    unique_id: [type, pkg.name, name, ...suffix].join("."),
    fqn: [...draft.fqn.slice(0, -1), name, ...suffix],
    checksum,
    raw_code: draft.code,
    ...(type === "model" && { version: patch?.version ?? null, latest_version: patch?.latest ?? null }),
    ...draft.extra,
  };
}

function propertiesOf(
  parse: Parse,
  { patch, docs }: Described,
): Pick<ModelNode, "description" | "columns" | "patch_path"> {
  const { declared, entry, columns } = patch;
  return {
    ...docs.describe(declared.pkg, entry),
    columns: readColumns(parse, declared.pkg, columns, docs),
    patch_path: fileIdOf(declared),
  };
}

/** A Python model is a table, whatever dbt_project.yml gives its folder. */
function asTable({ type, pkg }: NodeDraft, patch: Patch | undefined): Patch["config"] | undefined {
  if (type !== "model") return patch?.config;
  return {
    placeOf: () => pkg.entry.place,
    ...patch?.config,
    values: { materialized: "table", ...patch?.config.values },
  };
}

function batching({ setup }: Parse, config: NodeConfig): Pick<NodeExtras, "isUnbatched"> {
  const isUnbatched =
    config.incremental_strategy === "microbatch" &&
    setup.flags.require_batched_execution_for_custom_microbatch_strategy === false &&
    setup.macros.has(`macro.${setup.projectName}.get_incremental_microbatch_sql`);
  return isUnbatched ? { isUnbatched } : {};
}

function placeIn({ code, line }: NodeDraft, file: string, pattern: RegExp): Place {
  return { file, line: line + lineAt(code, Math.max(0, code.search(pattern))) - 1 };
}

/** A node that fails is still made, so that its readers get no errors of their own. One that will never run may fail. */
function inspectCode({ inspector, problems }: Parse, node: TemplateSubject, python: boolean): Findings {
  const code = node.raw_code ?? "";
  if (python ? node.resource_type !== "model" : !code.includes("{")) return NO_FINDINGS;
  const inspect = (): Findings => inspector.inspect(node, python ? templateOfPython(code, node.whorl) : undefined);
  if (node.config.enabled) return problems.attempt(inspect) ?? NO_FINDINGS;
  try {
    return inspect();
  } catch (error) {
    if (error instanceof WhorlError) return NO_FINDINGS;
    throw error;
  }
}

/** Hooks and foreign keys name parents too. A key may point at its own model. */
function inspectConfig(parse: Parse, node: Node): Findings[] {
  const hooks = hooksOf(node).filter(({ sql }) => sql.includes("{"));
  const inHooks = parse.problems.each(hooks, ({ sql }) => parse.inspector.inspect(node, sql));
  if (node.resource_type !== "model") return inHooks;
  const constraints = [...node.constraints, ...Object.values(node.columns).flatMap((column) => column.constraints)];
  const keys = constraints.filter(({ type, to }) => type === "foreign_key" && to);
  const inKeys = parse.problems.each(keys, ({ to }) => inspectCall(parse, node, String(to)));
  return [...inHooks, ...inKeys.filter(({ refs }) => refs[0]?.name !== node.name)];
}

function modelKeys(config: NodeConfig, columns: Columns, patch: Patch | undefined): JsonObject {
  const constraints = patch ? modelConstraints(patch.entry) : [];
  const { enforced = false, alias_types = true } = config.contract as JsonObject;
  const checksum = enforced && patch ? contractChecksum(columns, constraints, String(config.materialized)) : null;
  return {
    access: config.access,
    constraints,
    contract: { enforced, alias_types, checksum },
    deprecation_date: patch ? deprecationDate(patch) : null,
    primary_key: [],
    time_spine: patch ? readTimeSpine(patch, columns) : null,
  };
}

/** A date without a zone is in UTC. */
function deprecationDate({ entry }: Patch): string | null {
  const text = entry.text("deprecation_date");
  if (text === undefined) return null;
  const [, date, time = "00:00:00", zone = "+00:00"] =
    /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+))? ?(?:Z|([-+][\d:]+))?$/.exec(text) ?? [];
  const iso = `${date}T${time}${zone}`;
  if (!Number.isNaN(Date.parse(iso))) return iso;
  return entry.fail("deprecation_date", `'deprecation_date' must be a date such as 2025-01-31, not '${text}'`);
}

function functionKeys(parse: Parse, described: Described | undefined): JsonObject {
  const { patch, docs } = described ?? {};
  const signature = patch && docs && parse.problems.attempt(() => signatureOf(patch.declared, docs, patch.entry));
  return { arguments: [], returns: { data_type: "", description: null }, ...signature };
}
