// Which of a project's inputs are private, and which secrets it spells by chance.
import {
  createMask,
  isCommonText,
  isDataNode,
  isObject,
  type Json,
  once,
  type PrivateInputs,
  type Project,
  plainYaml,
  secretsBeneath,
  secretsInVars,
} from "@whorl/core";
import type { CommandRun } from "./context/setup.ts";
import type { ProjectSources } from "./files/project-sources.ts";
import type { LoadedProfile } from "./loaded-project.ts";

/** Every environment has values of up to this length, such as `1` and `C`, that a var equals by chance. */
const CHANCE_LENGTH = 3;

function textsOf(value: Json | undefined): string[] {
  if (Array.isArray(value) || isObject(value)) return Object.values(value).flatMap(textsOf);
  return typeof value === "string" || typeof value === "number" ? [String(value)] : [];
}

/** A shell or jobs.yml puts a variable's value into `--vars` before whorl sees it, so there it is known only by its text. */
function privateVars({ cliVars, env }: CommandRun, profile: LoadedProfile): string[] {
  const mask = createMask(env, profile.secrets);
  const values = Object.values(env).filter((value): value is string => (value ?? "").length > CHANCE_LENGTH);
  const isPrivate = (text: string): boolean =>
    mask(text) !== text || values.some((value) => (isCommonText(value) ? text === value : text.includes(value)));
  return Object.entries(cliVars as Record<string, Json>)
    .filter(
      ([name, value]) => secretsBeneath({ [name]: value }, env).length > 0 || textsOf(plainYaml(value)).some(isPrivate),
    )
    .map(([name]) => name);
}

/** Call it after the parse, which notes the variables that it reads. */
export function privateInputsOf(session: CommandRun, profile: LoadedProfile): PrivateInputs {
  const vars = privateVars(session, profile);
  const readsEnv = [...session.observed.env].some((name) => session.env[name] !== undefined);
  return { vars, inSettings: readsEnv || profile.isTemplated || vars.length > 0 };
}

function namesOf({ name, target, nodes, macros }: Project): string {
  const names = [name, ...Object.values(target), ...macros.keys()];
  for (const node of nodes.values()) {
    names.push(node.unique_id, node.original_file_path, ...node.tags);
    if (!isDataNode(node)) continue;
    names.push(...Object.keys(node.columns));
    names.push(node.database, node.schema, node.resource_type === "source" ? node.identifier : node.alias);
  }
  return names.join("\0").toLowerCase();
}

/**
 * Whether masking a secret would damage what the project shows anyway: a name, or for a common word or number, the text
 * of its files. A secret in `--vars` does reach SQL and config, so only a name excuses it.
 */
export function openSecrets(
  { invocation, env }: CommandRun,
  project: Project,
  { packages }: ProjectSources,
): (secret: string) => boolean {
  const names = once(() => namesOf(project));
  const inVars = secretsInVars(invocation.vars, env);
  const isInFiles = (secret: string): boolean =>
    packages.some(
      ({ text, files }) =>
        text.includes(secret) || Object.values(files).some((list) => list.some(({ saved }) => saved?.includes(secret))),
    );
  return (secret) =>
    names().includes(secret.toLowerCase()) || (isCommonText(secret) && !inVars.includes(secret) && isInFiles(secret));
}
