// Moving about the docs page: the browser's history, the keyboard, and dbt's addresses.
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { serveDocs } from "../../packages/explorer/src/serve.ts";
import { fileOf, heading, PATIENT, useBrowser } from "../support/browser.ts";
import { type Project, project } from "../support/project.ts";

const open = useBrowser();

const COLUMNS = Array.from({ length: 60 }, (_, at) => `field_${at + 10}`);
const WIDE = "#/node?id=model.shop.wide";

/** The page of `wide` is many screens long, and begins with a picture. */
async function longProject() {
  const shop = project({
    engine: "sqlite",
    files: {
      "assets/tall.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="400"/>',
      "models/base.sql": "select 1 as id",
      "models/wide.sql": `select\n${COLUMNS.map((name) => `id as ${name}`).join(",\n")}\nfrom {{ ref('base') }}`,
      "models/schema.yml": {
        models: [
          {
            name: "wide",
            description: "![tall](assets/tall.svg)",
            columns: COLUMNS.slice(0, 30).map((name) => ({ name, data_tests: ["not_null"] })),
          },
        ],
      },
    },
  });
  await shop.ok("build");
  await shop.ok("docs generate");
  return shop;
}

function served({ dir }: Project) {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  return new Promise<string>((onListening, fail) => {
    serveDocs({ dir: join(dir, "target"), host: "127.0.0.1", port: 0, signal: stop.signal, onListening }).catch(fail);
  });
}

const scrolled = (page: Page) => page.locator("main").evaluate((main) => main.scrollTop);

/** Waits for the page's pictures, and for the effects that follow a frame. */
const settled = (page: Page) =>
  page.evaluate(async () => {
    await Promise.all([...document.images].map((image) => image.decode()));
    for (const _ of [1, 2]) await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  });

const isInView = (locator: Locator) =>
  locator.evaluate((element) => {
    const { top } = element.getBoundingClientRect();
    return top >= document.querySelector("main").getBoundingClientRect().top - 1 && top < innerHeight;
  });

async function search(page: Page, text: string) {
  await page.keyboard.press("/");
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
}

test.each([
  ["a file", fileOf],
  ["a server", served],
])("from %s, Back, Forward and a reload keep the scroll, the tab and the focus", async (_, urlOf) => {
  const { page, faults } = await open(await urlOf(await longProject()), `${WIDE}&column=field_12`);
  await settled(page);
  await page.getByRole("button", { name: "Show all 30" }).click();
  await page.getByRole("button", { name: "Compiled" }).click();
  const link = page.getByRole("table", { name: "Checks" }).getByRole("link").last();
  const check = await link.innerText();
  await link.focus();
  const top = await scrolled(page);
  expect(top).toBeGreaterThan(2000);
  async function expectAsLeft() {
    await heading(page, "wide");
    await settled(page);
    expect(await scrolled(page)).toBe(top);
    expect(await page.getByRole("button", { name: "Compiled" }).getAttribute("aria-pressed")).toBe("true");
    expect(await page.locator(":focus").innerText()).toBe(check);
  }

  await page.keyboard.press("Enter");
  await heading(page, check);
  expect(await scrolled(page)).toBe(0);
  await page.goBack();
  await expectAsLeft();
  await page.reload();
  await expectAsLeft();
  await page.goForward();
  await heading(page, check);
  await page.reload();
  await page.goBack();
  await expectAsLeft();

  // A link is a new visit, even to a page that has been seen.
  await page.getByRole("link", { name: "Overview" }).click();
  await page.getByRole("navigation", { name: "Project" }).getByRole("link", { name: "wide" }).click();
  await page.getByRole("button", { name: "Source", pressed: true }).waitFor();
  expect(await scrolled(page)).toBe(0);

  await page.getByRole("link", { name: "Column lineage" }).click();
  await settled(page);
  const frame = page.locator(".frame");
  await frame.evaluate((element) => element.scrollTo(0, 333));
  await page.goBack();
  await page.getByRole("table", { name: "Columns" }).waitFor();
  await page.goForward();
  await settled(page);
  expect(await frame.evaluate((element) => Math.round(element.scrollTop))).toBe(333);
  expect(faults).toEqual([]);
});

test("PageDown turns the page however it was reached, and a search leads to its row each time", async () => {
  const url = fileOf(await longProject());
  const { page, faults } = await open(url, WIDE);
  async function expectPageDown() {
    await heading(page, "wide");
    await settled(page);
    expect(await scrolled(page)).toBe(0);
    const ended = await page.locator("main").evaluateHandle((main) => ({
      done: new Promise((done) => main.addEventListener("scrollend", () => main.scrollTop > 0 && done(true))),
    }));
    await page.keyboard.press("PageDown");
    await ended.evaluate(({ done }) => done);
    expect(await scrolled(page)).toBeGreaterThan(300);
  }
  await expectPageDown();
  const listed = page.getByRole("navigation", { name: "Project" }).getByRole("link", { name: "wide" });
  await listed.click();
  await expectPageDown();
  await listed.press("Enter");
  await expectPageDown();
  await search(page, "wide");
  await expectPageDown();

  await page.getByRole("button", { name: "Compiled" }).click();
  for (const name of ["field_55", "field_55", "field_20"]) {
    await page.locator("main").evaluate((main) => main.scrollTo(0, 0));
    await search(page, `wide.${name}`);
    const row = page.locator("tr:focus", { hasText: name });
    await settled(page);
    expect(await isInView(row)).toBe(true);
    await page.keyboard.press("Tab");
    expect(await page.locator("a:focus").innerText()).toBe(name);
  }
  await page.getByRole("button", { name: "Compiled", pressed: true }).waitFor();
  await page.keyboard.press("Control+k");
  await page.keyboard.press("Escape");
  expect(await page.locator("a:focus").innerText()).toBe("field_20");

  await page.getByRole("link", { name: "Last build" }).click();
  await page.locator("main input").pressSequentially("a/b");
  expect(await page.locator("main input:focus").inputValue()).toBe("a/b");

  const fresh = await open(url, `${WIDE}&column=field_60`);
  await settled(fresh.page);
  expect(await isInView(fresh.page.locator("tr:focus", { hasText: "field_60" }))).toBe(true);
  expect([...faults, ...fresh.faults]).toEqual([]);
});

test("dbt's addresses open what they name, typed or as links in a description", async () => {
  const addresses = {
    "#!/model/model.shop.orders": "orders",
    "#!/model/model.shop.orders?section=x#description": "orders",
    "#%21/model/model%2Eshop%2Eorders/": "orders",
    "#!/source/source.shop.raw.events#details": "raw.events",
    "#!/seed/seed.shop.plans": "plans",
    "#!/snapshot/snapshot.shop.kept": "kept",
    "#!/test/test.shop.no_orders": "no_orders",
    "#!/macro/macro.shop.cents#arguments": "cents",
    "#!/exposure/exposure.shop.board": "board",
    "#!/analysis/analysis.shop.look": "look",
    "#!/model/model.shop.gone%": "Not found",
    "#!/source_list/raw": "raw",
    "#!/overview/extra": "extra",
    "#!/overview/shop": "shop",
    "#!/overview": "shop",
    "#!/": "shop",
  };
  const graphs = {
    "#!/graph": "#/lineage",
    "#!/overview?g_v=1": "#/lineage",
    "#!/overview?g_v=1&g_i=tag:nightly": "#/lineage",
    "#!/overview?g_v=1&g_i=plans%20orders": "#/lineage",
    "#!/overview?g_v=1&g_i=%2Borders%2B": "#/lineage?id=model.shop.orders&depth=all",
    "#!/overview?g_v=1&g_i=1+shop.orders+2": "#/lineage?id=model.shop.orders&depth=2",
    "#!/seed/seed.shop.plans?g_v=1&g_i=source:raw.events%2B": "#/lineage?id=source.shop.raw.events&depth=all",
    "#!/seed/seed.shop.plans?g_v=1": "#/lineage?id=seed.shop.plans",
  };
  const links = ["#!/seed/seed.shop.plans", "/#!/source/source.shop.raw.events", "index.html#!/source_list/raw"];
  const shop = project({
    engine: "sqlite",
    files: {
      "seeds/plans.csv": "id\n1\n",
      "models/orders.sql": `select ${COLUMNS.map((name) => `id as ${name}`).join(",\n")} from {{ ref('plans') }}`,
      "snapshots/kept.sql": `{% snapshot kept %}{{ config(unique_key='id', strategy='check', check_cols='all') }}
        select * from {{ ref('plans') }}{% endsnapshot %}`,
      "tests/no_orders.sql": "select * from {{ ref('orders') }} where 0",
      "macros/cents.sql": "{% macro cents(x) %}{{ x }}{% endmacro %}",
      "analyses/look.sql": "select 1",
      "dbt_packages/extra/dbt_project.yml": { name: "extra" },
      "dbt_packages/extra/models/bonus.sql": "select 1 as id",
      "models/schema.yml": {
        sources: [{ name: "raw", tables: [{ name: "events" }] }],
        exposures: [{ name: "board", type: "dashboard", owner: { name: "Ann" }, depends_on: ["ref('orders')"] }],
        models: [{ name: "orders", description: links.map((to, at) => `[link ${at}](${to})`).join(" ") }],
      },
    },
  });
  await shop.ok("build");
  await shop.ok("docs generate");
  const url = fileOf(shop);
  const { page, faults } = await open(url, "#!/model/model.shop.orders#columns");
  for (const [anchor, name] of [
    ["code", "SQL"],
    ["depends_on", "Lineage"],
    ["columns", "Columns"],
  ]) {
    await page.goto(`${url}#!/model/model.shop.orders#${anchor}`);
    const title = page.locator("section:focus").getByRole("heading", { name, exact: true });
    await expect.poll(() => isInView(title), PATIENT).toBe(true);
    expect(await scrolled(page)).toBeGreaterThan(0);
  }
  await page.goBack();
  await page.locator("section:focus", { hasText: "Follow it further" }).waitFor();

  for (const [address, name] of Object.entries(addresses)) {
    await page.goto(`${url}#/build`);
    await heading(page, "Last build");
    await page.goto(url + address);
    await heading(page, name);
  }
  for (const [address, own] of Object.entries(graphs)) {
    await page.goto(url + address);
    await expect.poll(() => page.evaluate(() => location.hash), PATIENT).toBe(own);
  }
  await page.goto(`${url}#!/overview/extra`);
  await page.getByRole("table", { name: "Nodes" }).getByRole("link", { name: "bonus" }).waitFor();
  for (const [at, name] of ["plans", "raw.events", "raw"].entries()) {
    await page.goto(`${url}#!/model/model.shop.orders`);
    await page.getByRole("link", { name: `link ${at}` }).click();
    await heading(page, name);
  }
  await page.getByRole("table", { name: "Tables" }).getByRole("link", { name: "raw.events" }).waitFor();
  expect(faults).toEqual([]);
});

test("in a sandboxed frame, which has no storage, Back still keeps the tab", async () => {
  const shop = project({ engine: "sqlite", files: { "models/a.sql": "select {{ 1 }} as id" } });
  await shop.ok("docs generate");
  const url = await served(shop);
  const { page } = await open(url, "catalog.json");
  await page.evaluate(() => {
    document.body.innerHTML = '<iframe sandbox="allow-scripts" width="1000" src="/#!/model/model.shop.a"></iframe>';
  });
  const frame = page.frameLocator("iframe");
  await frame.getByRole("button", { name: "Compiled" }).press("Enter");
  await frame.getByRole("link", { name: "Overview" }).press("Enter");
  await frame.getByRole("heading", { name: "shop" }).evaluate(() => history.back());
  expect(await frame.getByRole("button", { name: "Compiled" }).getAttribute("aria-pressed")).toBe("true");
});
