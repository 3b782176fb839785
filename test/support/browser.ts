// The docs page in Chromium. CHROMIUM names the program where it is not `chromium` on the PATH.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, beforeEach, onTestFinished } from "vitest";
import { missing, onPath } from "./programs.ts";

const executablePath = process.env.CHROMIUM ?? onPath("chromium");
const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

/** For `expect.poll`, on a busy machine. */
export const PATIENT = { timeout: 30_000 };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** The address of the page that a project generated. */
export const fileOf = ({ dir }: { dir: string }) => pathToFileURL(join(dir, "target/index.html")).href;

export const heading = (page: Page, name: string) =>
  page.getByRole("heading", { level: 1, name, exact: true }).waitFor();

/** Gives the calling file's tests one browser, and returns the function that opens a page in it. */
export function useBrowser() {
  let browser: Browser;
  beforeEach(async ({ skip }) => {
    if (!executablePath) missing("Chromium", skip);
    browser ??= await chromium.launch({ executablePath, args: QUIET });
  });
  afterAll(() => browser?.close());

  /** `faults` gathers errors, dialogs and requests for anything but the page. */
  return async function open(url: string, fragment = "", options: BrowserContextOptions = {}) {
    const page = await browser.newPage(options);
    onTestFinished(() => page.close());
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => faults.push(message.text()));
    page.on("dialog", (dialog) => void dialog.dismiss().then(() => faults.push(dialog.message())));
    page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
    await page.goto(url + fragment);
    return { page, faults };
  };
}
