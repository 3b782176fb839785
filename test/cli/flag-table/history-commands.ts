// Proofs for the flags of `history` and `rollback`.
import { NO_JSON } from "./building-commands.ts";
import type { CommandProofs } from "./proof.ts";
import type { Shop } from "./scene.ts";

/** Both snapshots are built, and then gain a row. */
async function prepare(shop: Shop) {
  await shop.ok("snapshot");
  shop.write({ "models/shared.sql": "{{ config(materialized='table') }} select 3 as id" });
  await shop.ok("build -s shared one_snapshot two_snapshot --no-audits");
}

const output = { value: "json", shows: /"rows_added": 1/ };

export const HISTORY_COMMANDS: Readonly<Record<string, CommandProofs>> = {
  history: {
    prepare,
    proofs: {
      output,
      limit: { value: "1", hides: /whorl snapshot/ },
      forget: { after: "rollback", shows: /cannot restore/ },
    },
    idle: NO_JSON,
  },
  rollback: {
    prepare,
    proofs: {
      output,
      yes: { shows: /^new table one_snapshot/m },
      to: { value: "unheard", shows: /No run 'unheard'/, fails: true },
      select: { value: "tag:one", hides: /would restore +\S*two_/ },
      exclude: { value: "tag:two", hides: /would restore +\S*two_/ },
      selector: { value: "first", hides: /would restore +\S*two_/ },
    },
    idle: NO_JSON,
  },
};
