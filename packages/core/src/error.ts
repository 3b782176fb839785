// The one error type that users see, and the list that a bad project reports all at once.

/** Where in the user's files a fault is. `file` is relative to the project, with forward slashes. */
export interface Place {
  readonly file: string;
  readonly line?: number;
}

export interface ErrorDetails {
  readonly place?: Place;
  /** What to do about it. */
  readonly hint?: string;
  /** Whether the same command may well succeed if it is run again. The reporter knows the command that does that. */
  readonly isTransient?: boolean;
  readonly cause?: unknown;
}

/** A fault in the user's command, project or data. It is printed without a stack trace. */
export class WhorlError extends Error {
  /** Upper snake case, such as `UNKNOWN_REF`. */
  readonly code: string;
  readonly place: Place | undefined;
  readonly hint: string | undefined;
  readonly isTransient: boolean | undefined;

  constructor(code: string, message: string, details: ErrorDetails = {}) {
    super(message, { cause: details.cause });
    this.name = "WhorlError";
    this.code = code;
    this.place = details.place;
    this.hint = details.hint;
    this.isTransient = details.isTransient;
  }
}

/** A fault in the command itself: its flags, or a library call's options. */
export function badUsage(message: string, hint?: string): WhorlError {
  return new WhorlError("BAD_USAGE", message, { hint });
}

/** Throws the one error, or an `AggregateError` of several. Returns when there are none. */
export function throwAll(errors: readonly WhorlError[]): void {
  if (errors.length > 1) throw new AggregateError(errors, `${errors.length} errors`);
  if (errors[0]) throw errors[0];
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function placeText(place: Place): string {
  return place.line === undefined ? place.file : `${place.file}:${place.line}`;
}

/** The place, the cause and the hint, as lines of text. */
export function describeError(error: unknown): string {
  if (error instanceof AggregateError) return error.errors.map(describeError).join("\n");
  if (!(error instanceof WhorlError)) return messageOf(error);
  const place = error.place ? `${placeText(error.place)}: ` : "";
  return `${place}${error.message}${error.hint ? `\n${error.hint}` : ""}`;
}

type ErrorClass = new (...args: never[]) => WhorlError;

/** A handler for `catch` that takes only a `WhorlError`, or only one of the class `kind`. Any other error is thrown on. */
export function ifRefused<T>(handle: (error: WhorlError) => T, kind: ErrorClass = WhorlError): (error: unknown) => T {
  return (error) => {
    if (error instanceof kind) return handle(error);
    throw error;
  };
}

/** What the work gives, or undefined where it ends in such an error. */
export function unlessRefused<T>(work: Promise<T>, kind?: ErrorClass): Promise<T | undefined> {
  return work.catch(ifRefused(() => undefined, kind));
}

/** Such an error, if the work ends in one. */
export function refusalOf(work: Promise<unknown>, kind?: ErrorClass): Promise<WhorlError | undefined> {
  return work.then(() => undefined).catch(ifRefused((error) => error, kind));
}

/** Whether a write failed for lack of space, or of quota. */
export function isDiskFull(error: unknown): boolean {
  return error instanceof Error && "code" in error && (error.code === "ENOSPC" || error.code === "EDQUOT");
}
