// How a check of the semantic layer reports, and the rules that several of them share.
import { type Place, placeText } from "@whorl/core";
import type { Problems } from "../../problems.ts";
import { GRANULARITIES } from "../fields.ts";

export interface Named {
  readonly name: string;
  readonly place: Place;
}

const NAME = /^(?!.*__)[a-z][a-z0-9_]*[a-z0-9]$/;
const RESERVED = [...GRANULARITIES, "metric_time", "mf_internal_uuid"];

export class Verdicts {
  constructor(
    private readonly problems: Problems,
    /** The granularities that time spines add. */
    readonly customGranularities: readonly string[],
  ) {}

  refuse({ file, line }: Place, message: string, hint?: string): void {
    this.problems.report("BAD_SEMANTICS", message, { place: { file, line }, hint });
  }

  warn(place: Place, text: string, name = "SemanticValidationFailure"): void {
    this.problems.warn(name, text, place);
  }

  /** MetricFlow joins names with `__`, and reads a last part that is a granularity as one. */
  checkName({ name, place }: Named): void {
    const hint = "Use two or more of a-z, 0-9 and single underscores, starting with a letter.";
    if (RESERVED.includes(name))
      this.refuse(place, `The name '${name}' is reserved by the semantic layer`, "Rename it.");
    else if (!NAME.test(name)) this.refuse(place, `'${name}' cannot be a name in the semantic layer`, hint);
  }

  /** Refuses each item that shares its key with an earlier one, where `faultOf` finds the two at fault. */
  checkPairs<T extends Named>(
    items: readonly T[],
    keyOf: (item: T) => string | null,
    faultOf: (item: T, earlier: T) => string | false,
  ): void {
    const first = new Map<string, T>();
    for (const item of items) {
      const key = keyOf(item);
      if (key === null) continue;
      const earlier = first.get(key);
      const fault = earlier && faultOf(item, earlier);
      if (!earlier) first.set(key, item);
      else if (fault) this.refuse(item.place, fault, `The other is at ${placeText(earlier.place)}.`);
    }
  }

  checkLabels(items: readonly (Named & { readonly label: string | null })[]): void {
    this.checkPairs(
      items,
      ({ label }) => label,
      (item, earlier) => `'${item.name}' and '${earlier.name}' both have the label '${item.label}'`,
    );
  }
}
