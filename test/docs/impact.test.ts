// What the docs page says needs a column, in Chromium.
import type { Page } from "playwright-core";
import { describe, expect, onTestFinished, test } from "vitest";
import { fileOf, heading, useBrowser } from "../support/browser.ts";
import { project } from "../support/project.ts";

const openPage = useBrowser();

const LONG = "paid_orders_of_customers_who_came_back_within_thirty_days";
const FILES = {
  "seeds/base.csv": "id,state,spare\n1,paid,2\n",
  "models/staged.sql": "select id, state, 0 as idle from {{ ref('base') }}",
  [`models/${LONG}.sql`]: "select id from {{ ref('staged') }} where state = 'paid'",
  "models/ids.sql": "{{ config(unique_key='id') }} select id from {{ ref('staged') }}",
  "models/odd.sql": "select max(columns('^sp')) as most from {{ ref('base') }}",
  "models/schema.yml": {
    models: [{ name: "staged", columns: ["id", "state"].map((name) => ({ name, data_tests: ["not_null"] })) }],
    exposures: [{ name: "board", type: "dashboard", owner: { name: "Ann" }, depends_on: [`ref('${LONG}')`] }],
  },
};

describe("impact on the page", () => {
  /** Gives a function that opens an address of the page. */
  async function generated(flags = "", width = 1280) {
    const shop = project({ files: FILES });
    await shop.ok("build");
    await shop.ok(`docs generate ${flags}`.trim());
    const { page, faults } = await openPage(fileOf(shop), "", { viewport: { width, height: 800 } });
    onTestFinished(() => expect(faults).toEqual([]));
    return async (address: string, title: string) => {
      await page.goto(`${fileOf(shop)}#/${address}`);
      await heading(page, title);
      return page;
    };
  }

  const row = (page: Page, name: string) =>
    page
      .getByRole("table", { name: "Columns" })
      .getByRole("row")
      .filter({ has: page.getByRole("rowheader", { name, exact: true }) });
  const listed = (page: Page, title: string) =>
    page.getByRole("region", { name: title }).getByRole("listitem").allInnerTexts();
  const drawn = (page: Page) => page.locator("[data-spot]").allTextContents();
  const hasEdges = async (page: Page, kind: string) => !!(await page.locator(`.edges.lit .${kind}`).getAttribute("d"));

  test("the table and the graph mark a filter, and follow it to audits and exposures", async () => {
    const open = await generated();
    const page = await open("node?id=model.shop.staged", "staged");
    expect(await row(page, "state").innerText()).toMatch(
      /thirty_days where\s+board exposure\s+Reaches 1 node, 1 exposure, 1 audit/,
    );
    expect(await row(page, "idle").innerText()).toContain("Nothing");

    await row(page, "state")
      .getByRole("link", { name: /^Reaches/ })
      .click();
    await page.getByRole("heading", { level: 1, name: "staged.state" }).waitFor();
    expect(await listed(page, "1 node reached")).toEqual([`${LONG}\nwhere`]);
    expect(await listed(page, "1 audit reached")).toEqual(["not_null_staged_state"]);
    expect(await listed(page, "1 exposure reached")).toEqual(["board\nowned by Ann"]);
    expect(await page.getByText("Where tracing stopped").count()).toBe(0);
    const labels = (await drawn(page)).join("|");
    expect(labels).toMatch(/view · where/);
    expect(labels).toMatch(/not_null_staged_state/);
    expect(labels).toMatch(/boardexposure/);
    expect(labels).not.toMatch(/ids|not_null_staged_id/);
    expect([await hasEdges(page, "used"), await hasEdges(page, "possible")]).toEqual([true, false]);
    await page.getByRole("link", { name: "staged.state", exact: true }).focus();
    await page.keyboard.press("ArrowRight");
    expect(await page.evaluate(() => document.activeElement.textContent)).toMatch(/where|not_null/);

    await page.getByRole("navigation", { name: "Steps" }).getByRole("link", { name: "1" }).click();
    await page.getByText("More lies beyond").waitFor();
    expect((await drawn(page)).join()).not.toContain("board");
    expect(await listed(page, "1 exposure reached")).toHaveLength(1);

    await open("node?id=model.shop.ids", "ids");
    expect(await row(page, "id").innerText()).toContain("its own config unique_key");
    await open("lineage?id=model.shop.staged&column=idle", "staged.idle");
    expect(await page.getByLabel("Impact").innerText()).toBe("Nothing in the project needs this column.");
  });

  test("where tracing stopped, it says so and why", async () => {
    const open = await generated();
    const page = await open("node?id=seed.shop.base", "base");
    expect(await row(page, "spare").innerText()).toMatch(/odd possibly affected.*tracing stopped at 1 reader/s);
    await open("lineage?id=seed.shop.base&column=spare", "base.spare");
    expect(await listed(page, "Where tracing stopped")).toEqual(["odd\nit takes columns without naming them"]);
    expect(await drawn(page)).toContain("oddview · possibly affected");
    expect(await hasEdges(page, "possible")).toBe(true);
    await open("node?id=model.shop.odd", "odd");
    expect(await row(page, "most").innerText()).toContain("not traced: it takes columns without naming them");
  });

  test.each(["--no-compile", "--select staged"])("after %s, no column looks unused", async (flags) => {
    const open = await generated(flags);
    const page = await open("node?id=model.shop.staged", "staged");
    expect(await row(page, "idle").innerText()).toMatch(/ids possibly affected/);
    await open("lineage?id=model.shop.staged&column=idle", "staged.idle");
    expect(await listed(page, "Where tracing stopped")).toContain(
      "ids\ndocs generate ran with --no-compile, or did not select it",
    );
    expect((await listed(page, "1 exposure reached"))[0]).toContain("possibly affected");
    if (flags !== "--no-compile") return;
    // Nothing reads `ids`, but its config names the column.
    await open("node?id=model.shop.ids", "ids");
    expect(await row(page, "id").locator(".used-by").innerText()).toMatch(/^not traced/);
    await open("lineage?id=model.shop.ids&column=id", "ids.id");
    expect(await page.getByLabel("Impact").innerText()).toMatch(/^Not traced/);
  });

  test("at 390 px nothing is cut off, and nothing pushes the page sideways", async () => {
    const open = await generated("", 390);
    const overflowing = (page: Page, selector: string) =>
      page
        .locator(selector)
        .evaluateAll((all) =>
          all
            .filter(
              (each) => each.getBoundingClientRect().right > innerWidth || each.scrollWidth > each.clientWidth + 1,
            )
            .map((each) => each.outerHTML.slice(0, 80)),
        );
    const page = await open("node?id=model.shop.staged", "staged");
    expect(await overflowing(page, "html, main, .card:has(> .columns), .columns :is(th[scope], td, a)")).toEqual([]);
    await open("lineage?id=seed.shop.base&column=state", "base.state");
    expect(
      await overflowing(
        page,
        "html, main, .lineage > header, .lineage > header nav, .lineage > footer, .impact, .impact li",
      ),
    ).toEqual([]);
    expect((await page.locator(".frame").boundingBox()).height).toBeGreaterThan(300);
    const last = page.getByRole("region", { name: "1 exposure reached" });
    await last.scrollIntoViewIfNeeded();
    const { y, height } = await last.boundingBox();
    expect(y + height).toBeLessThanOrEqual(801);
  });
});
