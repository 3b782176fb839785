// The receipt of a build that found nothing to do. Such a build depends only on the project's files, its options, the
// variables that it read and the warehouse. While none of them has changed, its outcome is reported again.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { customEnv, fileStamp, repeatRunResults } from "@whorl/artifacts";
import { type Event, isSecretName, labelOf, type NodeResult, UNCHANGED } from "@whorl/core";
import type { IdleBuild } from "../call.ts";
import type { Workspace } from "../workspace.ts";

const SECTION = "receipt";

interface Receipt {
  /** The names of the variables that the build read. Their values enter only the hash. */
  readonly env: readonly string[];
  readonly inputsHash: string;
  readonly artifactsStamp: string;
  /** Its warnings and notices, and what its templates logged. */
  readonly messages: readonly Event[];
  readonly build: IdleBuild;
}

/** The warehouse's stamp, before anything is read of it. There is none where no receipt may be used. */
export async function stampForReceipt(ws: Workspace): Promise<string | undefined> {
  const { cache, verify, state, defer, deferTo, deferSourcesTo } = ws.invocation;
  const readsElsewhere = defer || (state ?? deferTo ?? deferSourcesTo) !== undefined;
  const isPlain = cache && !verify && !readsElsewhere && ws.writesJson && !ws.call.options.manifest;
  return isPlain ? ws.warehouse.stamp() : undefined;
}

function inputsHash(
  { settings, invocation, artifacts, hash }: Workspace,
  names: readonly string[],
  stamp: string,
): string {
  const { env } = artifacts;
  const secrets = Object.keys(env).filter((name) => isSecretName(name, env));
  const variables = [names.map((name) => env[name] ?? null), secrets.sort(), customEnv(artifacts)];
  return hash(JSON.stringify([settings.digest(), settings.profile, invocation, variables, stamp]));
}

function artifactsStamp({ artifacts: { dir } }: Workspace): string {
  const stamps = ["run_results.json", "manifest.json"].map((file) => fileStamp(join(dir, file)));
  return `${stamps} ${existsSync(join(dir, "compiled"))}`;
}

/** If the last receipt holds, reports its build again and renews its artifacts. Says whether it did. */
export function repeatIdleBuild(ws: Workspace, stamp: string): boolean {
  const { settings, artifacts, call } = ws;
  const receipt = settings.cache.get<Receipt>(SECTION, "last");
  if (!receipt || receipt.artifactsStamp !== artifactsStamp(ws)) return false;
  if (receipt.inputsHash !== inputsHash(ws, receipt.env, stamp)) return false;
  ws.releaseEvents(receipt.messages);
  ws.emit({ kind: "log", level: "debug", text: "The project and the warehouse are as the last build found them." });
  repeatRunResults(artifacts);
  settings.cache.set<Receipt>(SECTION, "last", { ...receipt, artifactsStamp: artifactsStamp(ws) });
  call.emit({ kind: "idle", build: receipt.build, elapsed: Date.now() - artifacts.startedAt });
  return true;
}

/** Stores a receipt if the build ran nothing, and read nothing else. Call it after the artifacts are written. */
export async function keepReceipt(ws: Workspace, stamp: string, results: readonly NodeResult[]): Promise<void> {
  const { settings, events, warehouse } = ws;
  const isUnchanged = ({ code }: NodeResult): boolean => code === UNCHANGED;
  if (!results.every((result) => isUnchanged(result) || result.status === "no-op")) return;
  if (ws.hasReadElsewhere || settings.observed.unrepeatable || warehouse.signal.aborted) return;
  const began = events.find((event) => event.kind === "began");
  const names = events.flatMap((event) =>
    event.kind === "finished" && isUnchanged(event.result) ? labelOf(event.result.node) : [],
  );
  if (!began || names.length === 0) return;
  await warehouse.close();
  if ((await warehouse.stamp()) !== stamp) return;
  const unchanged = results.filter(isUnchanged).length;
  const env = [...settings.observed.env];
  settings.cache.set<Receipt>(SECTION, "last", {
    env,
    inputsHash: inputsHash(ws, env, stamp),
    artifactsStamp: artifactsStamp(ws),
    messages: events.filter((event) =>
      event.kind === "log" ? event.level !== "debug" : event.kind === "warning" || event.kind === "notice",
    ),
    build: { concurrency: began.concurrency, names, unchanged, total: results.length },
  });
}
