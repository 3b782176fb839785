// Tells a job's webhooks how a run ended.

import { type Environment, messageOf, WhorlError } from "@whorl/core";
import type { Job } from "./config/jobs-file.ts";
import { renderText } from "./config/template.ts";
import type { Services } from "./run/plan.ts";
import { type RecordedRun, STATUS_NAMES, stepsOf } from "./store/runs.ts";

const TIMEOUT_MS = 10_000;

/** A webhook's address is a credential, so no message shows more of it than its host. */
export function webhooksOf({ notifications }: Pick<Job, "notifications">, env: Environment): URL[] {
  return notifications.map(({ webhook: { value, place } }) => {
    const address = renderText(value, place, env);
    const url = URL.canParse(address) ? new URL(address) : undefined;
    if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
    const message = "A webhook must be an https:// or http:// address, with no user name or password in it.";
    throw new WhorlError("INVALID_SETTING", message, { place });
  });
}

/** A webhook that fails is a warning, and leaves the run's status alone. */
export async function notify(job: Job, run: RecordedRun, { host, store, emit }: Services): Promise<void> {
  for (const notification of job.notifications.filter(({ on }) => on.includes(run.status))) {
    const body = JSON.stringify({
      // Slack, Mattermost and Google Chat show this field.
      text: `Job ${job.name}, run ${run.id}: ${STATUS_NAMES[run.status]}.${run.message ? ` ${run.message}` : ""}`,
      version: 1,
      job: job.name,
      run_id: run.id,
      status: run.status,
      message: run.message,
      started_at: new Date(run.startedAt),
      finished_at: new Date(run.finishedAt ?? run.startedAt),
      steps: (await stepsOf(store, run.id)).map(({ title, status }) => ({ title, status })),
    });
    try {
      for (const url of webhooksOf({ notifications: [notification] }, host.env)) await post(url, body);
    } catch (error) {
      const cause = error instanceof Error && error.cause ? error.cause : error;
      emit({
        type: "warning",
        message: `The webhook of ${job.name} was not told of run ${run.id}: ${messageOf(cause)}`,
      });
    }
  }
}

async function post(url: URL, body: string): Promise<void> {
  const headers = { "content-type": "application/json" };
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(url, { method: "POST", headers, body, signal, redirect: "manual" });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`${url.host} answered with HTTP status ${response.status}.`);
}
