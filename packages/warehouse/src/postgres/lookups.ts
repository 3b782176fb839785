// SQL that finds rows of the catalog by its indexes, whatever the planner believes of its size. A plan that
// was made for a new database must still be quick when that has thousands of tables.
import type { Relation } from "@whorl/core";
import { oidOf } from "./names.ts";

/** For `from`: the relation with this oid, under the name `alias`. */
export function classAt(oid: string, alias: string): string {
  return `lateral (select * from pg_class where oid = ${oid} offset 0) as ${alias}`;
}

/** A test for a row of `from`. Without the `offset`, the planner may hash the whole catalog to look up one relation. */
export function anyIn(from: string): string {
  return `exists (select from ${from} offset 0)`;
}

/** An argument for `classesAt`. Each oid is SQL. */
export function oidArray(oids: readonly string[]): string {
  return `array[${oids}]::oid[]`;
}

export function oidsOf(relations: readonly Relation[]): string {
  return oidArray(relations.map(oidOf));
}

/**
 * For `from`: `pg_class c` for each oid of an array that names a relation, with its `place` there, from 1. The subquery hides
 * the array's length, or else the server would plan a prepared query anew for each.
 */
export function classesAt(oids: string): string {
  return `unnest((select ${oids}::oid[])) with ordinality as wanted (wanted_oid, place), ${classAt("wanted_oid", "c")}`;
}

/** For `from`: `pg_class member` for the table `c` and each of its partitions. */
export const MEMBERS = `unnest(case when c.relhassubclass then array(
    with recursive family (oid) as (select c.oid union select inhrelid from pg_inherits join family on inhparent = oid) table family
  ) else array[c.oid] end) as member_oid, ${classAt("member_oid", "member")}`;
