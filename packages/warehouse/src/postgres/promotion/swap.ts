// Promotion that puts another relation under the name. All that takes time is done ahead, on the staged relation.
import { OWN_PREFIX, type Relation } from "@whorl/core";
import {
  type Attachment,
  areAlike,
  attachAll,
  isIndex,
  isPrimaryKey,
  isSame,
  removal,
} from "../attachments/attachment.ts";
import { attachedTo } from "../attachments/listing.ts";
import { marking } from "../attachments/marks.ts";
import { PATIENTLY, whenFree } from "../locks.ts";
import { localName } from "../names.ts";
import { freeze, mayLookEmpty, writesTo } from "../old-snapshots.ts";
import { giveNames } from "./constraint-names.ts";
import { awaitsLogging, contractOf, lasting, markAfter, type Replacement } from "./replacement.ts";
import { freeingNames, revokeAll } from "./repointing.ts";

/** It is begun, finished and completed. The exchange of names comes between the last two. */
export class Swap {
  readonly replacement: Replacement;
  /** Until then, nothing but the staged rows has been touched, and they can still be copied into the old table. */
  isBegun = false;
  /** Whether its node's hooks are over. */
  isSealed = false;
  #isFinished = false;
  /** What `writesTo` gave when every snapshot was last known to see the right rows. Undefined until a hook could write them. */
  #writes: string | undefined;

  constructor(replacement: Replacement) {
    this.replacement = replacement;
  }

  /** Those of the lasting attachments that are copied at this point, and that no hook has made again. */
  #toCopy(when: Attachment["copied"], present: readonly Attachment[]): Attachment[] {
    const { staged, old, owners } = this.replacement;
    const suits = (each: Attachment): boolean =>
      staged.kind === old.kind ||
      ["grant", "comment"].includes(each.kind) ||
      (isIndex(each) ? staged.kind !== "view" : each.kind === "setting" && each.name === "owner");
    const isMade = (each: Attachment): boolean =>
      present.some(
        (made) =>
          isSame(made, each) ||
          (isPrimaryKey(made) && isPrimaryKey(each)) ||
          (owners.isIn("unknown", each) && areAlike(made, each) && made.column === each.column),
      );
    return lasting(this.replacement).filter((each) => each.copied === when && suits(each) && !isMade(each));
  }

  /** Call it before a statement that may write the staged rows. */
  async watchRows(): Promise<void> {
    const { connection, staged } = this.replacement;
    if (staged.kind === "table") this.#writes ??= await writesTo(connection, staged.oid);
  }

  async #isWritten(): Promise<boolean> {
    const { connection, staged } = this.replacement;
    return this.#writes !== undefined && this.#writes !== (await writesTo(connection, staged.oid));
  }

  /** Makes the staged relation what a hook expects of a new one, with the grants and settings that others gave the old. */
  async begin(): Promise<void> {
    if (this.isBegun) return;
    this.isBegun = true;
    const { connection, staging, target, staged, old } = this.replacement;
    const [name, heir] = [localName(target), localName(staging)];
    if (old.kind === "table")
      await whenFree(connection, [name], PATIENTLY, `lock table ${name} in share update exclusive mode`);
    const isToBeLogged = awaitsLogging(this.replacement);
    if (
      staged.kind === "table" &&
      (isToBeLogged || (await this.#isWritten()) || (await mayLookEmpty(connection, heir, staged.oid)))
    ) {
      await freeze(connection, heir, isToBeLogged);
      this.#writes = undefined;
    }
    await connection.run(...freeingNames(old));
    const isRenamed = await giveNames(connection, staged, this.replacement);
    const contract = contractOf(isRenamed ? await attachedTo(connection, staged.oid) : staged);
    await connection.send(marking(staging, markAfter(this.replacement, contract)));
    await revokeAll(connection, staged);
    await attachAll(connection, this.#toCopy("before hooks", []), staged, target);
  }

  /** Builds the indexes and constraints that last. They come after the hooks, which may mend the rows or make the same. */
  async finish(): Promise<void> {
    await this.begin();
    if (this.#isFinished) return;
    this.#isFinished = true;
    const { connection, staging, target, staged } = this.replacement;
    await this.refreeze(staging);
    // A hook may have added the column of a grant or a comment by now.
    const lackedColumn = ({ column }: Attachment): boolean =>
      column !== null && !staged.columns.some(({ name }) => name === column);
    const due = (present: readonly Attachment[]): Attachment[] => [
      ...this.#toCopy("before hooks", present).filter(lackedColumn),
      ...this.#toCopy("after hooks", present),
    ];
    if (due([]).length === 0) return;
    const copies = due((await attachedTo(connection, staged.oid)).attachments);
    await attachAll(connection, copies, staged, target);
    const needsAnalysis = ({ kind, definition }: Attachment): boolean =>
      kind === "statistics" || /\(.*\(/.test(definition);
    if (copies.some(needsAnalysis)) await connection.send(`analyze ${localName(staging)}`);
  }

  /**
   * Call it once the staged relation has its name and the old one is gone. `present` is what was attached to the first just
   * before, and `final` to the second: others may have granted, revoked or attached something since the promotion began.
   */
  async complete(present: readonly Attachment[], final: readonly Attachment[]): Promise<void> {
    const { connection, target, staged, old } = this.replacement;
    const holder = { relation: target, kind: staged.kind };
    const isAmong = (list: readonly Attachment[], each: Attachment): boolean => list.some((one) => isSame(one, each));
    const isNew = (each: Attachment): boolean =>
      each.copied !== "never" && !each.name.startsWith(OWN_PREFIX) && !isAmong([...old.attachments, ...present], each);
    const revoked = lasting(this.replacement).filter(
      (each) => each.kind === "grant" && !isAmong(final, each) && isAmong(present, each),
    );
    await connection.run(...revoked.map((each) => removal(each, holder)));
    const added = staged.kind === old.kind ? final.filter(isNew) : [];
    await attachAll(connection, [...added, ...this.#toCopy("after renaming", present)], holder);
  }

  /** An older snapshot would see the rows as they were before a hook changed them, and before they were audited. */
  async refreeze(holder: Relation): Promise<void> {
    const { connection } = this.replacement;
    // A table that a hook has already had others refer to cannot be emptied.
    if (await this.#isWritten()) await connection.attempt(() => freeze(connection, localName(holder)));
    this.#writes = undefined;
  }
}
