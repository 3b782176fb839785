// What whorl cannot put a version on, in a user's words, with the cure.
import type { Unknown as SqlUnknown, UnknownKind } from "@whorl/sql";

export interface Unknown {
  /** Completes "it …", as in "calls now()". */
  readonly cause: string;
  readonly cure?: string;
}

const WORDING: Readonly<Record<UnknownKind, { readonly verb: string; readonly cure?: string }>> = {
  clock: { verb: "calls", cure: "If that is only a load stamp, set `ignore_clock: true` on the model or its folder." },
  random: { verb: "calls", cure: "Derive the value from the row, with a hash of its key, say." },
  file: { verb: "reads the file in", cure: "Load the file as a managed source, or give its source a `data_version`." },
  sequence: { verb: "draws on the sequence in", cure: "Derive the key from the row." },
  session: { verb: "reads the session's" },
  catalog: { verb: "reads the catalog in" },
  unparsed: { verb: "has SQL that whorl cannot follow at" },
};

export function unknownInSql({ kind, text }: SqlUnknown): Unknown {
  const { verb, cure } = WORDING[kind];
  return { cause: `${verb} ${text}`, cure };
}

export function unknownInTemplate(name: string): Unknown {
  return {
    cause: `reads ${name}`,
    cure: /^(run_started_at|invocation_id|datetime)/.test(name) ? WORDING.clock.cure : undefined,
  };
}
