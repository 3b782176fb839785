// Reuses the whole of the last parse while every file, setting and environment variable that it read is the same.
import type { Setup } from "../context/setup.ts";
import type { ProjectSources } from "../files/project-sources.ts";
import type { Parsed } from "../parse-project.ts";

interface Stored {
  readonly inputs: string;
  /** The names of the variables that it read. Their values enter only the digest. */
  readonly env: readonly string[];
  readonly digest: string;
  readonly parsed: Parsed;
}

type Known = Omit<Setup, "macros">;

export function cachedParse(
  known: Known,
  sources: ProjectSources,
  parse: () => Parsed,
): Pick<Stored, "digest" | "parsed"> {
  const { cache, hash, env, observed } = known;
  const inputs = hashInputs(known, sources);
  const digestOf = (names: readonly string[]): string =>
    hash(JSON.stringify([inputs, names.map((name) => [name, env[name]])]));
  // A section for each target, so that moving between them costs nothing and reads only the one that is needed.
  const section = `project-${hash(String(known.target.name))}`;
  const stored = cache.get<Stored>(section, "last");
  if (stored?.inputs === inputs && stored.digest === digestOf(stored.env)) return stored;

  // The settings are among the inputs as they were rendered, so what they read no longer matters.
  observed.unrepeatable = false;
  const parsed = parse();
  const names = [...observed.env].sort();
  const digest = digestOf(names);
  if (observed.unrepeatable) return { parsed, digest: hash(digest + JSON.stringify(parsed)) };
  cache.set<Stored>(section, "last", { inputs, env: names, digest, parsed });
  return { parsed, digest };
}

function hashInputs({ hash, target, cliVars }: Known, { settings, packages, selectors }: ProjectSources): string {
  const parts = [JSON.stringify([settings.summary.dbtVersion, target, cliVars, selectors])];
  for (const { prefix, text, entry, files } of packages) {
    parts.push(JSON.stringify([prefix, text, entry.value]));
    for (const [kind, list] of Object.entries(files)) {
      parts.push(kind);
      for (const { file, saved } of list) parts.push(file, saved === null ? "" : hash(saved));
    }
  }
  return hash(parts.join("\0"));
}
