// Who owns an exposure.
import { isObject } from "./json.ts";
import type { Node } from "./node.ts";

export interface Owner {
  readonly name?: string;
  /** Several addresses are joined by commas. */
  readonly email?: string;
}

export function ownerOf(node: Node): Owner | undefined {
  if (!("owner" in node) || !isObject(node.owner)) return undefined;
  const [name, email] = [node.owner.name, node.owner.email].map((value) => [value].flat().join(", ") || undefined);
  return name || email ? { name, email } : undefined;
}

/** `Ann <ann@example.com>`, or whichever of the two is given. */
export function ownerText({ name, email }: Owner): string {
  return name && email ? `${name} <${email}>` : (name ?? email ?? "");
}
