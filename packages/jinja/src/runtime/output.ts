// Where rendered text collects.

import { checkLimit } from "../error.ts";
import type { Value } from "../values/object.ts";
import { str } from "../values/text.ts";

export class RenderOutput {
  text = "";

  /** `verbatim` text is the template's own, and so runs on from `line`; a value's text all belongs to `line`. */
  write(value: Value, _line: number, _verbatim: boolean): void {
    this.text += str(value);
    checkLimit("text length", this.text.length);
  }
}

/** Notes for each line of output the template line of the first thing on it. */
export class MappedOutput extends RenderOutput {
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
    const { lines } = this;
    if (this.lineIsBlank) lines[lines.length - 1] = line;
    let start = 0;
    for (let origin = line, end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", start)) {
      lines.push(verbatim ? ++origin : origin);
      start = end + 1;
    }
    if (start > 0 || this.lineIsBlank) this.lineIsBlank = text.trimEnd().length <= start;
  }
}
