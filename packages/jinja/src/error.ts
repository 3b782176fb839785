// The one error that templates raise, and the limits whose breach raises it.

/** A macro call on the way to an error: `macro` was running, and was at this place. */
export interface CallSite {
  readonly macro: string | undefined;
  readonly file: string;
  readonly line: number;
}

/** `host` wraps whatever a host function threw, which is then the `cause`. */
export type ErrorKind = "syntax" | "undefined" | "runtime" | "limit" | "host";

export class TemplateError extends Error {
  readonly kind: ErrorKind;
  /** Innermost first; the last is the rendered template or the macro that the host called. */
  readonly chain: CallSite[] = [];

  constructor(message: string, kind: ErrorKind = "runtime", cause?: unknown) {
    super(message, { cause });
    this.name = "TemplateError";
    this.kind = kind;
  }

  get file(): string | undefined {
    return this.chain[0]?.file;
  }

  get line(): number | undefined {
    return this.chain[0]?.line;
  }
}

export function fail(message: string): never {
  throw new TemplateError(message);
}

export function syntaxError(message: string, file: string, line: number): TemplateError {
  const error = new TemplateError(message, "syntax");
  error.chain.push({ macro: undefined, file, line });
  return error;
}

export const LIMITS = {
  "macro call depth": 150,
  "nesting depth": 100,
  "length of a chain of operators": 1000,
  "range length": 100_000,
  "sequence length": 10_000_000,
  "text length": 100_000_000,
  "integer size in bits": 100_000,
  "number of items from one iterator": 1_000_000,
  "number of loop passes": 10_000_000,
  "number of macro calls": 1_000_000,
} as const;

export function checkLimit(limit: keyof typeof LIMITS, size: number): void {
  if (size > LIMITS[limit]) throw new TemplateError(`the ${limit} is over the limit of ${LIMITS[limit]}`, "limit");
}
