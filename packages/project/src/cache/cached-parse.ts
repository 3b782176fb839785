// Reuses the last parse while every file, setting and environment variable that it read is the same.
import type { Setup } from "../context/setup.ts";
import type { ProjectSources } from "../files/project-sources.ts";
import type { Parsed } from "../parse-project.ts";
import { withEdits } from "./edited-models.ts";
import { type PackedNodes, pack, unpack } from "./packed-nodes.ts";

/** With more models edited since the stored parse, a new one is made and stored. */
const MOST_EDITS = 20;

/** Hashes of all that a parse reads, environment variables aside. */
export interface ParseHashes {
  /** Of everything but the text of models. */
  readonly rest: string;
  /** Of each model's text, in the order of their files. */
  readonly models: readonly string[];
}

interface Stored extends ParseHashes {
  /** The names of the variables that it read. Their values enter only `envDigest`. */
  readonly env: readonly string[];
  readonly envDigest: string;
  readonly parsed: Omit<Parsed, "nodes"> & { readonly nodes: PackedNodes };
}

type Known = Omit<Setup, "macros">;

export function inputsOf(
  { hash, target, cliVars }: Known,
  { settings, packages, selectors }: ProjectSources,
): ParseHashes {
  const parts = [JSON.stringify([settings.summary.dbtVersion, target, cliVars, selectors])];
  const models: string[] = [];
  for (const { prefix, text, entry, files } of packages) {
    parts.push(JSON.stringify([prefix, text, entry.value]));
    for (const [kind, list] of Object.entries(files)) {
      parts.push(kind);
      for (const { file, saved } of list) {
        parts.push(file);
        (kind === "models" ? models : parts).push(saved === null ? "" : hash(saved));
      }
    }
  }
  return { rest: hash(parts.join("\0")), models };
}

function reused(known: Known, sources: ProjectSources, inputs: ParseHashes, stored: Stored): Parsed | undefined {
  const models = sources.packages.flatMap(({ files }) => files.models);
  const edited = models.filter((_, at) => inputs.models[at] !== stored.models[at]);
  if (edited.length > MOST_EDITS) return undefined;
  const parsed = { ...stored.parsed, nodes: unpack(stored.parsed.nodes) };
  return edited.length === 0 ? parsed : withEdits(known, sources, parsed, new Set(edited.map(({ file }) => file)));
}

/** `digest` is the same for as long as `parsed` is. */
export function cachedParse(
  known: Known,
  sources: ProjectSources,
  inputs: ParseHashes,
  parse: () => Parsed,
): { readonly parsed: Parsed; readonly digest: string } {
  const { cache, hash, env, observed } = known;
  const digestOf = (names: readonly string[]): string => hash(JSON.stringify(names.map((name) => [name, env[name]])));
  // A section for each target, so that moving between them costs nothing and reads only the one that is needed.
  const section = `project-${hash(String(known.target.name))}`;
  const stored = cache.get<Stored>(section, "last");
  // The settings are among the inputs as they were rendered, so what they read no longer matters.
  observed.unrepeatable = false;
  const holds = stored?.rest === inputs.rest && stored.envDigest === digestOf(stored.env);
  if (holds) for (const name of stored.env) observed.env.add(name);
  const old = holds ? reused(known, sources, inputs, stored) : undefined;
  const parsed = old ?? parse();

  const names = [...observed.env].sort();
  const envDigest = digestOf(names);
  const digest = hash(JSON.stringify([inputs, envDigest]));
  if (observed.unrepeatable) return { parsed, digest: hash(digest + JSON.stringify(parsed)) };
  if (!old && known.invocation.cache) {
    const packed = { ...parsed, nodes: pack(parsed.nodes) };
    cache.set<Stored>(section, "last", { ...inputs, env: names, envDigest, parsed: packed });
  }
  return { parsed, digest };
}
