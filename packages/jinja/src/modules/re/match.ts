// The result of matching a regular expression.

import { fail } from "../../error.ts";
import { bindMethod, method, type PyMethods } from "../../methods/method.ts";
import { CONTROL_ESCAPES } from "../../syntax/escapes.ts";
import { Dict } from "../../values/dict.ts";
import { PyObject, type Value } from "../../values/object.ts";
import { Tuple } from "../../values/sequences.ts";
import { codePoints, expectString, repr } from "../../values/text.ts";
import type { Pattern } from "./pattern.ts";

export class Match extends PyObject {
  readonly typeName = "re.Match";
  readonly pattern: Pattern;
  readonly found: RegExpExecArray;

  constructor(pattern: Pattern, found: RegExpExecArray) {
    super();
    this.pattern = pattern;
    this.found = found;
  }

  private find(group: Value): number | undefined {
    const number = typeof group === "string" ? this.pattern.groupNumbers.get(group) : group;
    return typeof number === "number" && number in this.found ? number : undefined;
  }

  group(group: Value): string | null {
    return this.found[this.numberOf(group)] ?? null;
  }

  private numberOf(group: Value): number {
    return this.find(group) ?? fail(`no such group: ${repr(group)}`);
  }

  /** In code points; -1 for a group that took no part. */
  span(group: Value): number[] {
    const span = this.found.indices?.[this.numberOf(group)];
    return span?.map((index) => codePoints(this.found.input.slice(0, index)).length) ?? [-1, -1];
  }

  groups(fallback: Value): Value[] {
    return this.found.slice(1).map((text) => text ?? fallback);
  }

  /** Fills in the group references and escapes of a replacement. */
  expand(template: string): string {
    return template.replace(
      /\\(?:g<([^>]*)>|(0[0-7]{0,2}|[0-7]{3})|(\d\d?)|(.|$))/gs,
      (whole, name?: string, octal?: string, digits?: string, char = "") => {
        const group = name ?? digits;
        if (group !== undefined) return this.group(/^\d+$/.test(group) ? Number(group) : group) ?? "";
        if (octal) return String.fromCharCode(Number(`0o${octal}`));
        return (
          CONTROL_ESCAPES[char] ?? (/^[a-z]?$/i.test(char) ? fail(`bad escape ${whole} in the replacement`) : whole)
        );
      },
    );
  }

  override getItem(group: Value): Value | undefined {
    return this.find(group) === undefined ? undefined : this.group(group);
  }

  override getAttr(name: string): Value | undefined {
    if (name === "string") return this.found.input;
    if (name === "re") return this.pattern;
    if (name !== "lastindex" && name !== "lastgroup") return bindMethod(MATCH_METHODS, this, name);
    const ends = this.found.map((_, group) => (group === 0 ? -1 : (this.found.indices?.[group]?.[1] ?? -1)));
    const last = ends.indexOf(Math.max(...ends));
    if (name === "lastindex") return last || null;
    return [...this.pattern.groupNumbers].find(([, number]) => number === last)?.[0] ?? null;
  }

  override repr(): string {
    return `<re.Match object; span=(${this.span(0).join(", ")}), match=${repr(this.found[0])}>`;
  }
}

const MATCH_METHODS: PyMethods<Match> = {
  group: (match, groups) =>
    groups.length > 1 ? new Tuple(groups.map((group) => match.group(group))) : match.group(groups[0] ?? 0),
  groups: method(["default?"], (match, fallback = null) => new Tuple(match.groups(fallback))),
  groupdict: method(["default?"], (match, fallback = null) => {
    return new Dict([...match.pattern.groupNumbers.keys()].map((name) => [name, match.group(name) ?? fallback]));
  }),
  start: method(["group?"], (match, group = 0) => match.span(group)[0]),
  end: method(["group?"], (match, group = 0) => match.span(group)[1]),
  span: method(["group?"], (match, group = 0) => new Tuple(match.span(group))),
  expand: method(["template"], (match, template) => match.expand(expectString(template))),
};
