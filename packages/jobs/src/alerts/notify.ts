// Tells a job's webhooks how a run ended.

import { type Environment, messageOf, WhorlError } from "@whorl/core";
import type { Job } from "../config/jobs-file.ts";
import type { Ending, Notification } from "../config/notifications.ts";
import { renderText } from "../config/template.ts";
import type { EndedRun, Services } from "../run/plan.ts";
import { hasWarnings, stepsOf } from "../store/runs.ts";
import { formatFor, PAYLOADS } from "./payloads.ts";
import { post } from "./post.ts";

/** A webhook's address is a credential, so no message shows more of it than its host. */
export function webhookOf({ webhook: { value, place } }: Notification, env: Environment): URL {
  const address = renderText(value, place, env);
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  const message = "A webhook must be an https:// or http:// address, with no user name or password in it.";
  throw new WhorlError("INVALID_SETTING", message, { place });
}

/** A webhook that fails is a warning, and leaves the run's status alone. One that is slow holds up no other. */
export async function notify(job: Job, { run, findings, recovery }: EndedRun, services: Services): Promise<void> {
  const { host, store, emit } = services;
  const warn = (message: string): void => emit({ type: "warning", message: `The webhook of ${job.name} ${message}` });
  const steps = await stepsOf(store, run.id);
  const home = host.env.WHORL_HOME && store.home;
  const tell = async (notification: Notification): Promise<void> => {
    const endings = hasWarnings(run) ? ["warn", "success"] : [run.status];
    const ending = endings.find((each): each is Ending => notification.on.includes(each as Ending));
    if (!ending) return;
    const url = webhookOf(notification, host.env);
    const payload = PAYLOADS[notification.format ?? formatFor(url)]({ run, ending, steps, findings, recovery, home });
    await post(url, JSON.stringify(payload), host.signal, (cause, ms) =>
      emit({ type: "notice", message: `The webhook of ${job.name} is tried again in ${ms / 1000} s: ${cause}` }),
    );
  };
  await Promise.all(
    job.notifications.map((notification) =>
      tell(notification).catch((error: unknown) => warn(`was not told of run ${run.id}: ${messageOf(error)}`)),
    ),
  );
}
