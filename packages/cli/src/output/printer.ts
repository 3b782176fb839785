// Every line that whorl prints or logs passes through here: masked, filtered by level, as text or as dbt's JSON events.
import { randomUUID } from "node:crypto";
import { customEnv } from "@whorl/artifacts";
import { type Host, type JsonObject, type Mask, maskPasswords, type Output, Secrets, secretsInVars } from "@whorl/core";
import type { Ora } from "ora";
import type { Args } from "../flags/args.ts";
import { EVENT_CODES } from "./event-codes.ts";
import { LogFile } from "./log-file.ts";
import { wrapped } from "./wrap.ts";

export type Level = "debug" | "info" | "warn" | "error";

export interface Line {
  readonly level: Level;
  readonly text: string;
  /** For `--log-format json`: dbt's name for the event, and its data. */
  readonly name?: string;
  readonly data?: JsonObject;
  /** For a line that has a counterpart in the other format. */
  readonly only?: "text" | "json";
  /** What the screen gets in place of `text`, where that has rows, which no log may have. */
  readonly onScreen?: string;
  /** For SQL, which a line break can spoil. */
  readonly isVerbatim?: boolean;
}

const RANK = { debug: 0, info: 1, warn: 2, error: 3, none: 4 };
const COLOURS = { red: 31, green: 32, yellow: 33, dim: 2, bold: 1 };
const ESCAPES = new RegExp(`${String.fromCharCode(27)}\\[\\d+m`, "g");
const SPINNER_WIDTH = 2;
const LOG_BYTES = 10 * 1024 * 1024;

export type Colour = keyof typeof COLOURS;
export type Paint = (colour: Colour, text: string) => string;

/** How a report's lines are to look. */
export interface Style {
  readonly paint: Paint;
  /** The terminal's columns. Infinity where there is none. */
  readonly width: number;
}

function widthOf({ isTTY, columns }: Output): number {
  return (isTTY && columns) || Infinity;
}

export class Printer implements Style {
  readonly invocationId: string = randomUUID();
  readonly secrets: Secrets;
  readonly #log = new LogFile();
  #args: Args = {};
  #spinner: Ora | undefined;
  #reserved = false;

  constructor(private readonly host: Host) {
    this.secrets = new Secrets(host.env);
  }

  configure(args: Args): void {
    this.#args = args;
    this.secrets.add([args.vars, args.args].flatMap((text) => secretsInVars(text, this.host.env)));
  }

  logTo(dir: string): void {
    if (this.#args.logLevelFile === "none") return;
    this.#log.open(dir, this.#args.logFileMaxBytes ?? LOG_BYTES);
  }

  get json(): boolean {
    return this.#args.logFormat === "json";
  }

  /** Whether the screen or the log file is in this format. */
  uses(format: "text" | "json"): boolean {
    return [this.json, this.#fileIsJson].includes(format === "json");
  }

  get #fileIsJson(): boolean {
    return (this.#args.logFormatFile ?? this.#args.logFormat) === "json";
  }

  get width(): number {
    return this.json ? Infinity : widthOf(this.#report);
  }

  /** Whether a person reads the report on a terminal. A CI system may have a terminal too, and keeps what it shows as a log. */
  get isWatched(): boolean {
    return Boolean(this.#report.isTTY) && !this.host.env.CI && !this.json && this.#shows("error");
  }

  readonly paint: Paint = (colour, text) => {
    const { stdout, env } = this.host;
    const wanted = this.#args.useColors ?? Boolean(stdout.isTTY && !env.NO_COLOR && env.TERM !== "dumb");
    return wanted && !this.json ? `\x1b[${COLOURS[colour]}m${text}\x1b[0m` : text;
  };

  /** What the command was asked for. It goes to standard output whatever the level. */
  data(text: string, name = "PrintEvent", data: JsonObject = { msg: text }): void {
    const { output } = this.secrets.dataMask;
    this.#write(this.host.stdout, this.json ? this.#event({ level: "info", text, name, data }, output) : output(text));
  }

  /** The same, for text that people read. On a terminal its lines break between words. */
  report(text: string): void {
    const width = this.json ? Infinity : widthOf(this.host.stdout);
    this.data(width === Infinity ? text : wrapped(this.secrets.mask(text), width));
  }

  /** A template's `print`, which no level hides. */
  print(text: string): void {
    if (this.#reserved) this.#write(this.host.stderr, this.secrets.mask(text));
    else this.data(text);
  }

  /** Keeps standard output for `data`: the report goes to standard error from now on. */
  reserveOutput(): void {
    this.#reserved = true;
  }

  /** A line of the command's report, on standard output. */
  line(line: Line): void {
    this.#record(line, this.#report);
  }

  get #report(): Output {
    return this.#reserved ? this.host.stderr : this.host.stdout;
  }

  info(text: string): void {
    this.line({ level: "info", text });
  }

  /** One of dbt's events, for which text has no line, or another one. */
  event(level: Level, name: string, text: string, data?: JsonObject): void {
    this.line({ level, name, text, data, only: "json" });
  }

  /** Repeats in dbt's words what the report has said, where a program may be reading the text. */
  forPrograms(lines: readonly string[]): void {
    if (this.json || this.host.stdout.isTTY || !this.#shows("info")) return;
    for (const line of lines) this.#write(this.#report, this.secrets.mask(line));
  }

  debug(text: string, event?: Pick<Line, "name" | "data">): void {
    this.#record({ level: "debug", text, isVerbatim: true, ...event }, this.host.stderr);
  }

  warn(text: string, name?: string, fields?: JsonObject): void {
    const msg = `${this.paint("yellow", "Warning:")} ${text}`;
    this.#record({ level: "warn", text: msg, name, data: { msg, ...fields } }, this.host.stderr);
  }

  error(text: string, name = "MainEncounteredError"): void {
    const message = `${this.paint("red", "Error:")} ${text}`;
    this.#record({ level: "error", text: message, name }, this.host.stderr);
  }

  /** Starts a spinner where there is a terminal to draw it on. */
  startSpinner(): void {
    const { stdout, env } = this.host;
    if (!stdout.isTTY || env.NO_COLOR || env.CI || env.TERM === "dumb" || this.json || !this.#shows("info")) return;
    // Required here, so that output which is no terminal never loads it.
    const { default: ora } = require("ora") as typeof import("ora");
    this.#spinner = ora({ stream: stdout, isEnabled: true, discardStdin: false, hideCursor: false }).start();
  }

  /** Puts text beside the spinner, and says whether there is one. Without one, the text is not made. */
  spin(text: () => string): boolean {
    if (this.#spinner) this.#spinner.text = wrapped(this.secrets.mask(text()), this.width - SPINNER_WIDTH);
    return this.#spinner !== undefined;
  }

  stopSpinner(): void {
    this.#spinner?.stop();
    this.#spinner = undefined;
  }

  /** The path of the log file, if a full disk has lost some of its lines. */
  fullLog(): string | undefined {
    return this.#log.whereFull();
  }

  close(): void {
    this.stopSpinner();
    this.#log.flush();
  }

  #shows(level: Level): boolean {
    const args = this.#args;
    const least = args.quiet ? "error" : args.debug ? "debug" : args.logLevel;
    return RANK[level] >= RANK[least ?? "info"];
  }

  #record(given: Line, stream: Output): void {
    const safe = (text: string): string => (given.level === "error" ? maskPasswords(text) : text);
    const line = { ...given, text: safe(given.text) };
    const blank = line.text === "";
    const suits = (json: boolean): boolean => line.only !== (json ? "text" : "json");
    if (this.#shows(line.level) && suits(this.json)) {
      if (!this.json) this.#show(stream, given.onScreen ? safe(given.onScreen) : line.text, line.isVerbatim);
      else if (!blank) this.#write(this.host.stdout, this.#event(line));
    }
    const json = this.#fileIsJson;
    if (blank || !suits(json) || RANK[line.level] < RANK[this.#args.logLevelFile ?? "debug"]) return;
    const plain = { ...line, text: line.text.replace(ESCAPES, "") };
    this.#log.append(
      json ? this.#event(plain) : `${new Date().toISOString()} [${line.level}] ${this.secrets.mask(plain.text)}`,
    );
  }

  /** It is masked first, since a line break inside a secret would hide that from the mask. */
  #show(stream: Output, text: string, isVerbatim = false): void {
    const [masked, width] = [this.secrets.mask(text), widthOf(stream)];
    this.#write(stream, isVerbatim || width === Infinity ? masked : wrapped(masked, width));
  }

  #write(stream: NodeJS.WritableStream, text: string): void {
    this.#spinner?.clear();
    stream.write(`${text}\n`);
  }

  #event({ level, text, name = "Note", data = { msg: text } }: Line, maskMessage: Mask = this.secrets.mask): string {
    const { msg, ...facts } = data;
    const masked = { ...this.secrets.dataMask.value(facts), msg: typeof msg === "string" ? maskMessage(msg) : msg };
    const info = {
      category: "",
      code: EVENT_CODES[name] ?? "",
      extra: customEnv({ env: this.host.env, dataMask: this.secrets.dataMask }),
      invocation_id: this.invocationId,
      level,
      msg: maskMessage(text),
      name,
      pid: process.pid,
      thread: "MainThread",
      ts: new Date().toISOString(),
    };
    return `{"data":${JSON.stringify(masked)},"info":${JSON.stringify(info)}}`;
  }
}
