// Names and expressions that the drawn SQL is made of.

/** Per engine, a statement that makes a session setting, and an expression whose value follows it. */
export const SETTINGS: Record<string, [(on: boolean) => string, string]> = {
  sqlite: [(on) => `pragma case_sensitive_like = ${on}`, "('a' like 'A')"],
  duckdb: [(on) => `set integer_division = ${on}`, "cast(5 / 2 * 2 as integer)"],
  postgres: [
    (on) => `set time zone '${on ? "Asia/Tokyo" : "UTC"}'`,
    "cast(extract(hour from timestamptz '2025-01-01 01:00+00') as integer)",
  ],
};

export const named = (schema: string, name: string) =>
  `{{ api.Relation.create(target.database, ${schema}, '${name}') }}`;
export const RAW = "env_var('RAW')";
export const EXTRA = named(RAW, "extra");
/** The source whose rows arrive in order: `id` rises, and `seen_at` is that day. */
export const EVENTS = "{{ source('raw', 'events') }}";
