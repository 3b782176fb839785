// The objects of a JSON file: one a line, in a list, or each spread over several lines. The file is never held whole.
import { WhorlError } from "@whorl/core";
import { type DataFile, MAX_ROW_BYTES, rowTooLarge, textOf } from "./data-file.ts";
import { type JsonRecord, jsonRecords, parseRow } from "./json-lines.ts";

/** What may come next between the objects, and the state that it leads to. */
const GRAMMAR = {
  top: { "[": "opened", "{": "top" },
  opened: { "]": "top", "{": "listed" },
  listed: { "]": "top", ",": "comma" },
  comma: { "{": "listed" },
} as const;
type State = keyof typeof GRAMMAR;

const EXPECTED: Readonly<Record<State, string>> = {
  top: "an object or a list of objects",
  opened: "an object",
  listed: "a comma or the end of the list",
  comma: "an object",
};

/** Finds where each object begins and ends. `JSON.parse` then reads it. */
class ObjectSplitter {
  readonly #file: string;
  #state: State = "top";
  #line = 1;
  /** Of the object that is open: its first line, its text in earlier chunks, and the depth within it. */
  #firstLine = 1;
  #earlier = "";
  #depth = 0;
  #inString = false;
  #isEscaped = false;

  constructor(file: string) {
    this.#file = file;
  }

  take(chunk: string): JsonRecord[] {
    const records: JsonRecord[] = [];
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const mark = chunk.charAt(at);
      if (mark === "\n") this.#line++;
      else if (this.#depth === 0) {
        this.#between(mark);
        start = at;
      } else if (this.#closes(mark)) {
        const text = this.#earlier + chunk.slice(start, at + 1);
        records.push(parseRow(text, { file: this.#file }, this.#firstLine));
        this.#earlier = "";
      }
    }
    if (this.#depth > 0) this.#earlier += chunk.slice(start);
    if (this.#earlier.length > MAX_ROW_BYTES) throw rowTooLarge(this.#file, this.#firstLine);
    return records;
  }

  end(): void {
    if (this.#depth > 0) throw this.#fault("The object that begins here is never closed", this.#firstLine);
    if (this.#state !== "top") throw this.#fault("The file ends before its list is closed", this.#line);
  }

  #between(mark: string): void {
    if (mark === " " || mark === "\t") return;
    const moves: Readonly<Record<string, State>> = GRAMMAR[this.#state];
    const next = moves[mark];
    if (!next) throw this.#fault(`Expected ${EXPECTED[this.#state]}, not '${mark}'`, this.#line);
    this.#state = next;
    if (mark === "{") [this.#depth, this.#firstLine] = [1, this.#line];
  }

  /** For a character within an object: whether it is the object's last. */
  #closes(mark: string): boolean {
    if (this.#isEscaped) this.#isEscaped = false;
    else if (mark === '"') this.#inString = !this.#inString;
    else if (this.#inString) this.#isEscaped = mark === "\\";
    else if (mark === "{") this.#depth++;
    else if (mark === "}") this.#depth--;
    return this.#depth === 0;
  }

  #fault(text: string, line: number): WhorlError {
    return new WhorlError("BAD_JSON", text, {
      place: { file: this.#file, line },
      hint: "Each row is an object with a key for each column. Check that the file is whole.",
    });
  }
}

/** Whether the file begins with a list, or with an object that goes on past its line. */
function isSpread(source: DataFile): boolean {
  const [start = ""] = textOf(source);
  return /^\s*(?:\[|\{(?:.*[,{[])?[ \t]*\n)/.test(start);
}

export async function* jsonFileRecords(source: DataFile): AsyncGenerator<JsonRecord[]> {
  if (!isSpread(source)) return yield* jsonRecords(textOf(source), { file: source.file });
  const splitter = new ObjectSplitter(source.file);
  for (const chunk of textOf(source)) yield splitter.take(chunk);
  splitter.end();
}
