import { expect, onTestFinished, test, vi } from "vitest";
import { pauseBeforeRetry } from "../src/index.ts";

test.each([
  [null, 200],
  ["soon", 200],
  ["0", 200],
  ["7", 7000],
  ["3600", 60_000],
  ["Wed, 01 Jan 2025 00:00:30 GMT", 30_000],
  ["Wednesday, 01-Jan-25 00:00:30 GMT", 30_000],
  ["Wed Jan  1 00:00:30 2025", 30_000],
  ["Tue, 31 Dec 2024 00:00:00 GMT", 200],
])("Retry-After: %s makes a pause of %i ms", (header, pause) => {
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.parse("2025-01-01T00:00:00Z"));
  onTestFinished(() => clock.mockRestore());
  expect(pauseBeforeRetry(header, 200)).toBe(pause);
});
