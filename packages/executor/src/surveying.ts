// Opens a survey for a request.
import { readSeed, scriptVersion, seedVersion } from "@whorl/loaders";
import { versionOfFile } from "@whorl/materialize";
import { StateCache } from "@whorl/state";
import { type ForecastOptions, SqlForecast, Survey, type SurveyContext } from "@whorl/survey";
import type { ReadSession } from "@whorl/warehouse";
import type { Request } from "./request.ts";

/** `preamble` holds the settings that `on-run-start` made on this session. */
export function openSurvey(request: Request, session: ReadSession, preamble: readonly string[] = []): Promise<Survey> {
  const { project, hash, cache } = request;
  const loadVersion: SurveyContext["loadVersion"] = async (node) => {
    if (node.resource_type === "seed") return seedVersion(node, { projectDir: project.dir, hash, cache });
    const file = node.whorl.load && versionOfFile(request, node.whorl.load);
    return file ?? { kind: "loader" };
  };
  const moduleVersion: SurveyContext["moduleVersion"] = ({ whorl }) =>
    scriptVersion(project.dir, whorl.file, hash, request.engine.python?.modulePaths ?? []);
  return Survey.open({ ...request, loadVersion, moduleVersion }, new StateCache(request), session, preamble);
}

/** For analysing SQL whose parents have not been built. */
export function openSqlForecast(
  survey: Survey,
  session: ReadSession,
  options: Omit<ForecastOptions, "seedColumns">,
): SqlForecast {
  const { project, engine } = survey.context;
  const reading = { projectDir: project.dir, dialect: engine.dialect, emit: (): void => {} };
  return new SqlForecast(survey, session, {
    ...options,
    seedColumns: async (node) => (await readSeed(node, reading)).columns.map(({ name }) => name),
  });
}
