// What each config key may hold. A key that is not listed, or that its kind of node does not have, may hold anything.
import { didYouMean, isObject, type Json, type JsonObject, type Place, WhorlError } from "@whorl/core";
import { shown } from "../files/entry.ts";

interface Rule {
  readonly expected: string;
  readonly accepts: (value: Json) => boolean;
  readonly choices?: readonly string[];
}

const isText = (value: Json | undefined): boolean => typeof value === "string";
const oneOrMany = (accepts: (value: Json) => boolean) => (value: Json) =>
  Array.isArray(value) ? value.every(accepts) : accepts(value);
const oneOf = (...choices: string[]): Rule => ({
  expected: `one of ${choices.join(", ")}`,
  accepts: (value) => choices.includes(value as string),
  choices,
});
const switches = (...keys: string[]): Rule => ({
  expected: `a mapping whose ${keys.join(" and ")} are true or false`,
  accepts: (value) => isObject(value) && keys.every((key) => typeof (value[key] ?? false) === "boolean"),
});

const BOOLEAN: Rule = { expected: "true or false", accepts: (value) => typeof value === "boolean" };
const TEXT: Rule = { expected: "text", accepts: isText };
const TEXTS: Rule = { expected: "text or a list of texts", accepts: oneOrMany(isText) };
const MAPPING: Rule = { expected: "a mapping", accepts: isObject };
const HOOKS: Rule = {
  expected: "SQL, a mapping with 'sql', or a list of those",
  accepts: oneOrMany((hook) => isText(isObject(hook) ? hook.sql : hook)),
};

const RULES: Readonly<Record<string, Rule>> = {
  enabled: BOOLEAN,
  full_refresh: BOOLEAN,
  store_failures: BOOLEAN,
  quote_columns: BOOLEAN,
  alias: TEXT,
  schema: TEXT,
  database: TEXT,
  group: TEXT,
  materialized: TEXT,
  incremental_strategy: TEXT,
  on_schema_change: TEXT,
  delimiter: TEXT,
  strategy: TEXT,
  target_schema: TEXT,
  target_database: TEXT,
  updated_at: TEXT,
  dbt_valid_to_current: TEXT,
  where: TEXT,
  fail_calc: TEXT,
  warn_if: TEXT,
  error_if: TEXT,
  loaded_at_field: TEXT,
  loaded_at_query: TEXT,
  tags: TEXTS,
  unique_key: TEXTS,
  check_cols: TEXTS,
  packages: TEXTS,
  meta: MAPPING,
  persist_docs: MAPPING,
  quoting: MAPPING,
  column_types: MAPPING,
  grants: MAPPING,
  docs: MAPPING,
  snapshot_meta_column_names: MAPPING,
  contract: switches("enforced", "alias_types"),
  latest_version_pointer: {
    expected: "true, false, or a mapping with only 'enabled' (true or false) and 'alias' (text)",
    accepts: (value) => {
      const { enabled, alias, ...others } = isObject(value) ? value : ({ enabled: value } as JsonObject);
      return typeof (enabled ?? false) === "boolean" && isText(alias ?? "") && Object.keys(others).length === 0;
    },
  },
  "pre-hook": HOOKS,
  "post-hook": HOOKS,
  limit: { expected: "a whole number", accepts: (value) => !Array.isArray(value) && /^\d+$/.test(String(value)) },
  severity: { expected: "warn or error", accepts: (value) => isText(value) && /^(warn|error)$/i.test(String(value)) },
  access: oneOf("private", "protected", "public"),
  on_configuration_change: oneOf("apply", "continue", "fail"),
  store_failures_as: TEXT,
  type: oneOf("scalar", "aggregate", "table"),
  volatility: oneOf("deterministic", "stable", "non-deterministic"),
};

export function checkValue(key: string, value: Json, placeOf: () => Place): void {
  const rule = RULES[key];
  if (!rule || rule.accepts(value)) return;
  const fromJinja =
    rule === BOOLEAN && isText(value) ? "Remove the quotes, or if Jinja gives it, add '| as_bool'." : undefined;
  const item = Array.isArray(value) && rule.accepts([]) ? value.find((each) => !rule.accepts([each])) : undefined;
  const found = item === undefined ? shown(value) : `a list that holds ${shown(item)}`;
  throw new WhorlError("BAD_CONFIG", `The config '${key}' must be ${rule.expected}, not ${found}`, {
    place: placeOf(),
    hint: fromJinja ?? didYouMean(String(value), rule.choices ?? []),
  });
}
