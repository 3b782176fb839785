// Waiting for a lock, on a clock that each attempt moves on by 40 seconds.
import { expect, onTestFinished, test, vi } from "vitest";
import { Held, waitForLock } from "../src/shared/waiting.ts";

/** The holder reports each of these in turn, and then lets go. */
function waitFor(reports: (number | undefined)[]) {
  let now = 0;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const options = { lockTimeout: 60, emit: () => {}, signal: new AbortController().signal };
  return waitForLock("orders", options as never, () => {
    now += 40_000;
    return reports.length > 0 ? new Held("another build", undefined, reports.shift()) : "taken";
  });
}

test("the wait goes on for as long as the holder publishes", async () => {
  expect(await waitFor([0, 3, 3, 9])).toBe("taken");
});

test.each([[[0, 3, 3, 3]], [[undefined, undefined]]])("it ends when the holder reports %j", async (reports) => {
  await expect(waitFor([...reports])).rejects.toMatchObject({ code: "LOCK_TIMEOUT" });
});
