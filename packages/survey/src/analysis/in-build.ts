// SQL analysis in a build. A statement that the engine refuses writes nothing, so the analysis runs only to explain a
// refusal, or ahead of a hook that no rollback would undo. Either way, SQL that the engine accepts is never refused.
import { hooksOf, isLoaded, type WhorlError } from "@whorl/core";
import type { Finding, Name } from "@whorl/sql";
import type { ReadSession } from "@whorl/warehouse";
import { RenamedTable } from "../renamed-columns.ts";
import type { SurveyScope } from "../scope.ts";
import type { Surveyed } from "../surveyed.ts";
import { analyseSql, described, errorOf, type RenderedQuery, spelled } from "./findings.ts";
import { mayReshape } from "./reshaping.ts";

type DefinedQuery = Pick<Surveyed, "node" | "rendered" | "options" | "renames">;

function analysable({ context }: SurveyScope, { node, rendered, options }: DefinedQuery): RenderedQuery | undefined {
  if (!context.invocation.sqlAnalysis || isLoaded(node) || node.resource_type === "function" || rendered?.python)
    return undefined;
  return rendered && { node, sql: rendered.sql, options };
}

async function findingsNow(
  { context }: SurveyScope,
  session: ReadSession,
  { node, sql }: RenderedQuery,
): Promise<readonly Finding[]> {
  const columnsOf = async (table: Name): Promise<string[] | null | undefined> => {
    if (mayReshape(node, "pre-hook")) return undefined;
    return described(session, `select * from ${spelled(context, table)}`);
  };
  return (await analyseSql(context, sql, columnsOf)).findings;
}

/** Throws the findings, if a pre-hook would otherwise write for good before the engine refuses the query. */
export async function analyseAhead(survey: SurveyScope, plain: ReadSession, surveyed: Surveyed): Promise<void> {
  const { hasTransactions } = survey.context.engine.dialect.traits;
  if (hooksOf(surveyed.node, "pre-hook").every((hook) => hook.transaction && hasTransactions)) return;
  const rendered = analysable(survey, surveyed);
  const session = new RenamedTable(survey, plain, surveyed.renames).through(plain);
  if (!rendered || (await described(session, rendered.sql))) return;
  const findings = await findingsNow(survey, session, rendered);
  if (findings.length > 0) throw await errorOf(survey.context, rendered, findings);
}

/** The findings behind the engine's refusal, where one of them is what it complains of. Call it after the rollback. */
export async function explainRefusal(
  survey: SurveyScope,
  session: ReadSession,
  query: DefinedQuery,
  refusal: string,
): Promise<WhorlError | undefined> {
  const rendered = analysable(survey, query);
  if (!rendered) return undefined;
  const [complaint = ""] = refusal.split("\n");
  const agrees = ({ code, start, end }: Finding): boolean => {
    if (code === "SQL_SYNTAX") return survey.context.engine.dialect.traits.refusals.syntax?.test(complaint) === true;
    const names = rendered.sql.slice(start, end).match(/[^\s."`[\]]+/g) ?? [];
    return names.slice(-2).some((name) =>
      complaint
        .toLowerCase()
        .split(/[\s."':,!]+/)
        .includes(name.toLowerCase()),
    );
  };
  const asRenamed = new RenamedTable(survey, session, query.renames).through(session);
  const findings = await findingsNow(survey, asRenamed, rendered);
  return findings.some(agrees)
    ? errorOf(survey.context, rendered, findings, `The engine says: ${complaint}`)
    : undefined;
}
