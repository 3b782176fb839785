// The receipt of a build that found nothing to do. Such a build is a function of the project's files, its flags, the
// variables that it read and the warehouse: while none of them has changed, its outcome is given again.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { customEnv, fileStamp, repeatRunResults } from "@whorl/artifacts";
import { type Event, isSecretName } from "@whorl/core";
import { type IdleReport, reportIdle } from "../report/frame.ts";
import type { Site } from "../workspace/index.ts";
import { warehouseStamp } from "../workspace/warehouse.ts";

const SECTION = "receipt";

interface Stored {
  /** The names of the variables that it read. Their values enter only `premises`. */
  readonly env: readonly string[];
  readonly premises: string;
  readonly artifacts: string;
  readonly notices: readonly Event[];
  readonly report: IdleReport;
}

/** Whether the command reads nothing of other runs or targets, and shows nothing of each node. */
function isPlain({ invocation, context: { args, printer } }: Site): boolean {
  const { cache, verify, state, defer, deferTo, deferSourcesTo } = invocation;
  const looksElsewhere = defer || [state, deferTo, deferSourcesTo].some((given) => given !== undefined);
  const showsNodes = printer.json || ["verbose", "manifest", "show"].some((flag) => args.boolean(flag));
  return cache && !verify && !looksElsewhere && !showsNodes && args.boolean("write-json") !== false;
}

export class Receipt {
  readonly #site: Site;
  /** The warehouse's, from before anything was read of it. Without one there is no receipt. */
  readonly #stamp: string | undefined;

  private constructor(site: Site, stamp: string | undefined) {
    this.#site = site;
    this.#stamp = stamp;
  }

  static async open(site: Site): Promise<Receipt> {
    return new Receipt(site, isPlain(site) ? await warehouseStamp(site) : undefined);
  }

  #premises(names: readonly string[]): string {
    const { opened, invocation, origin, hash } = this.#site;
    const { env } = origin;
    const secrets = Object.keys(env).filter((name) => isSecretName(name, env));
    const variables = [names.map((name) => env[name] ?? null), secrets.sort(), customEnv(origin)];
    return hash(JSON.stringify([opened.digest(), opened.profile, invocation, variables, this.#stamp]));
  }

  #artifacts(): string {
    const { dir } = this.#site.origin;
    const stamps = ["run_results.json", "manifest.json"].map((file) => fileStamp(join(dir, file)));
    return `${stamps} ${existsSync(join(dir, "compiled"))}`;
  }

  /** Reports the build and renews its artifacts, if the receipt holds. Says whether it did. */
  redeem(): boolean {
    const site = this.#site;
    const { cache } = site.opened;
    const stored = this.#stamp && cache.get<Stored>(SECTION, "last");
    if (!stored || stored.artifacts !== this.#artifacts() || stored.premises !== this.#premises(stored.env))
      return false;
    site.announce(stored.notices);
    site.context.printer.debug("The project and the warehouse are as the last build found them.");
    repeatRunResults(site.origin);
    cache.set<Stored>(SECTION, "last", { ...stored, artifacts: this.#artifacts() });
    reportIdle(site.context.printer, stored.report, Date.now() - site.origin.startedAt);
    return true;
  }

  /** Call it after the artifacts are written, for a build that ran nothing and read nothing else. */
  async issue(report: IdleReport): Promise<void> {
    const site = this.#site;
    const { cache, observed } = site.opened;
    if (!this.#stamp || observed.unrepeatable) return;
    await site.closeEngine();
    if ((await warehouseStamp(site)) !== this.#stamp) return;
    const env = [...observed.env];
    const stored = { env, premises: this.#premises(env), artifacts: this.#artifacts(), notices: site.notices, report };
    cache.set<Stored>(SECTION, "last", stored);
  }
}
