// A node's `indexes` config.
import { type Hash, isObject, type JsonObject, stringList, WhorlError } from "@whorl/core";

export interface Index {
  /** The same for the same index of the same relation, so that making it twice can be told. */
  readonly name: string;
  /** SQL, as the user wrote it. */
  readonly columns: readonly string[];
  readonly unique: boolean;
  /** The index method, such as `gin`. */
  readonly method?: string;
}

export function indexesOf(config: JsonObject, relationKey: string, hash: Hash): Index[] {
  return [config.indexes ?? []].flat().map((index) => {
    const columns = isObject(index) ? stringList(index.columns) : [];
    if (!isObject(index) || columns.length === 0) {
      throw new WhorlError("BAD_CONFIG", `an entry of indexes has no columns: ${JSON.stringify(index)}`, {
        hint: "Write it as {columns: [a, b], unique: false}.",
      });
    }
    const unique = index.unique === true;
    const method = index.type ? String(index.type).toLowerCase() : undefined;
    return { name: `whorl_${hash(JSON.stringify([relationKey, columns, unique, method]))}`, columns, unique, method };
  });
}
