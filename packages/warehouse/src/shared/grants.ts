// A node's `grants` config, against what the relation has.
import { isObject, type JsonObject, stringList, WhorlError } from "@whorl/core";

export interface Grant {
  readonly privilege: string;
  readonly grantee: string;
}

export function grantsOf(config: JsonObject): Map<string, string[]> {
  const entries = Object.entries(isObject(config.grants) ? config.grants : {});
  return new Map(
    entries.map(([written, grantees]) => {
      const privilege = written.toLowerCase();
      if (/^[a-z]+( privileges)?$/.test(privilege)) return [privilege, stringList(grantees)];
      throw new WhorlError("BAD_CONFIG", `grants names '${written}', which is not a privilege`, {
        hint: "Write it as {select: [reporter]}.",
      });
    }),
  );
}

/** For each privilege that the config names, it lists all who are to have it. Other privileges are left alone. */
export function surplusGrants(wanted: ReadonlyMap<string, readonly string[]>, held: readonly Grant[]): Grant[] {
  const all = [...(wanted.get("all") ?? []), ...(wanted.get("all privileges") ?? [])];
  return held.filter(
    ({ privilege, grantee }) => wanted.get(privilege)?.includes(grantee) === false && !all.includes(grantee),
  );
}

/** Whether someone lacks a privilege that the config names. `all` is what that word stands for. */
export function lacksGrant(
  wanted: ReadonlyMap<string, readonly string[]>,
  held: readonly Grant[],
  all: readonly string[],
): boolean {
  const has = (grantee: string, privilege: string): boolean =>
    held.some((grant) => grant.grantee === grantee && grant.privilege === privilege);
  return [...wanted].some(([written, grantees]) =>
    (/^all\b/.test(written) ? all : [written]).some((privilege) =>
      grantees.some((grantee) => !has(grantee, privilege)),
    ),
  );
}
