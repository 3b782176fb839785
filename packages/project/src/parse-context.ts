// What every step of one parse shares.
import type { Node } from "@whorl/core";
import { type Dialect, dialectForParsing } from "@whorl/dialects";
import { ProjectConfig } from "./config/project-config.ts";
import type { Setup } from "./context/setup.ts";
import type { PackageSources, ProjectSources } from "./files/project-sources.ts";
import { Problems } from "./problems.ts";
import { createInspector, type Findings, type Inspector } from "./render/inspector.ts";

export interface Package extends PackageSources {
  readonly config: ProjectConfig;
}

export interface Parse {
  readonly setup: Setup;
  readonly inspector: Inspector;
  readonly problems: Problems;
  /** A project for an engine that whorl lacks can still be read: its names are spelt as in standard SQL. */
  readonly dialect: Dialect;
  readonly root: Package;
  /** The root project first. */
  readonly packages: readonly Package[];
}

export type TemplateCalls = Pick<Findings, "refs" | "sources" | "metrics" | "functions">;

/** A node that names its parents, whose unique ids are not in `depends_on` yet. */
export type Unlinked = Node & Partial<TemplateCalls>;

export function startParse(setup: Setup, sources: ProjectSources, problems: Problems = new Problems()): Parse {
  const packages = sources.packages.map((each) => ({ ...each, config: new ProjectConfig(each.entry) }));
  const dialect = dialectForParsing(String(setup.target.type));
  return { setup, inspector: createInspector(setup), problems, dialect, root: packages[0] as Package, packages };
}
