// `deps`: installs the packages that the project lists. It needs no profile.
import { type JsonObject, parseVars, plainYaml } from "@whorl/core";
import { runDeps } from "@whorl/deps";
import { dbtVersions, readProjectSummary } from "@whorl/project";
import type { Call } from "../call.ts";
import { withWarnings } from "../warnings/filter.ts";

type Installing = Pick<Parameters<typeof runDeps>[0], "upgrade" | "lockOnly" | "add">;

export function installPackages(call: Call, installing: Installing): ReturnType<typeof runDeps> {
  const { options, env, signal, emit } = call;
  const summary = readProjectSummary(options, env);
  const { dir, name, packagesPath, logPath, fileVars } = summary;
  emit({ kind: "loaded", logPath });
  return withWarnings(call, summary, (send) =>
    runDeps({
      ...{ ...installing, projectDir: dir, projectName: name, packagesPath, env, signal },
      vars: plainYaml({ ...fileVars, ...parseVars(options.vars) }) as JsonObject,
      dbtVersions: options.versionCheck === false ? undefined : dbtVersions(env),
      warn: (name, text) => send({ kind: "warning", name, text }),
    }),
  );
}
