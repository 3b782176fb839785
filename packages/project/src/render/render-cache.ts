// Reuses a render while its text is the same, and so is the answer to every question that it asked.
import { flagValue } from "../context/flags.ts";
import type { TemplateSubject } from "../context/setup.ts";
import type { SharedRenderState } from "../context/shared-render-state.ts";
import type { Question, Trace } from "../context/trace.ts";

export interface CachedRender<T> {
  readonly questions: readonly Question[];
  /** Hashed, as an environment variable may be private. */
  readonly answers: string;
  readonly value: T;
}

/** How a `ref` or `source` would come out now. */
export type InputAnswer = (question: Question & readonly ["ref" | "source", ...unknown[]]) => unknown;

/** One render's place in the cache. */
export class CacheSlot<T> {
  private readonly shared: SharedRenderState;
  private readonly section: string;
  private readonly node: TemplateSubject;
  /** Empty under `--no-cache`. */
  private readonly key: string;
  private readonly input: InputAnswer | undefined;

  /** `given` is all that decides the render besides the shared state, the node's names, and its questions. */
  constructor(shared: SharedRenderState, section: string, node: TemplateSubject, given: unknown, input?: InputAnswer) {
    this.shared = shared;
    this.section = section;
    this.node = node;
    this.input = input;
    const { unique_id, package_name, database, schema, alias, whorl } = node;
    const names = [unique_id, package_name, database, schema, alias, whorl.quoting];
    const { invocation, hash } = shared.setup;
    this.key = invocation.cache ? hash(JSON.stringify([shared.digest, names, given])) : "";
  }

  get(): CachedRender<T> | undefined {
    const entry = this.shared.setup.cache.get<CachedRender<T>>(this.section, this.key);
    return entry && entry.answers === this.answers(entry.questions) ? entry : undefined;
  }

  keep(trace: Trace, value: T): void {
    if (!trace.repeatable || !this.key) return;
    const questions = [...trace.questions.values()];
    this.shared.setup.cache.set<CachedRender<T>>(this.section, this.key, {
      questions,
      answers: this.answers(questions),
      value,
    });
  }

  private answers(questions: readonly Question[]): string {
    if (questions.length === 0) return "";
    return this.shared.setup.hash(JSON.stringify(questions.map((question) => [this.answer(question)].filter(isGiven))));
  }

  private answer(question: Question): unknown {
    const { env, invocation } = this.shared.setup;
    switch (question[0]) {
      case "env":
        return env[question[1]];
      case "flag":
        return flagValue(invocation, question[1]);
      case "config":
        return this.node.config[question[1]];
      case "model":
        return this.node;
      default:
        return this.input?.(question);
    }
  }
}

/** JSON would write a missing answer as it does null. */
function isGiven(answer: unknown): boolean {
  return answer !== undefined;
}
