// What to select, as a tree: from `--select` and `--exclude`, or from a definition in selectors.yml.
import {
  didYouMean,
  type Emit,
  type IndirectSelection,
  isObject,
  type Json,
  type JsonObject,
  type Project,
  type SelectionOptions,
  WhorlError,
  withoutJinjaSuffix,
} from "@whorl/core";

export interface Criterion {
  readonly kind: "criterion";
  readonly method: string;
  /** What follows the method's name: `meta` and `owner` in `config.meta.owner`. */
  readonly keys: readonly string[];
  readonly value: Json;
  /** How many edges to walk; 0 for none. */
  readonly parents: number;
  readonly children: number;
  /** The `@` operator. */
  readonly childrensParents: boolean;
  readonly mode: IndirectSelection;
}

export interface Combination {
  /** A difference is its first part without the others. */
  readonly kind: "union" | "intersection" | "difference";
  readonly parts: readonly Spec[];
  /** Given on the command line, a mode also admits a test whose parents were selected by different parts. */
  readonly mode?: IndirectSelection;
  /** What the user typed, where matching nothing deserves a warning. */
  readonly typed?: string;
}

export type Spec = Criterion | Combination;

const MODES: readonly IndirectSelection[] = ["eager", "cautious", "buildable", "empty"];
const EVERYTHING = ["fqn:*", "source:*"];
const SHORTHAND = /^(@)?(?:(\d*)\+)?(?:([\w.]+):)?(.*?)(?:\+(\d*))?$/s;

export function badSelector(message: string, hint?: string): WhorlError {
  return new WhorlError("BAD_SELECTOR", message, { hint });
}

export function unknownSelector(name: string, selectors: Project["selectors"]): WhorlError {
  return badSelector(`selectors.yml has no selector named '${name}'.`, didYouMean(name, Object.keys(selectors)));
}

/** `value`, if it is one of `choices`. */
export function oneOf<T extends string>(what: string, value: string, choices: readonly T[]): T {
  const found = choices.find((choice) => choice === value);
  if (found) return found;
  throw badSelector(`'${value}' is no ${what}.`, didYouMean(value, choices) ?? `Use one of: ${choices.join(", ")}.`);
}

function criterion(method: string, rest: Omit<Criterion, "kind" | "method" | "keys">): Criterion {
  if (rest.childrensParents && rest.children > 0) {
    throw badSelector(`'@' and a closing '+' cannot both be used on '${rest.value}'.`, "'@' includes the descendants.");
  }
  const [name = "", ...keys] = method.split(".");
  return { kind: "criterion", method: name, keys, ...rest };
}

function impliedMethod(value: string): string {
  if (/[/\\]/.test(value)) return "path";
  return /\.(sql|py|csv)$/i.test(withoutJinjaSuffix(value)) ? "file" : "fqn";
}

function fromShorthand(text: string, mode: IndirectSelection): Criterion {
  const [, at, parents, method, value = "", children] = SHORTHAND.exec(text) ?? [];
  const depth = (digits: string | undefined): number => (digits === "" ? Infinity : Number(digits ?? 0));
  const walks = { parents: depth(parents), children: depth(children), childrensParents: at !== undefined };
  return criterion(method ?? impliedMethod(value), { value, mode, ...walks });
}

/** Spaces unite, and commas intersect. */
function fromWords(words: readonly string[], mode: IndirectSelection, expected: boolean): Spec {
  // A folder's name may hold a space, but dbt splits there too; `?` matches one.
  const parts = words.flatMap((word) => word.trim().split(/\s+/));
  return {
    kind: "union",
    mode,
    parts: parts.map((typed) => ({
      kind: "intersection",
      mode,
      typed: expected ? typed : undefined,
      parts: typed.split(",").map((part) => fromShorthand(part, mode)),
    })),
  };
}

function depthOf(definition: JsonObject, direction: "parents" | "children"): number {
  const given = definition[`${direction}_depth`];
  if (!definition[direction]) return 0;
  if (!given) return Infinity;
  if (/^\d+$/.test(String(given))) return Number(given);
  throw badSelector(`${direction}_depth must be a whole number, not '${given}'.`);
}

export function fromDefinition(definition: Json | undefined, mode: IndirectSelection, emit: Emit): Spec {
  if (typeof definition === "string") return fromShorthand(definition, mode);
  if (!isObject(definition)) throw badSelector("A selector's definition must be text or a mapping.");
  const read = (member: Json | undefined): Spec => fromDefinition(member, mode, emit);
  const without = (included: Spec, exclusions: readonly Json[]): Spec =>
    exclusions.length === 0 ? included : { kind: "difference", parts: [included, ...exclusions.map(read)] };
  const listAt = (member: Json, key: string): readonly Json[] => (isObject(member) ? [member[key] ?? []].flat() : []);

  for (const kind of ["union", "intersection"] as const) {
    if (!(kind in definition)) continue;
    const members = listAt(definition, kind);
    const excluding = members.filter((member) => isObject(member) && "exclude" in member);
    if (excluding.some((member) => isObject(member) && "method" in member)) {
      const text = `As in dbt, a member of '${kind}' that has 'exclude' only excludes: its own method selects nothing.`;
      emit({ kind: "warning", name: "SelectorMethodIgnored", text, place: { file: "selectors.yml" } });
    }
    const parts = members.filter((member) => !excluding.includes(member)).map(read);
    const exclusions = excluding.flatMap((member) => listAt(member, "exclude"));
    return without({ kind, parts }, exclusions);
  }

  const [only, ...others] = Object.entries(definition);
  const { method, value } = only && others.length === 0 ? { method: only[0], value: only[1] } : definition;
  if (typeof method !== "string" || value === undefined) throw badSelector("A definition needs 'method' and 'value'.");
  const own = criterion(method, {
    value,
    parents: depthOf(definition, "parents"),
    children: depthOf(definition, "children"),
    childrensParents: Boolean(definition.childrens_parents),
    mode: oneOf("mode of indirect selection", String(definition.indirect_selection ?? mode), MODES),
  });
  return without(own, listAt(definition, "exclude"));
}

/** `--selector` wins over `--select` and `--exclude`, and those over the project's default selector. */
export function specOf(options: SelectionOptions, selectors: Project["selectors"], emit: Emit): Spec {
  const { select, exclude, indirectSelection: mode } = options;
  const typed = select.length + exclude.length > 0;
  const name = options.selector ?? Object.keys(selectors).find((each) => !typed && selectors[each]?.default === true);
  if (name === undefined) {
    const included = select.length > 0 ? fromWords(select, mode, true) : fromWords(EVERYTHING, mode, false);
    return exclude.length > 0 ? { kind: "difference", parts: [included, fromWords(exclude, mode, true)] } : included;
  }
  if (!Object.hasOwn(selectors, name)) throw unknownSelector(name, selectors);
  if (typed)
    emit({
      kind: "warning",
      name: "SelectExcludeIgnoredWithSelectorWarning",
      text: "--selector overrides --select and --exclude.",
    });
  if (options.selector === undefined) emit({ kind: "log", level: "info", text: `Using the default selector ${name}` });
  return fromDefinition(selectors[name]?.definition, mode, emit);
}
