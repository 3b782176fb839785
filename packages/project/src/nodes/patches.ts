// Pairs each draft with what a property file says of it. A versioned model's entry stands for several.
import { didYouMean, placeText } from "@whorl/core";
import { KINDS } from "../config/defaults.ts";
import { type Layer, layerOf } from "../config/project-config.ts";
import type { Entry } from "../files/entry.ts";
import type { Declared, Properties, Section } from "../files/properties.ts";
import type { Parse } from "../parse-context.ts";
import type { NodeDraft } from "./drafts.ts";
import type { Audited } from "./generic-audits.ts";
import { versionPatches } from "./versions.ts";

export type Version = string | number;

export interface Patch {
  readonly declared: Declared;
  /** The names of the files that may define it, the likeliest first. */
  readonly definedIn: readonly string[];
  /** For a version, the model's entry with the version's own keys over it. */
  readonly entry: Entry;
  readonly config: Layer;
  readonly columns: readonly Entry[];
  /** The entry that lists the audits of the whole node. */
  readonly audits: Entry;
  readonly version?: Version;
  readonly latest?: Version;
}

const TYPES = new Map<Section, NodeDraft["type"]>([
  ["models", "model"],
  ["seeds", "seed"],
  ["snapshots", "snapshot"],
  ["analyses", "analysis"],
  ["data_tests", "test"],
  ["functions", "function"],
]);
const REFERABLE: readonly string[] = ["model", "seed", "snapshot"];
const ALSO_CONFIG = ["meta", "docs", "group", "contract", "access"];

interface Matched {
  readonly patched: readonly { readonly draft: NodeDraft; readonly patch: Patch | undefined }[];
  readonly audited: readonly Audited[];
}

export function matchPatches(parse: Parse, drafts: readonly NodeDraft[], properties: Properties): Matched {
  const { problems } = parse;
  const byName = new Map<string, NodeDraft[]>();
  for (const draft of drafts) byName.set(draft.name, [...(byName.get(draft.name) ?? []), draft]);
  const patches = new Map<NodeDraft, Patch>();
  const audited: Audited[] = [];

  function apply(section: Section, type: NodeDraft["type"], patch: Patch): void {
    const { pkg, entry, name } = patch.declared;
    const candidates = patch.definedIn.map((each) => (byName.get(each) ?? []).filter((draft) => draft.type === type));
    const own = candidates.map((list) => list.filter((draft) => draft.pkg === pkg)).find((list) => list.length > 0);
    // A project may describe a package's node, but not give it versions.
    const others = patch.version === undefined ? (candidates[0] ?? []).filter((draft) => draft.pkg !== pkg) : [];
    // A node that takes the place of a package's disabled one takes its description too, unless it has its own.
    const isReplaced = others.length > 0 && pkg !== parse.root && own?.every((draft) => isSwitchedOff(parse, draft));
    const heirs = isReplaced ? others.filter((draft) => !describes(draft, properties[section])) : [];
    const matched = heirs.length > 0 ? heirs : (own ?? others);
    if (REFERABLE.includes(type)) audited.push(auditedOf(section, patch));
    if (matched.length === 0) warnOfNoNode(parse, section, patch, byName);
    for (const draft of matched) {
      const other = patches.get(draft)?.declared.entry.place;
      if (other) entry.fail("name", `'${name}' is described twice`, `The other entry is at ${placeText(other)}.`);
      patches.set(draft, patch);
    }
  }

  for (const [section, type] of TYPES) {
    problems.each(properties[section], (declared) => {
      const { entry, name } = declared;
      if (type !== "model" && entry.get("access")) {
        const data = { field_name: "access", resource_type: type, node_name: name };
        problems.warn("ValidationWarning", `'access' is ignored, as '${name}' is no model`, entry.placeOf("access"), {
          grade: "advice",
          data,
        });
      }
      const config = layerOf(entry, ALSO_CONFIG);
      const whole = { declared, definedIn: [name], entry, config, columns: entry.children("columns"), audits: entry };
      const versioned = type === "model" && entry.list("versions").length > 0;
      for (const patch of versioned ? versionPatches(whole) : [whole]) apply(section, type, patch);
    });
  }
  return { patched: drafts.map((draft) => ({ draft, patch: patches.get(draft) })), audited };
}

function isSwitchedOff({ root }: Parse, { type, fqn }: NodeDraft): boolean {
  const layers = root.config.layers(KINDS[type].section, fqn);
  return layers.findLast(({ values }) => values.enabled !== undefined)?.values.enabled === false;
}

function describes(draft: NodeDraft, entries: readonly Declared[]): boolean {
  return entries.some(({ pkg, name }) => pkg === draft.pkg && name === draft.name);
}

function auditedOf(section: Section, { declared, version, audits, columns }: Patch): Audited {
  const { name, entry } = declared;
  return {
    declared,
    label: version === undefined ? name : `${name}_v${version}`,
    subject: { ref: { name, package: null, version: version ?? null } },
    fileKey: `${section}.${name}`,
    audits,
    columns,
    quoteColumns: entry.flag("quote_columns") ?? false,
    tags: [],
  };
}

function warnOfNoNode(
  { problems }: Parse,
  section: Section,
  patch: Patch,
  byName: ReadonlyMap<string, NodeDraft[]>,
): void {
  const [name = ""] = patch.definedIn;
  const { place } = patch.declared.entry;
  const other = byName.get(name)?.find(({ type }) => type !== TYPES.get(section));
  if (other) {
    problems.warn("WrongResourceSchemaFile", `'${name}' is a ${other.type}, but is listed under '${section}'`, place);
    return;
  }
  const text = `There is no ${TYPES.get(section)} named '${name}' to describe. ${didYouMean(name, byName.keys()) ?? ""}`;
  problems.warn("NoNodeForYamlKey", text.trim(), place);
}
