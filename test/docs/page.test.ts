// The docs page in Chromium, opened from its file.
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { fileOf, heading, PATIENT, useBrowser } from "../support/browser.ts";
import { project } from "../support/project.ts";

const PIXEL = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>';

describe("the page", () => {
  const open = useBrowser();
  const focused = (page: Page) => page.evaluate(() => document.activeElement.getAttribute("aria-label"));
  const drawn = (page: Page) =>
    page.locator("[data-spot]").evaluateAll((links) => links.map((link) => link.getAttribute("aria-label")).sort());

  test("by keyboard alone: from a search to a decision, its SQL, and along a column's lineage", async () => {
    const shop = project({ engine: "sqlite", from: "examples/bookshop" });
    await shop.ok("build");
    const vars = ["--vars", "{regular_from_orders: 2}"];
    await shop.ok(["build", ...vars]);
    await shop.ok(["docs", "generate", ...vars]);
    const { page, faults } = await open(fileOf(shop));
    const tabTo = async (text: string) => {
      for (let presses = 0; presses < 80; presses++) {
        await page.keyboard.press("Tab");
        if ((await page.evaluate(() => document.activeElement.textContent)) === text)
          return page.keyboard.press("Enter");
      }
      throw new Error(`Tab does not reach ${text}`);
    };

    await page.getByRole("combobox").waitFor();
    await page.keyboard.press("/");
    await page.keyboard.type("customers.life");
    await page.getByRole("option", { name: /customers.lifetime_value/, selected: true }).waitFor();
    await page.keyboard.press("Enter");
    await heading(page, "customers");
    expect(await page.getByLabel("Last decision").innerText()).toMatch(/Built.*var regular_from_orders: 3 → 2/s);
    expect(await page.locator("tr[aria-current]").innerText()).toMatch(/lifetime_value.*orders.amount/s);
    expect(await page.getByRole("table", { name: "Checks" }).innerText()).toMatch(
      /lifetime_value_sums_orders\s+unit test\s+Passed/,
    );
    expect(await page.locator(".code pre").innerText()).toBe(shop.read("models/marts/customers.sql").trim());
    await tabTo("Compiled");
    await page.locator(".code pre", { hasText: '"main"."orders"' }).waitFor();

    await page.locator("main").focus();
    await tabTo("lifetime_value");
    await heading(page, "customers.lifetime_value");
    expect(await drawn(page)).toEqual(
      expect.arrayContaining(["raw_payments.pence", "orders, Unchanged", "customers, Built"]),
    );
    expect(await drawn(page)).not.toContain("orders.ordered_on");
    expect(await focused(page)).toBe("customers.lifetime_value");
    await page.keyboard.press("ArrowLeft");
    const parent = await focused(page);
    expect(parent).toMatch(/^orders\.(amount|status)$/);
    await page.keyboard.press("Enter");
    await heading(page, parent);
    await page.goBack();
    await heading(page, "customers.lifetime_value");

    const width = async () => Number(await page.locator(".frame > svg").getAttribute("width"));
    const before = await width();
    await page.keyboard.press("+");
    await expect.poll(width, PATIENT).toBeGreaterThan(before);
    const scrolled = () => page.locator(".frame").evaluate((frame) => frame.scrollLeft);
    const [left, { x, y }] = [await scrolled(), await page.locator(".frame").boundingBox()];
    await page.mouse.move(x + 10, y + 200);
    await page.mouse.down();
    await page.mouse.move(x + 40, y + 200);
    await expect.poll(scrolled, PATIENT).toBeLessThan(left);
    expect(faults).toEqual([]);
  });

  test("a failed build: states have their colours in dark and light, and the timeline has the critical path", async () => {
    const slow =
      "with recursive n(i) as (select 1 union all select i + 1 from n where i < 400000) select max(i) as n from n";
    const shop = project({
      engine: "sqlite",
      config: { models: { "+materialized": "table" } },
      files: {
        "models/slow.sql": slow,
        "models/twice.sql": `select n from {{ ref('slow') }} union all select n from (${slow})`,
        "models/after.sql": "select n from {{ ref('twice') }}",
        "models/schema.yml": { models: [{ name: "twice", columns: [{ name: "n", data_tests: ["unique"] }] }] },
      },
    });
    await shop.run("build");
    await shop.ok("docs generate");
    const { page, faults } = await open(fileOf(shop), "", { colorScheme: "dark" });
    expect(await page.getByRole("table", { name: "Needs attention" }).innerText()).toMatch(
      /unique_twice_n.*Withheld, because/s,
    );
    expect(await drawn(page)).toEqual(["after, Blocked", "slow, Built", "twice, Withheld"]);
    const fills = () => page.locator(".box").evaluateAll((boxes) => boxes.map((box) => getComputedStyle(box).fill));
    const brightness = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
    const dark = await fills();
    expect(await brightness()).toBeLessThan(50);
    await page.getByRole("button", { name: "Dark mode" }).click();
    await expect.poll(brightness, PATIENT).toBeGreaterThan(200);
    expect(new Set([...dark, ...(await fills())]).size).toBe(6);

    await page.getByRole("link", { name: "after, Blocked" }).click();
    expect(await page.getByLabel("Last decision").innerText()).toContain("Blocked by twice");
    await page.getByRole("link", { name: "Last build" }).click();
    await heading(page, "Last build");
    const path = await page.getByLabel("Critical path").getByRole("link").allInnerTexts();
    expect(path.filter((name) => name !== "unique_twice_n")).toEqual(["slow", "twice"]);
    expect(await page.locator(".lane .critical").count()).toBeGreaterThanOrEqual(2);
    expect(faults).toEqual([]);
  });

  test("users' text stays text, Markdown is drawn, and nothing is fetched", async () => {
    const markup = "</script><!--<script><img src=x onerror=alert(1)>";
    const description = [
      "**Bold** &amp; [safe](https://example.invalid/) [unsafe](javascript:alert(2)) [b](#!/model/model.shop.b)",
      "![own](assets/a.svg) ![far](https://example.invalid/a.png) ![outside](../a.svg)",
      "| x | y |\n|---|---|\n| `1` | 2 |",
      markup,
    ].join("\n\n");
    const shop = project({
      engine: "sqlite",
      files: {
        "assets/a.svg": PIXEL,
        "models/a.sql": `select '${markup}' as "<b>&#?.x"`,
        "models/b.sql": "{{ config(docs={'show': false}) }} select * from {{ ref('a') }}",
        "models/overview.md": "{% docs __overview__ %}\n# Welcome\n{% enddocs %}",
        "models/schema.yml": {
          models: [{ name: "a", description, config: { tags: [markup], meta: { [markup]: markup } } }],
        },
      },
    });
    await shop.ok("build");
    await shop.ok("docs generate");
    const { page, faults } = await open(fileOf(shop));
    await page.getByRole("heading", { name: "Welcome" }).waitFor();
    const listed = page.getByRole("navigation", { name: "Project" }).getByRole("link");
    expect(await listed.allInnerTexts()).toEqual(["a"]);
    await listed.click();
    await heading(page, "a");
    const prose = page.locator(".prose");
    expect((await page.locator("main").innerText()).split(markup)).toHaveLength(6);
    expect(await prose.locator("strong, td code").allInnerTexts()).toEqual(["Bold", "1"]);
    expect(await prose.getByRole("link").allInnerTexts()).toEqual(["safe", "b", "far"]);
    expect(await prose.innerText()).toContain("Bold & safe unsafe");
    await expect
      .poll(() => page.locator("img").evaluateAll((all) => all.map((each) => each.naturalWidth)), PATIENT)
      .toEqual([7]);
    await prose.getByRole("link", { name: "b", exact: true }).click();
    await heading(page, "b");
    await page.getByRole("link", { name: "<b>&#?.x", exact: true }).click();
    await heading(page, "b.<b>&#?.x");
    await page.evaluate(() => location.assign("#/node?id=model.shop.renamed"));
    await heading(page, "Not found");
    expect(faults).toEqual([]);
  });
});
