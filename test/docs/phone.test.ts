// The docs page on a narrow screen, by touch.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { fileOf, heading, PHONE, useBrowser } from "../support/browser.ts";
import { type Project, project } from "../support/project.ts";

const open = useBrowser();

const LONG = "int_subscription_invoices_joined_to_payments_and_refunds_by_accounting_month";
const ADDRESS = `https://example.invalid/${"0123456789abcdef".repeat(8)}`;
const WIDE_TABLE = ["heading_%", "---", "`value_%` and words"]
  .map((cell) => `|${Array.from({ length: 12 }, (_, at) => cell.replace("%", String(at))).join("|")}|`)
  .join("\n");
const WIDE = [
  `Everything here is wider than a phone: ${ADDRESS}`,
  WIDE_TABLE,
  `- in a list\n\n${WIDE_TABLE.replace(/^/gm, "  ")}`,
  `\`\`\`\nselect ${"something, ".repeat(30)}\n\`\`\``,
  "![wide](assets/wide.svg)",
  `<div>\n  ${ADDRESS}\n</div>`,
].join("\n\n");

/** Every kind of node, in every kind of trouble, with long names and wide descriptions. */
async function crowdedProject() {
  const shop = project({
    engine: "sqlite",
    config: {
      name: "subscription_finance_and_accounting_warehouse",
      models: { "+materialized": "table" },
      "on-run-end": ["select 1"],
    },
    files: {
      "assets/wide.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="1600" height="90"/>',
      "seeds/plans.csv": "plan_id,status\n1,open\n2,closed\n",
      "macros/cents.sql": "{% macro cents(amount, places=2) %}round({{ amount }} / 100.0, {{ places }}){% endmacro %}",
      "analyses/look.sql": "select * from {{ ref('plans') }}",
      [`models/finance/intermediate/${LONG}.sql`]:
        "select plan_id, status, plan_id * 100 as recognised_revenue_in_reporting_currency from {{ ref('plans') }}",
      "models/revenue.sql": `select r.plan_id, recognised_revenue_in_reporting_currency + 1 as total_including_sales_tax
        from {{ ref('${LONG}') }} r join {{ ref('plans') }} p on p.plan_id = r.plan_id where r.status <> 'void'`,
      "models/twice.sql": "select 1 as id from {{ ref('plans') }}",
      "models/after.sql": "select id from {{ ref('twice') }}",
      "models/broken.sql": "select\n  no_such_column_in_any_of_the_tables\nfrom {{ ref('plans') }}",
      "models/uncompiled.sql":
        "select 1\n{% if execute %}{{ exceptions.raise_compiler_error('not today') }}{% endif %}",
      "models/tested.sql": "select plan_id, status, status as second_status, status as third from {{ ref('plans') }}",
      "models/overview.md": `{% docs __overview__ %}\n${WIDE}\n{% enddocs %}`,
      "models/schema.yml": {
        sources: [{ name: "billing", schema: "main", tables: [{ name: "invoices", description: WIDE }] }],
        macros: [{ name: "cents", arguments: [{ name: "amount", type: "column", description: WIDE }] }],
        exposures: [
          { name: "board", type: "dashboard", url: ADDRESS, owner: { name: "Ann" }, depends_on: ["ref('after')"] },
        ],
        unit_tests: [
          {
            name: "tested_keeps_every_status_of_every_plan",
            model: "tested",
            given: [{ input: "ref('plans')", rows: [{ plan_id: 1, status: "open" }] }],
            expect: { rows: [{ plan_id: 1, status: "closed", second_status: "closed", third: "closed" }] },
          },
        ],
        models: [
          { name: "twice", columns: [{ name: "id", data_tests: ["unique"] }] },
          {
            name: LONG,
            description: WIDE,
            config: { tags: [LONG], meta: { runbook: ADDRESS } },
            columns: [
              { name: "plan_id", description: "The plan that the invoice was raised for.", data_tests: ["not_null"] },
              { name: "status", description: WIDE, data_tests: [{ accepted_values: { values: ["open", "closed"] } }] },
            ],
          },
        ],
      },
    },
  });
  const { outcomes } = await shop.run("build --force --full-refresh");
  expect(outcomes).toMatchObject({ revenue: "success", twice: "WITHHELD", broken: "error", after: "skipped" });
  await generateWithTimes(shop, 13);
  return shop;
}

/** Generates the page as if each node had taken this many milliseconds, so that no machine's speed changes its layout. */
async function generateWithTimes(shop: Project, each: number, flags: string[] = []) {
  const record = JSON.parse(shop.read("target/whorl_runs.json"));
  const [run] = record.runs;
  let now = run.startedAt;
  for (const result of run.results) {
    result.spans = [{ startedAt: now, finishedAt: now + each, worker: 1 }];
    now += each;
  }
  run.finishedAt = now;
  shop.write({ "target/whorl_runs.json": record });
  await shop.run(["docs", "generate", ...flags]);
}

/** What is pushed sideways, cut off, or broken within a word. Graphs, code and tables of data may scroll by themselves. */
function flawsOf(page: Page) {
  return page.evaluate(() => {
    const flaws = new Set<string>();
    const main = document.querySelector("main");
    if (document.documentElement.scrollWidth > innerWidth || main.scrollWidth > main.clientWidth) flaws.add("sideways");
    const texts = document.createTreeWalker(document.getElementById("app"), NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const node = texts.currentNode;
      const parent = node.parentElement;
      // A timeline's bar and the project's name end in an ellipsis.
      if (!parent.checkVisibility({ visibilityProperty: true }) || parent.closest("svg, .bar, .brand")) continue;
      const mayScroll = parent.closest("pre, .prose table, table.grid");
      for (const { 0: word, index } of node.textContent.matchAll(/(--)?[a-z]+/gi)) {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        const boxes = [...range.getClientRects()];
        const inAddress = node.textContent.includes("0123456789");
        if (!inAddress && new Set(boxes.map(({ top }) => top)).size > 1)
          flaws.add(`broken: ${word} of ${node.textContent}`);
        for (let box = parent; box && !mayScroll; box = box.parentElement) {
          if (box !== document.body && getComputedStyle(box).overflowX === "visible" && !box.matches("td, th, .card"))
            continue;
          const { left, right } = box.getBoundingClientRect();
          if (boxes.some((each) => each.left < left - 1 || each.right > right + 1))
            flaws.add(`cut off: ${node.textContent}`);
        }
      }
    }
    return [...flaws];
  });
}

test("no page is pushed sideways, cuts text off or breaks a word", async () => {
  const shop = await crowdedProject();
  const { page, faults } = await open(fileOf(shop), "", PHONE);
  const ids: string[] = await page.evaluate(() =>
    JSON.parse(document.getElementById("site").textContent).entries.map(({ id }) => id),
  );
  const long = ids.find((id) => id.endsWith(`.${LONG}`));
  const lineages = ["", "&column=*", "&column=status", "&column=plan_id"].map((rest) => `#/lineage?id=${long}${rest}`);
  const others = ["#/build", "#/lineage", "#/list?source=billing", `#/node?id=${LONG}`, "#/overview"];
  for (const width of [390, 768]) {
    await page.setViewportSize({ width, height: 844 });
    for (const address of [...ids.map((id) => `#/node?id=${id}`), ...lineages, ...others]) {
      await page.evaluate(async (to) => {
        location.hash = to;
        await new Promise((done) => addEventListener("hashchange", done, { once: true }));
        for (const details of document.querySelectorAll("main details")) details.setAttribute("open", "");
      }, address);
      expect.soft(await flawsOf(page), `${address} at ${width}`).toEqual([]);
    }
    await page.getByRole("button", { name: "Project menu" }).tap();
    expect.soft(await flawsOf(page), `the menu at ${width}`).toEqual([]);
    await page.getByRole("combobox").fill("currency");
    await page.getByRole("option").first().waitFor();
    expect.soft(await flawsOf(page), `the search at ${width}`).toEqual([]);
    await page.keyboard.press("Escape");
    await page.getByRole("button", { name: "Project menu" }).tap();
  }

  await page.setViewportSize(PHONE.viewport);
  await page.goto(`${fileOf(shop)}#/node?id=${long}`);
  const origin = page.getByRole("table", { name: "Columns" }).locator("td", { hasText: "plans.plan_id" }).first();
  expect(await origin.evaluate((cell) => getComputedStyle(cell, "::before").content)).toBe('"Made from"');
  const last = page.getByRole("columnheader", { name: "heading_11" }).first();
  await last.scrollIntoViewIfNeeded();
  expect((await last.boundingBox()).x).toBeLessThan(390);
  expect(await page.locator("main").evaluate((main) => main.scrollLeft)).toBe(0);
  expect(faults).toEqual([]);
});

test("however long a build took, its times fit and the labels of an axis keep apart", async () => {
  const shop = project({
    engine: "sqlite",
    // On a wide screen the tree would end the long name in an ellipsis.
    config: { models: { "+docs": { show: false } } },
    files: { [`models/${LONG}.sql`]: "select 1 as id", "models/other.sql": "select 1 as id" },
  });
  await shop.ok("build");
  await shop.ok("docs generate");
  const { page, faults } = await open(fileOf(shop), "#/build", PHONE);
  // Each puts a long label as near as it gets to the end of the axis, or to the next label.
  for (const each of [1, 335, 46_000, 50_500, 51_000, 101_000, 12_100_000]) {
    await generateWithTimes(shop, each, ["--no-compile", "--empty-catalog"]);
    await page.reload();
    await heading(page, "Last build");
    for (const width of [390, 640, 1280]) {
      await page.setViewportSize({ width, height: 844 });
      const overlaps = await page.locator(".ticks").evaluateAll((axes) =>
        axes.flatMap((axis) => {
          const labels = [...axis.children].filter((label) => label.checkVisibility());
          const limitOf = (at: number) =>
            labels[at + 1]?.getBoundingClientRect().left ?? axis.getBoundingClientRect().right;
          return labels
            .filter((label, at) => label.getBoundingClientRect().right > limitOf(at))
            .map((label) => label.textContent);
        }),
      );
      expect.soft([...overlaps, ...(await flawsOf(page))], `${each} ms at ${width}`).toEqual([]);
    }
  }
  expect(faults).toEqual([]);
});

test("the tree is behind a menu, and a search marks what it found", async () => {
  const shop = project({
    engine: "sqlite",
    files: {
      [`models/${LONG}.sql`]: "select 1 as net_amount",
      "models/other.sql": "select 1 as id",
      "models/schema.yml": {
        models: [
          { name: "other", description: `${"Before it. ".repeat(30)}Chargebacks (net) count. ${"After. ".repeat(30)}` },
        ],
      },
    },
  });
  await shop.ok("build");
  await shop.ok("docs generate");
  const { page, faults } = await open(fileOf(shop), "", PHONE);
  const menu = page.getByRole("button", { name: "Project menu" });
  const tree = page.getByRole("navigation", { name: "Project" });
  expect(await tree.isVisible()).toBe(false);
  await menu.tap();
  await tree.getByRole("link", { name: "other" }).tap();
  await heading(page, "other");
  expect(await tree.isVisible()).toBe(false);

  await menu.press("Enter");
  await tree.locator("[aria-current]:focus").waitFor();
  await page.keyboard.press("Escape");
  await heading(page, "other");
  expect(await page.locator(":focus").getAttribute("aria-expanded")).toBe("false");
  await page.keyboard.press("Enter");
  await tree.locator("[aria-current]:focus").waitFor();
  await page.keyboard.press("Enter");
  await page.locator("main:focus").waitFor();

  const search = page.getByRole("combobox");
  const first = page.getByRole("option").first();
  await search.tap();
  await page.keyboard.type("chargebacks (net");
  await first.locator("mark", { hasText: "(net" }).waitFor();
  expect(await first.locator(".excerpt").innerText()).toMatch(/^….{10,32}Chargebacks \(net\) count\..{5,20}…$/);
  await search.fill("month.amount");
  await first.filter({ hasText: "net_amount" }).waitFor();
  expect(await first.locator("mark").allInnerTexts()).toEqual(["month", "amount"]);
  expect(await flawsOf(page)).toEqual([]);
  await first.tap();
  await page.locator("tr:focus", { hasText: "net_amount" }).waitFor();
  expect(faults).toEqual([]);
});
