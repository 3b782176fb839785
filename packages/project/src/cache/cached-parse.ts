// Reuses the last parse while every file, setting and environment variable that it read is the same.
import { type Node, perObject } from "@whorl/core";
import type { Setup } from "../context/setup.ts";
import type { FileKind } from "../files/package-files.ts";
import type { ProjectSources } from "../files/project-sources.ts";
import type { Parsed } from "../parse-project.ts";
import { withEdits } from "./edits.ts";
import { type PackedNodes, pack, unpack } from "./packed-nodes.ts";

/** With more models to parse again than this, the stored parse is replaced. */
const MOST_EDITS = 20;
/** The files whose edits `withEdits` can carry a parse past. */
const EDITABLE: ReadonlySet<string> = new Set<FileKind>(["models", "macros", "genericTests"]);

/** Hashes of all that a parse reads, environment variables aside. */
interface ParseHashes {
  /** Of everything but the text of editable files. */
  readonly rest: string;
  /** Of each of those, in the order of the files. */
  readonly texts: readonly string[];
}

interface Stored extends ParseHashes {
  /** The names of the variables that it read. Their values enter only `envDigest`. */
  readonly env: readonly string[];
  readonly envDigest: string;
  /** `Observed.macroUsers`, as entries. */
  readonly macroUsers: readonly (readonly [string, readonly string[]])[];
  readonly parsed: Omit<Parsed, "nodes"> & { readonly nodes: PackedNodes };
  /** Of each node. */
  readonly digests: readonly string[];
}

type Known = Omit<Setup, "macros">;

interface CachedParse {
  readonly parsed: Parsed;
  /** It is the same for as long as `parsed` is. */
  readonly digest: string;
  /** A hash of each node, by unique id. */
  readonly digests: ReadonlyMap<string, string>;
}

function inputsOf(
  { hash, target, cliVars }: Known,
  { settings, packages, selectors }: ProjectSources,
): [ParseHashes, editable: string[]] {
  const { dbtVersion, flags, fileVars } = settings.summary;
  const parts = [JSON.stringify([dbtVersion, flags, fileVars, target, cliVars, selectors])];
  const [texts, editable]: [string[], string[]] = [[], []];
  for (const { prefix, text, entry, files } of packages) {
    parts.push(JSON.stringify([prefix, text, entry.value]));
    for (const [kind, list] of Object.entries(files)) {
      parts.push(kind);
      for (const { file, saved } of list) {
        parts.push(file);
        (EDITABLE.has(kind) ? texts : parts).push(saved === null ? "" : hash(saved));
        if (EDITABLE.has(kind)) editable.push(file);
      }
    }
  }
  return [{ rest: hash(parts.join("\0")), texts }, editable];
}

const parsedIn = perObject(({ parsed }: Stored): Parsed => ({ ...parsed, nodes: unpack(parsed.nodes) }));

function reused(known: Known, sources: ProjectSources, stored: Stored, edited: string[]): Parsed | undefined {
  for (const name of stored.env) known.observed.env.add(name);
  if (edited.length === 0) return parsedIn(stored);
  for (const [id, users] of stored.macroUsers) known.observed.macroUsers.set(id, new Set(users));
  return withEdits(known, sources, parsedIn(stored), new Set(edited));
}

export function cachedParse(known: Known, sources: ProjectSources, parse: () => Parsed): CachedParse {
  const { cache, hash, env, observed } = known;
  const digestOf = (names: readonly string[]): string => hash(JSON.stringify(names.map((name) => [name, env[name]])));
  const [inputs, editable] = inputsOf(known, sources);
  // A section for each target, so that moving between them costs nothing and reads only the one that is needed.
  const section = `project-${hash(String(known.target.name))}`;
  const last = cache.get<Stored>(section, "last");
  const stored = last?.rest === inputs.rest && last.envDigest === digestOf(last.env) ? last : undefined;
  // The settings are among the inputs as they were rendered, so what they read no longer matters.
  observed.unrepeatable = false;
  const edited = editable.filter((_, at) => inputs.texts[at] !== stored?.texts[at]);
  const old = stored && reused(known, sources, stored, edited);
  const parsed = old ?? parse();

  const storedNodes = old ? parsedIn(stored).nodes : [];
  let changed = 0;
  const digestAt = (node: Node, at: number): string => {
    if (node === storedNodes[at]) return stored?.digests[at] ?? "";
    changed++;
    return hash(JSON.stringify(node));
  };
  const digests = new Map(parsed.nodes.map((node, at) => [node.unique_id, digestAt(node, at)]));
  const names = [...observed.env].sort();
  const envDigest = digestOf(names);
  const digest = hash(JSON.stringify([inputs, envDigest]));
  if (observed.unrepeatable) return { parsed, digests, digest: hash(digest + JSON.stringify(parsed)) };
  if ((!old || changed > MOST_EDITS) && known.invocation.cache) {
    cache.set<Stored>(section, "last", {
      ...{ ...inputs, env: names, envDigest, digests: [...digests.values()] },
      macroUsers: [...observed.macroUsers].map(([id, users]) => [id, [...users]]),
      parsed: { ...parsed, nodes: pack(parsed.nodes) },
    });
  }
  return { parsed, digest, digests };
}
