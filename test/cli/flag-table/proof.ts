// How a flag is proved to take effect: the command is run with it and without it, and the two are seen to differ.
import type { Files } from "../../support/project.ts";
import type { Call, Shop } from "./scene.ts";

export interface Proof extends Pick<Call, "reads" | "isLocked" | "awaits"> {
  /** What follows the flag. `false` turns a switch off. */
  readonly value?: string | false;
  /** What is seen only with the flag, or only without it. */
  readonly shows?: RegExp;
  readonly hides?: RegExp;
  /** Whether the command exits 2 with the flag. Otherwise it may not. */
  readonly fails?: boolean;
  /** Proofs of one name share a run, with the first one's setting. */
  readonly together?: string;
  /** The setting of both runs: arguments in place of the command's usual ones, variables, files and earlier commands. */
  readonly args?: string;
  /** `$PROJECT` stands for the project's folder. */
  readonly env?: Record<string, string>;
  readonly files?: Files;
  readonly before?: (shop: Shop) => Promise<unknown>;
  /** Starts a server, and gives the variables that lead to it. */
  readonly serves?: (shop: Shop) => Promise<Record<string, string>>;
  /** For a flag that keeps the command running: when to interrupt it. */
  readonly until?: Call["until"];
  /** A command that is run just before, for what a copy of the files would not keep. */
  readonly first?: string;
  /** A command that is run afterwards, and whose output is seen too. */
  readonly after?: string;
}

export type Proofs = Readonly<Record<string, Proof>>;

export interface CommandProofs extends Pick<Call, "until" | "alongside"> {
  /** The arguments that it usually gets. */
  readonly args?: string;
  readonly prepare?: (shop: Shop) => Promise<unknown>;
  /** In place of the shared proofs. */
  readonly proofs?: Proofs;
  /** The flags that it accepts although it has nothing for them to change, by the reason. */
  readonly idle?: Readonly<Record<string, string>>;
}
