// A DuckDB seed whose fields are in single quotes loads as it does in dbt.
import { expect, test } from "vitest";
import { project } from "../support/project.ts";

test("single quotes come off only where the whole file quotes that way", async () => {
  const shop = project({
    config: { seeds: { shop: { slow: { "+fast": false } } } },
    files: {
      "seeds/quoted.csv": "id,word\n1,'it''s'\n2,''\n3,o'clock\n",
      "seeds/stray.csv": "id,word\n1,'a'\n2,'tis\n",
      "seeds/slow.csv": "id,word\n1,'a'\n",
    },
  });
  const words = async (name: string) => (await shop.rows(name)).map(([, word]) => word);
  expect((await shop.ok("seed")).output).toMatch(/seeds\/quoted.csv:2.*Single quotes/);
  expect(await words("quoted")).toEqual(["it's", null, "o'clock"]);
  expect(await words("stray")).toEqual(["'a'", "'tis"]);
  expect(await words("slow")).toEqual(["'a'"]);

  shop.write({ "seeds/quoted.csv": `id,word\n1,'it''s'\n2,''\n3,"o'clock"\n` });
  expect((await shop.ok("seed")).ran).toEqual(["quoted"]);
  expect(await words("quoted")).toEqual(["'it''s'", "''", "o'clock"]);
});
