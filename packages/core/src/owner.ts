// Who owns an exposure.
import { isObject } from "./json.ts";

export interface Owner {
  readonly name?: string;
  /** Several addresses are joined by commas. */
  readonly email?: string;
}

/** Takes a node, or its entry in a manifest. */
export function ownerOf(node: object): Owner | undefined {
  if (!("owner" in node) || !isObject(node.owner)) return undefined;
  const [name, email] = [node.owner.name, node.owner.email].map((value) => [value].flat().join(", ") || undefined);
  return name || email ? { name, email } : undefined;
}

/** `Finance <finance@example.com>`, or whichever of the two is given. */
export function ownerText({ name, email }: Owner): string {
  return name && email ? `${name} <${email}>` : (name ?? email ?? "");
}
