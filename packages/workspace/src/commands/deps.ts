// `deps`: installs the packages that the project lists. It needs no profile.
import { type JsonObject, parseVars, plainYaml } from "@whorl/core";
import { runDeps } from "@whorl/deps";
import { readProjectSummary } from "@whorl/project";
import type { Call } from "../call.ts";
import { warnErrorOptionsOf, withWarningRules } from "../warnings.ts";

type Installing = Pick<Parameters<typeof runDeps>[0], "upgrade" | "lockOnly" | "add">;

export function installPackages(
  { options, env, signal, emit }: Call,
  installing: Installing,
): ReturnType<typeof runDeps> {
  const { dir, name, packagesPath, logPath, flags, dbtVersion } = readProjectSummary(options, env);
  emit({ kind: "loaded", logPath });
  const send = withWarningRules(emit, warnErrorOptionsOf(options, flags));
  return runDeps({
    ...{ ...installing, projectDir: dir, projectName: name, packagesPath, env, signal },
    vars: plainYaml(parseVars(options.vars)) as JsonObject,
    dbtVersion: options.versionCheck === false ? undefined : dbtVersion,
    warn: (name, text) => send({ kind: "warning", name, text }),
  });
}
