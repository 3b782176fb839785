// A job's `notify`: which webhook hears of which endings, and in whose format.

import { readTextWithPlace, type TextWithPlace, type YamlSection } from "./section.ts";
import { refuse } from "./values.ts";

/** `warn` is a success with warnings. */
const ENDINGS = ["success", "warn", "error", "cancelled"] as const;
const FORMATS = ["json", "slack", "google-chat", "teams"] as const;

export type Ending = (typeof ENDINGS)[number];
export type AlertFormat = (typeof FORMATS)[number];

export interface Notification {
  readonly on: readonly Ending[];
  readonly webhook: TextWithPlace;
  /** Without one, the webhook's host decides. */
  readonly format: AlertFormat | undefined;
}

function oneOf<T extends string>(choices: readonly T[], what: string): (text: string) => T {
  return (text) =>
    choices.find((choice) => choice === text.toLowerCase()) ??
    refuse(`'${text}' is not ${what}.`, `Use ${choices.join(", ")}.`);
}

/** Without `on`, a webhook hears of errors. */
export function readNotification(section: YamlSection): Notification {
  const webhook = section.allowing(["on", "webhook", "format"]).required("webhook");
  const on = section.texts("on").map((written) => readTextWithPlace(written, oneOf(ENDINGS, "a way for a run to end")));
  return { on: on.length > 0 ? on : ["error"], webhook, format: section.read("format", oneOf(FORMATS, "a format")) };
}
