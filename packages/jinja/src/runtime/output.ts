// Where rendered text collects.

import { checkLimit } from "../error.ts";
import type { Value } from "../values/object.ts";
import { str } from "../values/text.ts";

export class Output {
  text = "";

  /** `verbatim` text is the template's own, and so runs on from `line`; a value's text all belongs to `line`. */
  write(value: Value, _line: number, _verbatim: boolean): void {
    this.text += str(value);
    checkLimit("text length", this.text.length);
  }
}

/** Notes for each line of output the template line of the first thing on it. */
export class MappedOutput extends Output {
  private readonly lines: number[];
  private lineIsBlank = true;

  constructor(lines: number[], firstLine: number) {
    super();
    this.lines = lines;
    lines.push(firstLine);
  }

  override write(value: Value, line: number, verbatim: boolean): void {
    const text = str(value);
    super.write(text, line, verbatim);
    for (const [index, part] of text.split("\n").entries()) {
      const origin = verbatim ? line + index : line;
      if (index > 0) this.lines.push(origin);
      else if (this.lineIsBlank) this.lines[this.lines.length - 1] = origin;
      else continue;
      this.lineIsBlank = part.trim() === "";
    }
  }
}
