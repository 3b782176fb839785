// When a job is due: by a cron expression, or at a fixed interval.

import { messageOf } from "@whorl/core";
import { Cron } from "croner";
import { readDuration, refuse } from "./values.ts";

export interface JobSchedule {
  readonly text: string;
  /** The first due time after `time`, or infinity. An interval counts from `time`. */
  next(time: number): number;
  /** The time to count from next, after the runs that were due between `time` and `now` have been started. */
  advance(time: number, now: number): number;
}

export function checkTimeZone(timeZone: string): string {
  try {
    return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    return refuse(`'${timeZone}' is not a time zone.`, "Name one such as Europe/Paris.");
  }
}

/** A cron expression is in UTC unless a zone is given. */
export function readSchedule(text: string, timezone?: string): JobSchedule {
  if (!text.startsWith("@") && /^[\d.]+ *[a-z]*$/i.test(text.trim())) {
    const period = readDuration(text);
    return { text, next: (time) => time + period, advance: (time, now) => now - ((now - time) % period) };
  }
  const hint = "Write five cron fields, as in '0 3 * * *', or an interval, as in '6 hours'.";
  // A sixth field is seconds to some schedulers and a year to others.
  if (!text.startsWith("@") && text.trim().split(/\s+/).length !== 5) refuse(`'${text}' is not a schedule.`, hint);
  let cron: Cron;
  try {
    cron = new Cron(text.trim(), timezone ? { timezone } : { utcOffset: 0 });
  } catch (error) {
    return refuse(`'${text}' is not a schedule: ${messageOf(error).replace(/^CronPattern: /, "")}`, hint);
  }
  const next = (time: number): number => cron.nextRun(new Date(time))?.getTime() ?? Number.POSITIVE_INFINITY;
  if (!Number.isFinite(next(Date.now()))) refuse(`The schedule '${text}' is never due.`);
  return { text: timezone ? `${text} ${timezone}` : text, next, advance: (_time, now) => now };
}
