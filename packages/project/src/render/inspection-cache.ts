// Reuses what a template gave at parse time while its text is the same, and so is the answer to every question that it asked.
import type { TemplateSubject } from "../context/setup.ts";
import type { SharedRenderState } from "../context/shared-render-state.ts";
import type { Question, Trace } from "../context/trace.ts";

const SECTION = "inspections";

interface Inspection<T> {
  readonly questions: readonly Question[];
  /** Hashed, as an environment variable may be private. */
  readonly answers: string;
  readonly value: T;
}

/** One inspection's place in the cache. */
export class CacheSlot<T> {
  /** Empty under `--no-cache`. */
  private readonly key: string;

  /** `given` is all that decides the result besides the shared state, the node's names, and its questions. */
  constructor(
    private readonly shared: SharedRenderState,
    private readonly node: TemplateSubject,
    given: unknown,
  ) {
    const { unique_id, package_name, database, schema, alias, whorl } = node;
    const names = [unique_id, package_name, database, schema, alias, whorl.quoting];
    const { invocation, hash } = shared.setup;
    this.key = invocation.cache ? hash(JSON.stringify([shared.digest, names, given])) : "";
  }

  get(): Inspection<T> | undefined {
    const entry = this.shared.setup.cache.get<Inspection<T>>(SECTION, this.key);
    return entry && entry.answers === this.answers(entry.questions) ? entry : undefined;
  }

  keep(trace: Trace, value: T): void {
    if (!trace.repeatable || !this.key) return;
    const questions = [...trace.questions.values()];
    const entry: Inspection<T> = { questions, answers: this.answers(questions), value };
    this.shared.setup.cache.set(SECTION, this.key, entry);
  }

  private answers(questions: readonly Question[]): string {
    if (questions.length === 0) return "";
    return this.shared.setup.hash(questions.map((question) => this.answer(question)).join("\0"));
  }

  private answer(question: Question): string {
    if (question[0] === "model") return JSON.stringify(this.node);
    // A key that is not there gives no text, where null gives "null".
    if (question[0] === "config") return JSON.stringify(this.node.config[question[1]]) ?? "";
    return this.shared.answer(question);
  }
}
