// When the profile or dbt_project.yml is at fault, reads the rest of the project anyway, so that one run shows all its errors.
import type { WhorlError } from "@whorl/core";
import type { CommandRun } from "./context/setup.ts";
import { readSources } from "./files/project-sources.ts";
import type { LoadedProfile } from "./loaded-project.ts";
import { parseProject } from "./parse-project.ts";
import { Problems } from "./problems.ts";
import { readProjectFile } from "./settings/package-settings.ts";
import { loadProfile } from "./settings/profile.ts";
import { settingsFor, setupOf } from "./settings/project-settings.ts";

/** Any other error may be due to a guessed target, or to a setting that was left out. */
const CERTAIN = /^(BAD_YAML|BAD_JINJA|BAD_ENCODING|UNKNOWN_(REF|SOURCE|DOC|GROUP)|CYCLE|MISSING_ENV_VAR)$/;

const GUESS: LoadedProfile = {
  file: "profiles.yml",
  target: { name: "dev", profile: "", type: "unknown", database: "unknown", schema: "main", threads: 1 },
  profile: {},
  secrets: [],
  isTemplated: false,
  warnings: [],
};

export function furtherFaults(asked: CommandRun): WhorlError[] {
  const session: CommandRun = { ...asked, emit: () => {} };
  const problems = new Problems();
  problems.attempt(() => {
    const file = readProjectFile(session.invocation.projectDir);
    const profile = problems.attempt(() => loadProfile(session, file.entry, true)) ?? GUESS;
    const settings = settingsFor(session, file, profile, (render) => problems.attempt(render) ?? null);
    parseProject(setupOf(session, settings), readSources(settings));
  });
  return problems.all.filter(({ code }) => CERTAIN.test(code));
}
