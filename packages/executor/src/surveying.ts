// Opens a survey for a request.
import { seedVersion } from "@whorl/loaders";
import { Survey, type SurveyContext } from "@whorl/survey";
import type { Session } from "@whorl/warehouse";
import type { Request } from "./request.ts";

/** `preamble` holds the settings that `on-run-start` made on this session. */
export function openSurvey(request: Request, session: Session, preamble: readonly string[] = []): Promise<Survey> {
  const { project, hash, cache } = request;
  const loadVersion: SurveyContext["loadVersion"] = async (node) =>
    node.resource_type === "seed"
      ? seedVersion(node, { projectDir: project.dir, hash, cache })
      : { cause: "is loaded on every build" };
  return Survey.open({ ...request, loadVersion }, session, preamble);
}
