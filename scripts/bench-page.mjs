// Times the opening of a docs page, view by view: node scripts/bench-page.mjs target/index.html /usr/bin/chromium
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const RUNS = 3;
const [file, executablePath] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-background-networking"] });

/** Seconds from the navigation to the first frame after the view is drawn: on the clock, and of the page's main thread. */
async function open(view) {
  const page = await browser.newPage();
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  await page.goto(`${pathToFileURL(file)}#/${view}`, { timeout: 0 });
  const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
  const clock = (await page.evaluate(drawn)) / 1000;
  const { metrics } = await session.send("Performance.getMetrics");
  await page.close();
  return { clock, processor: metrics.find(({ name }) => name === "TaskDuration").value };
}

for (const view of ["overview", "lineage", "build"]) {
  const runs = [];
  while (runs.length < RUNS) runs.push(await open(view));
  const median = (key) =>
    runs
      .map((run) => run[key])
      .sort((a, b) => a - b)
      [RUNS >> 1].toFixed(2);
  console.log(`${view}: ${median("clock")} s on the clock, ${median("processor")} s of processor time`);
}
await browser.close();
