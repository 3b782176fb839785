// Gathers what is wrong with a project, so that all of it is reported at once.
import {
  describeError,
  type ErrorDetails,
  type Place,
  throwAll,
  type Warning,
  type WarningDetails,
  WhorlError,
  warning,
} from "@whorl/core";
import { TemplateError } from "@whorl/jinja";
import { type SourceFile, stemOf } from "./files/package-files.ts";

/** Finds what a file declares without parsing it. */
const DECLARATION = /(?:\{%-?\s*(?:macro|snapshot)\s+|\bname: *["']?)(\w+)/g;

export class Problems {
  readonly warnings: Warning[] = [];
  /** The ids of the nodes whose config is not fully known, through a fault that has been reported. Nothing more is concluded from it. */
  readonly doubtful = new Set<string>();
  /** Whether a file of properties or macros could not be read, which may have configured or named any node. */
  hasUnreadFile = false;
  /** The names that seem to be declared in files which could not be read. That one is missing is no further fault. */
  readonly unreadNames = new Set<string>();
  /** How often a fault was met, the same one included. */
  met = 0;
  /** By their text, as one bad line of config is met once for every node beneath it. */
  private readonly errors = new Map<string, WhorlError>();

  get count(): number {
    return this.errors.size;
  }

  get all(): WhorlError[] {
    return [...this.errors.values()];
  }

  warn(name: string, text: string, place?: Place, details?: WarningDetails): void {
    // A node's `whorl` may stand for its place, and the rest of it need not be cached twice.
    this.warnings.push(warning(name, text, place && { file: place.file, line: place.line }, details));
  }

  report(code: string, message: string, details: ErrorDetails): void {
    this.add(new WhorlError(code, message, details));
  }

  /** The result of `work`; or nothing, where it fails through a fault in the project. */
  attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.add(error);
      return undefined;
    }
  }

  /** An `attempt` to read a file. */
  read<T>(source: SourceFile, work: () => T): T | undefined {
    const result = this.attempt(work);
    if (result !== undefined) return result;
    this.unreadNames.add(stemOf(source));
    for (const [, name = ""] of (source.saved ?? "").matchAll(DECLARATION)) this.unreadNames.add(name);
    return undefined;
  }

  /** The results of those items for which `work` does not fail. */
  each<T, R>(items: Iterable<T>, work: (item: T) => R | readonly R[]): R[] {
    return [...items].flatMap((item) => this.attempt(() => work(item)) ?? []);
  }

  throwErrors(): void {
    throwAll(this.all);
  }

  add(error: unknown): void {
    this.met++;
    if (error instanceof TemplateError) {
      const place = error.file === undefined ? undefined : { file: error.file, line: error.line };
      this.report("BAD_JINJA", `Invalid Jinja: ${error.message}`, { place });
    } else if (error instanceof AggregateError) for (const each of error.errors) this.add(each);
    else if (error instanceof WhorlError) this.keep(error);
    else throw error;
  }

  private keep(error: WhorlError): void {
    const { code, message, place } = error;
    const isOfUnreadMacro =
      message.includes("undefined") && message.split(/\W+/).some((word) => this.unreadNames.has(word));
    if (code === "RENDER_FAILED" && isOfUnreadMacro) return;
    // A macro that does not parse is met again by each of its callers.
    const key = code === "BAD_JINJA" ? `${place?.file}:${place?.line}: ${message}` : describeError(error);
    if (!this.errors.has(key)) this.errors.set(key, error);
  }
}
