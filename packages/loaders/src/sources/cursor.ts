// A loader's cursor. It is handed back as the loader spelled it, so that the loader can compare it with its own values.
import { digitsOf } from "../files/json-lines.ts";
import { inUtc } from "../seeds/dates.ts";
import { timeOf } from "./kinds.ts";

/** An integer too large for a `number` is text. */
export type Greatest = string | number;

function rankOf(value: Greatest): string | number | bigint {
  if (typeof value === "number") return value;
  if (/^-?\d+$/.test(value)) return BigInt(value);
  if (/^-?\d+\.\d+$/.test(value)) return Number(value);
  const time = timeOf(value);
  return time ? inUtc(time) : value;
}

export class Highest {
  value: Greatest | undefined;
  #rank: string | number | bigint = "";

  see(given: unknown): void {
    if (given === null || given === undefined || given === "" || given === this.value) return;
    const value = typeof given === "object" ? exactly(digitsOf(given)) : given;
    if (typeof value !== "string" && typeof value !== "number") return;
    const rank = rankOf(value);
    const isMixed = (typeof rank === "string") !== (typeof this.#rank === "string");
    if (this.value === undefined || (isMixed ? String(value) > String(this.value) : rank > this.#rank)) {
      [this.value, this.#rank] = [value, rank];
    }
  }
}

function exactly(digits: string | undefined): Greatest | undefined {
  if (digits === undefined || digits.endsWith("Infinity")) return undefined;
  return /^-?\d+$/.test(digits) && !Number.isSafeInteger(Number(digits)) ? digits : Number(digits);
}

export function greater(first: Greatest | undefined, second: Greatest | undefined): Greatest | undefined {
  const highest = new Highest();
  highest.see(first);
  highest.see(second);
  return highest.value;
}
