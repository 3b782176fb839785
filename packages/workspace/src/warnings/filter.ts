// The warnings of one command: each is thrown, shown, or counted for the summary.
import {
  type Emit,
  type Event,
  isDeprecation,
  type JsonObject,
  throwAll,
  WARNING_CODES,
  type Warning,
  WhorlError,
  warning,
} from "@whorl/core";
import type { Call } from "../call.ts";
import { WarningRules, warnErrorOptionsOf } from "./rules.ts";

const SUMMARY = "DeprecationsSummary";

/** No deprecations, but one cause gives them for many nodes. */
const REPETITIVE = ["FreshnessConfigProblem", "PackageNodeDependsOnRootProjectNode"];

/** Whether only the first of its name is shown. */
function isCounted({ name, grade }: Warning): boolean {
  return grade === undefined ? isDeprecation(name) || REPETITIVE.includes(name) : grade !== "typo";
}

export class WarningFilter {
  readonly #call: Call;
  readonly #rules: WarningRules;
  readonly #seen = new Set<string>();
  /** How often each was met, of the warnings that are shown once for their name. */
  readonly #counts = new Map<string, number>();

  constructor(call: Call, projectFlags: JsonObject) {
    this.#call = call;
    this.#rules = new WarningRules(warnErrorOptionsOf(call.options, projectFlags), projectFlags);
  }

  /** Passes on every event but a warning that is silenced or repeated. Throws one that the rules make an error. */
  readonly send: Emit = (event) => {
    if (event.kind !== "warning" || this.#shows(event)) this.#call.emit(event);
  };

  /** Sends the warnings of the command line, then `events`. All that the rules make errors are thrown together. */
  start(events: readonly Event[]): void {
    const errors: WhorlError[] = [];
    for (const event of [...(this.#call.warnings ?? []), ...this.#rules.warnings, ...events]) {
      try {
        this.send(event);
      } catch (error) {
        if (!(error instanceof WhorlError)) throw error;
        errors.push(error);
      }
    }
    throwAll(errors);
  }

  /** For the end of the command. */
  summarise(): void {
    const counts = [...this.#counts].filter(([name, count]) => count > 1 || isDeprecation(name));
    if (counts.length === 0 || this.#rules.ruleFor({ name: SUMMARY }) === "silence") return;
    const hasMore = !this.#call.options.showAllDeprecations && counts.some(([, count]) => count > 1);
    const list = counts.map(([name, count]) => `${name} (${count})`).join(", ");
    const text = `Deprecations and repeated warnings: ${list}.${hasMore ? " --show-all-deprecations shows each place." : ""}`;
    const summaries = counts.map(([name, occurrences]) => ({
      event_name: name,
      event_code: WARNING_CODES[name] ?? "",
      occurrences,
    }));
    this.#call.emit(warning(SUMMARY, text, undefined, { data: { summaries, show_all_hint: hasMore } }));
  }

  #shows(event: Warning): boolean {
    const { name, text, place, grade } = event;
    const showsAll = this.#call.options.showAllDeprecations === true;
    if (grade === "style" && !showsAll && !this.#rules.isNamed(name)) return false;
    const rule = this.#rules.ruleFor(event);
    if (rule === "error")
      throw new WhorlError("WARNING", text, { place, hint: `This warning (${name}) is set to be an error.` });
    const key = `${place?.file}:${place?.line}: ${text}`;
    if (rule === "silence" || this.#seen.has(key)) return false;
    this.#seen.add(key);
    if (!isCounted(event)) return true;
    const count = (this.#counts.get(name) ?? 0) + 1;
    this.#counts.set(name, count);
    return count === 1 || showsAll;
  }
}

/** For a command that reads dbt_project.yml and no node. */
export async function withWarnings<T>(
  call: Call,
  project: { readonly flags: JsonObject; readonly warnings: readonly Warning[] },
  work: (send: Emit) => T | Promise<T>,
): Promise<T> {
  const filter = new WarningFilter(call, project.flags);
  try {
    filter.start(project.warnings);
    return await work(filter.send);
  } finally {
    filter.summarise();
  }
}
