// Where an `external` model's rows go, and the version that its files have.
import {
  canonicalJson,
  type DataNode,
  isObject,
  type Json,
  type JsonObject,
  type RenderOptions,
  relationOf,
} from "@whorl/core";
import type { ReadSession } from "@whorl/warehouse";
import type { SurveyContext } from "./context.ts";
import { listFiles, versionOfFiles } from "./file-versions.ts";

/** As in dbt, the Jinja in these keys is rendered when the model runs. */
export async function externalConfig(
  { renderer }: Pick<SurveyContext, "renderer">,
  node: DataNode,
  rendering: RenderOptions,
): Promise<JsonObject> {
  const render = async (value: Json | undefined): Promise<Json | undefined> => {
    if (typeof value === "string") return (await renderer.renderText(node, value, rendering)).sql;
    if (!isObject(value)) return value;
    const entries: [string, Json | undefined][] = [];
    for (const [key, item] of Object.entries(value)) entries.push([key, await render(item)]);
    return Object.fromEntries(entries);
  };
  const { location, format, delimiter, options } = node.config;
  return { ...node.config, ...((await render({ location, format, delimiter, options })) as JsonObject) };
}

export interface ExternalOutput {
  /** A hash of where and how it is written. */
  readonly definition: string;
  /** Undefined for remote files. */
  readonly version: string | undefined;
}

/** `config` has been rendered. */
export async function externalOutput(
  context: SurveyContext,
  session: ReadSession,
  node: DataNode,
  config: JsonObject,
): Promise<ExternalOutput> {
  const { query, files } = context.engine.exporter?.placeOf(relationOf(node).identifier, config) ?? {};
  const definition = context.hash(canonicalJson([query, config.delimiter, config.options]));
  const listing = files === undefined ? undefined : await listFiles(context, session, files);
  return { definition, version: listing && versionOfFiles(context, listing) };
}
