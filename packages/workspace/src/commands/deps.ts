// `deps`: installs the packages that the project lists. It needs no profile.
import { runDeps } from "@whorl/deps";
import { dbtVersions, packagesRenderer, readProjectSummary } from "@whorl/project";
import type { Call } from "../call.ts";
import { withWarnings } from "../warnings/filter.ts";

type Installing = Pick<Parameters<typeof runDeps>[0], "upgrade" | "lockOnly" | "add">;

/** No other key of dbt_project.yml is rendered, so the vars that those need may be missing. */
const NEEDED_KEYS = ["name", "packages-install-path", "log-path", "flags"];

export function installPackages(call: Call, installing: Installing): ReturnType<typeof runDeps> {
  const { options, env, signal, emit } = call;
  const summary = readProjectSummary(options, env, NEEDED_KEYS);
  const { dir, name, packagesPath, logPath } = summary;
  emit({ kind: "loaded", logPath });
  return withWarnings(call, summary, (send) =>
    runDeps({
      ...{ ...installing, projectDir: dir, projectName: name, packagesPath, env, signal },
      render: packagesRenderer(options, env, send).value,
      dbtVersions: options.versionCheck === false ? undefined : dbtVersions(env),
      warn: (name, text) => send({ kind: "warning", name, text }),
    }),
  );
}
