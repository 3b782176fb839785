// How the docs page draws descriptions and SQL.
import { expect, test } from "vitest";
import { fileOf, useBrowser } from "../support/browser.ts";
import { project } from "../support/project.ts";

const open = useBrowser();

test("block HTML stays text on its own lines, and a table's columns keep their alignment", async () => {
  const html = "<ul>\n  <li>one</li>\n  <li><b>two</b></li>\n</ul>";
  const table = "| a | b | c | d |\n|:--|:-:|--:|---|\n| 1 | 2 | 3 | 4<br>5 |";
  const description = [html, "<p>up<br/>\ndown</p>", table].join("\n\n");
  const shop = project({
    engine: "sqlite",
    files: { "models/a.sql": "select 1 as id", "models/schema.yml": { models: [{ name: "a", description }] } },
  });
  await shop.ok("docs generate");
  const { page, faults } = await open(fileOf(shop), "#/node?id=model.shop.a");
  const prose = page.locator(".prose");
  expect(await prose.locator("> p").allInnerTexts()).toEqual([html, "<p>up\ndown</p>"]);
  expect(await prose.locator("li, b").count()).toBe(0);
  for (const cell of ["th", "td"]) {
    const sides = await prose.locator(cell).evaluateAll((all) => all.map((each) => getComputedStyle(each).textAlign));
    expect(sides).toEqual(["left", "center", "right", "left"]);
  }
  expect(await prose.locator("td").last().innerText()).toBe("4\n5");
  expect(faults).toEqual([]);
});

test("the line at fault is marked in the SQL as written, and only there", async () => {
  const sql = "/* two\n   lines */\nselect\n\n  missing,\n  1 as id\nfrom {{ ref('a') }}";
  const shop = project({ engine: "sqlite", files: { "models/a.sql": "select 1 as id", "models/b.sql": sql } });
  await shop.run("build");
  await shop.run("docs generate");
  const { page, faults } = await open(fileOf(shop), "#/node?id=model.shop.b");
  const code = page.locator("section", { has: page.getByRole("heading", { name: "SQL" }) }).locator("pre");
  expect(await code.locator("mark").innerText()).toBe("  missing,");
  expect(await code.locator("mark").getAttribute("data-line")).toBe("5");
  expect(await code.innerText()).toBe(sql);
  expect(await code.locator(".comment").allInnerTexts()).toEqual(["/* two", "   lines */"]);
  await page.getByRole("button", { name: "Compiled" }).click();
  await code.filter({ hasText: '"main"."a"' }).waitFor();
  expect(await code.locator("mark").count()).toBe(0);
  expect(faults).toEqual([]);
});
