// `{% for %}` and its `loop` variable.

import { checkLimit, fail } from "../error.ts";
import { type Eventually, runTask, type Task, wait } from "../eventually.ts";
import type { ForNode } from "../syntax/ast.ts";
import { sameItems, truthy } from "../values/compare.ts";
import { Dict, DictView } from "../values/dict.ts";
import { bindArguments, PyFunction } from "../values/function.ts";
import { iterate } from "../values/iteration.ts";
import { type Kwargs, PyObject, type Value } from "../values/object.ts";
import { evaluate } from "./evaluate.ts";
import { assign, execute, type Jump } from "./execute.ts";
import { type Frame, VariableScope } from "./frame.ts";
import { RenderOutput } from "./output.ts";

interface LoopSite {
  readonly node: ForNode;
  readonly scope: VariableScope;
  readonly frame: Frame;
}

/** Each pass has a scope of its own. A jump comes out only from the `else` body, where it belongs to an outer loop. */
export function* runLoop(site: LoopSite, source: Value, output: RenderOutput, depth = 1): Task<Jump> {
  const { node, scope, frame } = site;
  frame.line = node.line;
  const members = iterate(source);
  const size = members.length;
  const loop = new Loop(site, members, depth);
  let completedPass = false;
  for (; loop.index < loop.items.length || (node.filter && (yield* loop.reach(loop.index))); loop.index++) {
    const inner = enter(site, loop.items[loop.index] as Value);
    inner.variables.set("loop", loop);
    const jump = yield* execute(node.body, inner, frame, output);
    if (jump === "break") break;
    completedPass ||= !jump;
    frame.line = node.line;
    if ((source instanceof Dict || source instanceof DictView) && source.length() !== size) {
      fail("the dict changed size during the loop");
    }
  }
  // As in Jinja, a pass that was left by `break` or `continue` does not count against the `else` body.
  return completedPass ? undefined : yield* execute(node.otherwise, new VariableScope(scope), frame, output);
}

function enter({ node, scope, frame }: LoopSite, item: Value): VariableScope {
  frame.countPass();
  const inner = new VariableScope(scope);
  assign(node.target, item, inner, frame);
  return inner;
}

class Loop extends PyObject {
  readonly typeName = "LoopContext";
  /** The members that have passed the loop's `if` so far, or all of them if it has none. */
  readonly items: readonly Value[];
  index = 0;
  private readonly site: LoopSite;
  private readonly members: readonly Value[];
  private readonly depth: number;
  private tested = 0;
  private lastSeen: readonly Value[] | undefined;

  constructor(site: LoopSite, members: readonly Value[], depth: number) {
    super();
    this.site = site;
    this.members = members;
    this.items = site.node.filter ? [] : members;
    this.depth = depth;
  }

  /** Whether there is an item at `index`. The `if` is tested no sooner than needed, since the body may affect it. */
  *reach(index: number): Task<boolean> {
    const { node, frame } = this.site;
    while (node.filter && this.items.length <= index && this.tested < this.members.length) {
      const member = this.members[this.tested++] as Value;
      if (truthy(yield* wait(evaluate(node.filter, enter(this.site, member), frame))))
        (this.items as Value[]).push(member);
    }
    return index < this.items.length;
  }

  private lookAhead(index: number): boolean {
    if (!this.site.node.filter) return index < this.items.length;
    const found = runTask(this.reach(index));
    if (typeof found === "boolean") return found;
    found.catch(() => undefined);
    return fail("a loop cannot look ahead when its 'if' waits for a result, such as a query's; test it in the body");
  }

  override length(): number {
    this.lookAhead(Infinity);
    return this.items.length;
  }

  override getAttr(name: string): Value | undefined {
    const { index } = this;
    switch (name) {
      case "index":
        return index + 1;
      case "index0":
        return index;
      case "first":
        return index === 0;
      case "last":
        return !this.lookAhead(index + 1);
      case "length":
        return this.length();
      case "revindex":
        return this.length() - index;
      case "revindex0":
        return this.length() - index - 1;
      case "depth":
        return this.depth;
      case "depth0":
        return this.depth - 1;
      case "previtem":
        return this.items[index - 1];
      case "nextitem":
        return this.lookAhead(index + 1) ? this.items[index + 1] : undefined;
      case "cycle":
        return new PyFunction(name, (args) =>
          args.length > 0 ? (args[index % args.length] as Value) : fail("loop.cycle() needs items"),
        );
      case "changed":
        return new PyFunction(name, (args) => this.changed(args));
      default:
        return undefined;
    }
  }

  private changed(values: readonly Value[]): boolean {
    const previous = this.lastSeen;
    this.lastSeen = values;
    return !previous || !sameItems(previous, values);
  }

  override call(args: readonly Value[], kwargs: Kwargs): Eventually<Value> {
    if (!this.site.node.recursive) fail("loop() can be called only in a loop that is marked 'recursive'");
    checkLimit("macro call depth", this.depth);
    return runTask(this.recurse(...bindArguments("loop", ["iterable"], args, kwargs)));
  }

  private *recurse(source: Value): Task<Value> {
    const output = new RenderOutput();
    yield* runLoop(this.site, source, output, this.depth + 1);
    return output.text;
  }

  override repr(): string {
    return `<LoopContext ${this.index + 1}/${this.length()}>`;
  }
}
