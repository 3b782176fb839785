// A macro that dbt ships in Jinja, and whorl in TypeScript.
import { bindArguments, type Eventually, type Kwargs, type Value } from "@whorl/jinja";
import type { NodeContext } from "../node-context.ts";

export interface Builtin {
  readonly name: string;
  /** Whether a project's `default__name`, or its engine's, runs instead. */
  readonly dispatched: boolean;
  run(context: NodeContext, args: readonly Value[], kwargs: Kwargs): Eventually<Value>;
  /** The arguments as such an override gets them: by position, and no more than the `count` that it declares. */
  positional(args: readonly Value[], kwargs: Kwargs, count: number): Value[];
}

type Body = (context: NodeContext, ...args: Value[]) => Eventually<Value>;
type Exactly<Parameters extends readonly string[]> = (
  context: NodeContext,
  ...args: { -readonly [I in keyof Parameters]: Value }
) => Eventually<Value>;

/** As with any macro, every parameter may be left out. It is then none. */
export function plain<const P extends readonly string[]>(name: string, parameters: P, body: Exactly<P>): Builtin {
  const signature = parameters.map((parameter) => `${parameter}?`);
  const bind = (args: readonly Value[], kwargs: Kwargs): Value[] =>
    bindArguments(name, signature, args, kwargs).map((value) => value ?? null);
  return {
    name,
    dispatched: false,
    run: (context, args, kwargs) => (body as unknown as Body)(context, ...bind(args, kwargs)),
    positional: (args, kwargs, count) => bind(args, kwargs).slice(0, count),
  };
}

export function dispatched<const P extends readonly string[]>(name: string, parameters: P, body: Exactly<P>): Builtin {
  return { ...plain(name, parameters, body), dispatched: true };
}
