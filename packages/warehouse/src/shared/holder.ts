// How this process names itself to those who wait for its locks.
import { hostname } from "node:os";

export function holderName(): string {
  return `whorl (process ${process.pid} on ${hostname()})`;
}
