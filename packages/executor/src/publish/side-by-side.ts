// Stages a group's members on several workers, each member after those that it reads.
import type { Worker } from "../worker.ts";
import type { Member } from "./group.ts";

/** Calls `task` once the build has a thread to spare, if ever. `use` then lends it a worker. */
export type Spare = (task: (use: (work: (worker: Worker) => Promise<void>) => Promise<void>) => Promise<void>) => void;

/** `own` never waits for a spare worker. After an error no member starts, and it is thrown once the others have ended. */
export async function sideBySide(
  members: readonly Member[],
  own: Worker,
  spare: Spare,
  run: (member: Member, worker: Worker) => Promise<void>,
): Promise<void> {
  const unmet = new Map(members.map((member) => [member, member.after.length]));
  const readers = new Map<Member, Member[]>(members.map((member) => [member, []]));
  for (const member of members) for (const parent of member.after) readers.get(parent)?.push(member);
  const ready: Member[] = [];
  const running = new Set<Promise<void>>();
  const errors: unknown[] = [];

  const runNext = async (start: (member: Member) => Promise<void>): Promise<void> => {
    const member = errors.length > 0 ? undefined : ready.shift();
    if (!member) return;
    const turn: Promise<void> = start(member)
      .then(() => readers.get(member)?.forEach((reader) => void count(reader, -1)))
      .catch((error: unknown) => void errors.push(error))
      .finally(() => running.delete(turn));
    running.add(turn);
    await turn;
  };
  const count = (member: Member, change: number): void => {
    const left = (unmet.get(member) ?? 0) + change;
    unmet.set(member, left);
    if (left > 0) return;
    ready.push(member);
    spare((use) => runNext((next) => use((worker) => run(next, worker))));
  };

  for (const member of members) count(member, 0);
  while (running.size > 0 || (ready.length > 0 && errors.length === 0)) {
    if (ready.length > 0 && errors.length === 0) await runNext((next) => run(next, own));
    else await Promise.race(running);
  }
  if (errors.length > 0) throw errors[0];
}
