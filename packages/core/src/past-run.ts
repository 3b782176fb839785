// What is remembered of a command once it has ended.
import type { NodeResult } from "./events.ts";

export interface PastResult
  extends Pick<NodeResult, "status" | "code" | "message" | "startedAt" | "finishedAt" | "worker"> {
  readonly id: string;
  readonly reasons?: readonly string[];
  /** A query that gives the bad rows. */
  readonly query?: string;
}

export interface PastRun {
  readonly command: string;
  readonly target: string;
  /** Milliseconds since the epoch. */
  readonly startedAt: number;
  readonly finishedAt: number;
  /** Whether it reached anything but checks. */
  readonly builds: boolean;
  readonly results: readonly PastResult[];
}
