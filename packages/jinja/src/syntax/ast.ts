// The tree that a template parses to.

import type { Operator, Value } from "../values/object.ts";

type At<TemporalKind extends string, Fields = unknown> = {
  readonly kind: TemporalKind;
  readonly line: number;
} & Readonly<Fields>;

export interface Arguments {
  readonly args: readonly Expression[];
  readonly kwargs: readonly { readonly name: string; readonly value: Expression }[];
  /** `*x` and `**x`. */
  readonly spreadArgs?: Expression;
  readonly spreadKwargs?: Expression;
}

export type ComparisonOperator = "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not in";
export type CallNode = At<"call", { callee: Expression } & Arguments>;
export type FilterCall = { readonly name: string; readonly line: number } & Arguments;

export type Expression =
  | At<"literal", { value: Value }>
  | At<"name", { name: string }>
  | At<"list" | "tuple", { items: readonly Expression[] }>
  /** `items` holds key, value, key, value. */
  | At<"dict", { items: readonly Expression[] }>
  | At<"attribute", { object: Expression; name: string }>
  | At<"item", { object: Expression; key: Expression }>
  /** A bound that was left out is a literal None. */
  | At<"slice", { object: Expression; start: Expression; stop: Expression; step: Expression }>
  | CallNode
  | At<"filter" | "test", { operand: Expression } & FilterCall>
  | At<"unary", { operator: "not" | "-" | "+"; operand: Expression }>
  | At<"binary", { operator: Operator; left: Expression; right: Expression }>
  | At<"concat", { items: readonly Expression[] }>
  | At<"logical", { operator: "and" | "or"; left: Expression; right: Expression }>
  | At<"compare", { first: Expression; rest: readonly { operator: ComparisonOperator; operand: Expression }[] }>
  | At<"conditional", { test: Expression; whenTrue: Expression; whenFalse?: Expression }>;

/** What a value is assigned to: a name, a namespace's attribute, or several targets to unpack into. */
export type AssignmentTarget =
  string | { readonly namespace: string; readonly attribute: string } | readonly AssignmentTarget[];

export interface Parameter {
  readonly name: string;
  readonly fallback?: Expression;
}

/** `{% macro %}`, a host's macro-like block, or the body of a `{% call %}` (whose tag is `call`). */
export type MacroNode = At<
  "macro",
  {
    tag: string;
    name: string;
    file: string;
    parameters: readonly Parameter[];
    /** What follows the name in a block whose header is `options`: `, default` has no value, `, adapter='x'` has. */
    options: readonly Parameter[];
    /** Which of `caller`, `varargs` and `kwargs` the body mentions, and so accepts. */
    implicit: ReadonlySet<string>;
    body: Body;
  }
>;

export type ForNode = At<
  "for",
  {
    target: AssignmentTarget;
    iterable: Expression;
    filter?: Expression;
    recursive: boolean;
    body: Body;
    otherwise: Body;
  }
>;

export type Statement =
  | At<"text", { text: string }>
  | At<"output" | "do", { value: Expression }>
  | At<"if", { branches: readonly { test: Expression; body: Body }[]; otherwise: Body }>
  | ForNode
  | At<"set", { target: AssignmentTarget; value: Expression }>
  /** A block `set`, or without a target a `filter` block. */
  | At<"capture", { target?: AssignmentTarget; filters: readonly FilterCall[]; body: Body }>
  | At<"with", { bindings: readonly { target: AssignmentTarget; value: Expression }[]; body: Body }>
  | MacroNode
  | At<"callBlock", { call: CallNode; caller: MacroNode }>
  | At<"break" | "continue">;

export type Body = readonly Statement[];
export type Template = At<"template", { file: string; body: Body }>;
export type TemplateNode = Template | Statement | Expression;

/** How a host's block tag reads. It ends with `end<tag>` and parses to a `MacroNode`. */
export interface BlockTag {
  /** After the name: an optional `(a, b=1)`, or `, a, b=1`, or nothing. */
  readonly header: "signature" | "options" | "name";
}

export interface ParseOptions {
  readonly file: string;
  /** The line on which the source starts, when it is a slice of a file. */
  readonly line?: number;
  readonly blockTags?: Readonly<Record<string, BlockTag>>;
}
