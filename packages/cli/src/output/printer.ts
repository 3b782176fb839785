// Every line that whorl prints or logs passes through here: masked, filtered by level, as text or as dbt's JSON events.
import { randomUUID } from "node:crypto";
import {
  type DataMask,
  type Host,
  type JsonObject,
  type Mask,
  maskPasswords,
  Secrets,
  secretsInVars,
} from "@whorl/core";
import type { Ora } from "ora";
import { Args } from "../flags/args.ts";
import { EVENT_CODES } from "./event-codes.ts";
import { LogFile } from "./log-file.ts";

export type Level = "debug" | "info" | "warn" | "error";

export interface Line {
  readonly level: Level;
  readonly text: string;
  /** For `--log-format json`: dbt's name for the event, and its data. */
  readonly name?: string;
  readonly data?: JsonObject;
}

const RANK: Readonly<Record<string, number>> = { debug: 0, info: 1, warn: 2, error: 3, none: 4 };
const COLOURS = { red: 31, green: 32, yellow: 33, dim: 2, bold: 1 };
const ESCAPES = new RegExp(`${String.fromCharCode(27)}\\[\\d+m`, "g");
const LOG_BYTES = 10 * 1024 * 1024;

export type Colour = keyof typeof COLOURS;

export class Printer {
  readonly invocationId: string = randomUUID();
  readonly secrets: Secrets;
  readonly mask: Mask;
  readonly dataMask: DataMask;
  readonly #host: Host;
  readonly #log = new LogFile();
  #args = new Args({});
  #spinner: Ora | undefined;
  #reserved = false;

  constructor(host: Host) {
    this.#host = host;
    this.secrets = new Secrets(host.env);
    this.mask = this.secrets.mask;
    this.dataMask = this.secrets.dataMask;
  }

  configure(args: Args): void {
    this.#args = args;
    this.secrets.add(["vars", "args"].flatMap((flag) => secretsInVars(args.text(flag), this.#host.env)));
  }

  logTo(dir: string): void {
    if (this.#args.text("log-level-file") === "none") return;
    this.#log.open(dir, this.#args.integer("log-file-max-bytes") ?? LOG_BYTES);
  }

  get json(): boolean {
    return this.#args.text("log-format") === "json";
  }

  paint(colour: Colour, text: string): string {
    const { stdout, env } = this.#host;
    const wanted = this.#args.boolean("use-colors") ?? Boolean(stdout.isTTY && !env.NO_COLOR && env.TERM !== "dumb");
    return wanted && !this.json ? `\x1b[${COLOURS[colour]}m${text}\x1b[0m` : text;
  }

  /** What the command was asked for. It goes to standard output whatever the level. */
  data(text: string, name = "PrintEvent", data: JsonObject = { msg: text }): void {
    const { output } = this.dataMask;
    this.#write(this.#host.stdout, this.json ? this.#event({ level: "info", text, name, data }, output) : output(text));
  }

  /** A template's `print`, which no level hides. */
  print(text: string): void {
    if (this.#reserved) this.#write(this.#host.stderr, this.mask(text));
    else this.data(text);
  }

  /** Keeps standard output for `data`: the report goes to standard error from now on. */
  reserveOutput(): void {
    this.#reserved = true;
  }

  /** A line of the command's report, on standard output. */
  line(line: Line): void {
    this.#record(line, this.#reserved ? this.#host.stderr : this.#host.stdout);
  }

  info(text: string): void {
    this.line({ level: "info", text });
  }

  debug(text: string): void {
    this.#record({ level: "debug", text }, this.#host.stderr);
  }

  warn(text: string, name?: string): void {
    this.#record({ level: "warn", text: `${this.paint("yellow", "Warning:")} ${text}`, name }, this.#host.stderr);
  }

  error(text: string): void {
    const line = {
      level: "error",
      text: `${this.paint("red", "Error:")} ${text}`,
      name: "MainEncounteredError",
    } as const;
    this.#record(line, this.#host.stderr);
  }

  /** Starts a spinner where there is a terminal to draw it on. */
  startSpinner(): void {
    const { stdout, env } = this.#host;
    if (!stdout.isTTY || env.NO_COLOR || env.CI || env.TERM === "dumb" || this.json || !this.#shows("info")) return;
    // Required here, so that output which is no terminal never loads it.
    const { default: ora } = require("ora") as typeof import("ora");
    this.#spinner = ora({ stream: stdout, isEnabled: true, discardStdin: false, hideCursor: false }).start();
  }

  get spinning(): boolean {
    return this.#spinner !== undefined;
  }

  /** Puts text beside the spinner, and says whether there is one. */
  spin(text: string): boolean {
    if (this.#spinner) this.#spinner.text = this.mask(text);
    return this.#spinner !== undefined;
  }

  stopSpinner(): void {
    this.#spinner?.stop();
    this.#spinner = undefined;
  }

  close(): void {
    this.stopSpinner();
    this.#log.flush();
  }

  #shows(level: Level): boolean {
    const args = this.#args;
    const least = args.boolean("quiet") ? "error" : args.boolean("debug") ? "debug" : args.text("log-level");
    return (RANK[level] ?? 0) >= (RANK[least ?? "info"] ?? 0);
  }

  #record(given: Line, stream: NodeJS.WritableStream): void {
    const line = given.level === "error" ? { ...given, text: maskPasswords(given.text) } : given;
    const blank = line.text === "";
    if (this.#shows(line.level)) {
      if (!this.json) this.#write(stream, this.mask(line.text));
      else if (!blank) this.#write(this.#host.stdout, this.#event(line));
    }
    if (blank || (RANK[line.level] ?? 0) < (RANK[this.#args.text("log-level-file") ?? "debug"] ?? 0)) return;
    const plain = { ...line, text: line.text.replace(ESCAPES, "") };
    const json = (this.#args.text("log-format-file") ?? this.#args.text("log-format")) === "json";
    this.#log.append(
      json ? this.#event(plain) : `${new Date().toISOString()} [${line.level}] ${this.mask(plain.text)}`,
    );
  }

  #write(stream: NodeJS.WritableStream, text: string): void {
    this.#spinner?.clear();
    stream.write(`${text}\n`);
  }

  #event({ level, text, name = "Note", data = { msg: text } }: Line, maskMessage: Mask = this.mask): string {
    const { msg, ...facts } = data;
    const masked = { ...this.dataMask.value(facts), msg: typeof msg === "string" ? maskMessage(msg) : msg };
    const info = {
      category: "",
      code: EVENT_CODES[name] ?? "",
      extra: {},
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
