// A table's version is taken with the rights of whorl's own role. Row security can show other rows to another role.
import type { Unknown } from "@whorl/core";
import type { RowSecurity } from "@whorl/warehouse";

export interface SecuredTable extends RowSecurity {
  readonly label: string;
}

/** Why the versions of these tables may not describe what these roles see. Without `roles`, the role is not known. */
export function unseenRows(tables: readonly SecuredTable[] = [], roles?: readonly string[]): Unknown[] {
  const mayDiffer = ({ restrictsReader, restrictedRoles }: SecuredTable): boolean =>
    roles?.some((role) => restrictsReader || restrictedRoles.includes(role)) ?? true;
  return tables.filter(mayDiffer).map(({ label }) => ({ kind: "row security", name: label }));
}
