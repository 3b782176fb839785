// The secrets that a command has met so far, and the masks for them. More come with each profile that is read.
import type { Environment } from "./host.ts";
import { createMessageMask, type Mask, secretValues } from "./mask.ts";
import { createDataMask, type DataMask, isCommonText } from "./mask-data.ts";

export class Secrets {
  readonly #values: string[];
  /** For each project that is loaded, whether it shows a secret's text anyway. */
  readonly #openings: ((secret: string) => boolean)[] = [];
  #masks: { readonly message: Mask; readonly data: DataMask } | undefined;

  constructor(env: Environment) {
    this.#values = secretValues(env);
  }

  add(secrets: readonly string[]): void {
    this.#values.push(...secretValues({}, secrets));
    this.#masks = undefined;
  }

  /** Leaves these secrets alone in what programs read. Until a project says which, any short one may be a name. */
  leaveOpen(isOpen: (secret: string) => boolean): void {
    this.#openings.push(isOpen);
    this.#masks = undefined;
  }

  /** For messages, wherever they are written. */
  readonly mask: Mask = (text) => this.#current().message(text);

  /** For what programs read, wherever it is written. */
  readonly dataMask: DataMask = {
    text: (text) => this.#current().data.text(text),
    json: (value) => this.#current().data.json(value),
    value: (value) => this.#current().data.value(value),
    output: (text) => this.#current().data.output(text),
  };

  #current(): { readonly message: Mask; readonly data: DataMask } {
    const isOpen = (secret: string): boolean =>
      this.#openings.length > 0 ? this.#openings.some((opens) => opens(secret)) : isCommonText(secret);
    this.#masks ??= { message: createMessageMask(this.#values), data: createDataMask(this.#values, isOpen) };
    return this.#masks;
  }
}
