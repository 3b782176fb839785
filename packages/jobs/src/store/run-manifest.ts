// The project as a run saw it, from the manifest that is kept with the run.

import { join } from "node:path";
import { readArtifact } from "./step-results.ts";
import type { Store } from "./store.ts";

interface ManifestNode {
  readonly name: string;
  readonly source_name?: string;
  readonly version?: string | number | null;
  readonly attached_node?: string | null;
  readonly depends_on?: { readonly nodes?: readonly string[] };
}

type Manifest = Partial<Record<string, Readonly<Record<string, ManifestNode>>>>;
export type ManifestNodes = ReadonlyMap<string, ManifestNode>;

const SECTIONS = ["nodes", "sources", "exposures", "metrics", "semantic_models", "unit_tests", "functions"];

/** By unique id. Empty if the run left no manifest. */
export function nodesOf(store: Store, runId: number): ManifestNodes {
  const manifest = readArtifact<Manifest>(join(store.runFolder(runId), "target", "manifest.json"));
  return new Map(SECTIONS.flatMap((section) => Object.entries(manifest?.[section] ?? {})));
}
