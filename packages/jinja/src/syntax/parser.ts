// Parses a template's statements.

import { own } from "../values/function.ts";
import type {
  AssignmentTarget,
  BlockTag,
  Body,
  Expression,
  FilterCall,
  MacroNode,
  ParseOptions,
  Statement,
  Template,
} from "./ast.ts";
import { TemplateCursor } from "./cursor.ts";
import { parseCondition, parseExpression, parseTuple } from "./expressions.ts";
import { parseOptions, parseSignature, parseTarget, parseVariable } from "./headers.ts";
import { matchAt, TAG_START, tokenize } from "./lexer.ts";
import { parseFilterCall } from "./operands.ts";
import { walk } from "./walk.ts";

const IMPLICIT_PARAMETERS = new Set(["caller", "varargs", "kwargs"]);
const LOADING_TAGS = new Set(["include", "import", "from", "extends"]);

/** Text without tags is kept exactly. Otherwise line endings become `\n` and one final line ending is dropped. */
export function parse(source: string, { file, line = 1, blockTags = {} }: ParseOptions): Template {
  if (!matchAt(TAG_START, source, 0)) {
    return { kind: "template", file, line, body: source ? [{ kind: "text", line, text: source }] : [] };
  }
  const text = source.includes("\r") ? source.replace(/\r\n?/g, "\n") : source;
  const cursor = new TemplateCursor(tokenize(text.endsWith("\n") ? text.slice(0, -1) : text, file, line), file);
  return { kind: "template", file, line, body: new Parser(cursor, blockTags).statements() };
}

/** A tag whose body is being read, and the tags that may end it (the last of them closes it). */
interface Opening {
  readonly tag: string;
  readonly line: number;
  readonly ends: readonly string[];
}

class Parser {
  private readonly cursor: TemplateCursor;
  private readonly blockTags: Readonly<Record<string, BlockTag>>;
  private inLoop = false;

  constructor(cursor: TemplateCursor, blockTags: Readonly<Record<string, BlockTag>>) {
    this.cursor = cursor;
    this.blockTags = blockTags;
  }

  /** Reads up to the name of the tag that ends `opening`, or to the end of the template. */
  statements(opening?: Opening): Statement[] {
    const { cursor } = this;
    const body: Statement[] = [];
    for (let token = cursor.next(); token.type !== "end"; token = cursor.next()) {
      const { type, text, line } = token;
      if (type === "text") body.push({ kind: "text", line, text });
      else if (text === "{{") {
        body.push({ kind: "output", line, value: parseTuple(cursor) });
        cursor.expect("}}");
      } else if (opening?.ends.some((end) => cursor.at(end))) return body;
      else {
        body.push(this.statement(cursor.name(), line, opening));
        cursor.expect("%}");
      }
    }
    return opening ? cursor.fail(`{% ${opening.tag} %} has no {% ${opening.ends.at(-1)} %}`, opening.line) : body;
  }

  /** Closes the current tag and reads its body, leaving the cursor on `end<tag>` or one of `branches`. */
  private section(tag: string, line: number, branches: readonly string[] = [], inLoop = this.inLoop): Body {
    const outer = this.inLoop;
    this.cursor.accept(":");
    this.cursor.expect("%}");
    this.inLoop = inLoop;
    const body = this.cursor.nested(() => this.statements({ tag, line, ends: [...branches, `end${tag}`] }));
    this.inLoop = outer;
    return body;
  }

  private block(tag: string, line: number, inLoop = this.inLoop): Body {
    const body = this.section(tag, line, [], inLoop);
    this.cursor.next();
    return body;
  }

  private statement(tag: string, line: number, opening: Opening | undefined): Statement {
    const { cursor } = this;
    switch (tag) {
      case "if":
        return this.conditional(line);
      case "for":
        return this.loop(line);
      case "set":
        return this.assignment(line);
      case "do":
        return { kind: "do", line, value: parseTuple(cursor) };
      case "print":
        return { kind: "output", line, value: parseExpression(cursor) };
      case "filter":
        return {
          kind: "capture",
          line,
          filters: [parseFilterCall(cursor), ...this.filters()],
          body: this.block(tag, line),
        };
      case "with":
        return { kind: "with", line, bindings: this.bindings(), body: this.block(tag, line) };
      case "block":
        return this.namedBlock(line);
      case "macro":
        return this.macro({ tag, line, name: parseVariable(cursor), parameters: parseSignature(cursor), options: [] });
      case "call":
        return this.callBlock(line);
      case "break":
      case "continue":
        return this.inLoop ? { kind: tag, line } : cursor.fail(`{% ${tag} %} is outside a loop`, line);
      default:
        return this.hostBlock(tag, line, opening);
    }
  }

  private conditional(line: number): Statement {
    const { cursor } = this;
    const branches: { test: Expression; body: Body }[] = [];
    do branches.push({ test: parseTuple(cursor, parseCondition), body: this.section("if", line, ["elif", "else"]) });
    while (cursor.accept("elif"));
    return { kind: "if", line, branches, otherwise: cursor.next().text === "else" ? this.block("if", line) : [] };
  }

  private loop(line: number): Statement {
    const { cursor } = this;
    const target = parseTarget(cursor);
    cursor.expect("in");
    const iterable = parseTuple(cursor, parseCondition);
    const filter = cursor.accept("if") ? parseExpression(cursor) : undefined;
    const recursive = cursor.accept("recursive");
    const body = this.section("for", line, ["else"], true);
    const otherwise = cursor.next().text === "else" ? this.block("for", line) : [];
    return { kind: "for", line, target, iterable, filter, recursive, body, otherwise };
  }

  private assignment(line: number): Statement {
    const target = parseTarget(this.cursor);
    if (this.cursor.accept("=")) return { kind: "set", line, target, value: parseTuple(this.cursor) };
    return { kind: "capture", line, target, filters: this.filters(), body: this.block("set", line) };
  }

  private filters(): FilterCall[] {
    const filters: FilterCall[] = [];
    while (this.cursor.accept("|")) filters.push(parseFilterCall(this.cursor));
    return filters;
  }

  private bindings(): { target: AssignmentTarget; value: Expression }[] {
    const { cursor } = this;
    const bindings: { target: AssignmentTarget; value: Expression }[] = [];
    while (!cursor.at("%}")) {
      if (bindings.length > 0) cursor.expect(",");
      const target = parseTarget(cursor);
      cursor.expect("=");
      bindings.push({ target, value: parseExpression(cursor) });
    }
    return bindings;
  }

  /** No template can extend another, so a block just renders where it stands. */
  private namedBlock(line: number): Statement {
    const name = this.cursor.name();
    this.cursor.accept("scoped");
    const body = this.block("block", line, false);
    this.cursor.accept(name);
    return { kind: "with", line, bindings: [], body };
  }

  private callBlock(line: number): Statement {
    const { cursor } = this;
    const parameters = cursor.at("(") ? parseSignature(cursor) : [];
    const call = parseExpression(cursor);
    if (call.kind !== "call") return cursor.fail("{% call %} needs a call, such as name()", line);
    const caller = this.macro({ tag: "call", line, name: "caller", parameters, options: [] });
    return { kind: "callBlock", line, call, caller };
  }

  private hostBlock(tag: string, line: number, opening: Opening | undefined): Statement {
    const { cursor } = this;
    const header = own(this.blockTags, tag)?.header;
    if (LOADING_TAGS.has(tag)) cursor.fail(`{% ${tag} %} is not supported: a template cannot load another`, line);
    if (!header) {
      const open = opening && `; the {% ${opening.tag} %} on line ${opening.line} needs {% ${opening.ends.at(-1)} %}`;
      cursor.fail(`unexpected tag '${tag}'${open ?? ""}`, line);
    }
    const name = parseVariable(cursor);
    const parameters = header === "signature" && cursor.at("(") ? parseSignature(cursor) : [];
    return this.macro({ tag, line, name, parameters, options: header === "options" ? parseOptions(cursor) : [] });
  }

  private macro(header: Pick<MacroNode, "tag" | "line" | "name" | "parameters" | "options">): MacroNode {
    const implicit = new Set<string>();
    const body = this.block(header.tag, header.line, false);
    const macro: MacroNode = { kind: "macro", file: this.cursor.file, implicit, body, ...header };
    const declared = new Set<AssignmentTarget>(header.parameters.map(({ name }) => name));
    walk(macro, (node) => {
      if (node.kind === "set") declared.add(node.target);
      if (node.kind === "name" && IMPLICIT_PARAMETERS.has(node.name) && !declared.has(node.name))
        implicit.add(node.name);
    });
    return macro;
  }
}
