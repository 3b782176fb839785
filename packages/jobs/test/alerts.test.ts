// Who is told of a run, in which format, and how often it is tried.
import { expect, test, vi } from "vitest";
import { formatFor, PAYLOADS } from "../src/alerts/payloads.ts";
import { JobServer } from "../src/index.ts";
import { createSite } from "./site.ts";
import { listen } from "./webhook.ts";

const failing = (notify: object[], more = {}) =>
  createSite({ "jobs.yml": { jobs: [{ name: "a", steps: ["fail"], notify, ...more }] } });
const notices = (site) => site.events.flatMap((event) => (event.type === "notice" ? [event.message] : []));

test("a webhook hears only the endings it asks for, and a refusal is a warning without its path", async () => {
  const [errors, broken] = [await listen(), await listen({ status: 404 })];
  const notify = [
    { on: ["error", "warn"], webhook: "{{ env_var('HOOK') }}" },
    { on: ["success"], webhook: broken.url },
  ];
  const jobs = ["run", "fail"].map((step) => ({ name: step, steps: [step], notify }));
  const site = await createSite({ "jobs.yml": { jobs } }, { HOOK: errors.url });
  await site.run("run");
  await site.run("fail");
  expect(await site.history()).toEqual(["run success", "fail error"]);
  expect(errors.bodies).toMatchObject([{ job: "fail", run_id: 2, status: "error", message: "Step 4 failed: fail" }]);
  expect(broken.bodies).toHaveLength(1);
  expect(site.warnings()).toEqual([expect.stringContaining("HTTP status 404")]);
  expect(site.warnings()[0]).not.toContain("token-123");
});

test("a busy or broken webhook is tried again, after as long as it asks", async () => {
  const hooks = [
    await listen({ status: 429, headers: { "retry-after": "1" } }),
    await listen({ status: 503 }),
    await listen("hang up"),
    await listen({ status: 200, body: "Microsoft Teams endpoint returned HTTP error 429 with ContextId 1" }),
  ];
  const site = await failing(hooks.map(({ url }) => ({ webhook: url })));
  await site.run("a");
  for (const { bodies } of hooks) expect(bodies).toEqual([bodies[0], bodies[0]]);
  expect(
    notices(site)
      .map((text) => /in (\S+) s/.exec(text)[1])
      .sort(),
  ).toEqual(["0.5", "0.5", "0.5", "1"]);
  expect(site.warnings()).toEqual([]);
});

test("a webhook that asks for minutes holds up neither another webhook nor the next run, and a stop ends the wait", async () => {
  const [slow, quick] = [await listen({ status: 429, headers: { "retry-after": "300" } }), await listen()];
  const site = await failing([{ webhook: slow.url }, { webhook: quick.url }], { schedule: "1 hour" });
  const server = new JobServer(site.services);
  for (const hour of [0, 1]) await server.tick(hour * 3_600_000);
  await vi.waitUntil(() => notices(site).length > 0 && quick.bodies.length > 0, { timeout: 30_000 });
  expect(notices(site)).toEqual([expect.stringContaining("in 300 s")]);
  await server.tick(2 * 3_600_000);
  await vi.waitUntil(() => quick.bodies.length === 2 && slow.bodies.length === 2, { timeout: 30_000 });
  site.stop.abort();
  await server.idle();
  expect(site.warnings()).toEqual([expect.stringMatching(/not told of run 1: .*429/)]);
});

test.each([
  ["https://hooks.slack.com/services/T/B/x", "slack"],
  ["https://hooks.slack.com/triggers/T/1/x", "json"],
  ["https://chat.googleapis.com/v1/spaces/a/messages?key=k", "google-chat"],
  ["https://shop.webhook.office.com/webhookb2/x", "teams"],
  ["https://prod-1.westus.logic.azure.com:443/workflows/x", "teams"],
  ["https://default1.a4.environment.api.powerplatform.com/powerautomate/x", "teams"],
  ["https://hooks.slack.com.example.invalid/services/x", "json"],
])("%s takes the format %s", (address, format) => {
  expect(formatFor(new URL(address))).toBe(format);
});

test("each service gets only the keys that it documents, and a name stays text", async () => {
  const name = "<!channel> & <users/all> ``` [x](y)";
  const hooks = { slack: await listen(), "google-chat": await listen(), teams: await listen(), json: await listen() };
  const site = await failing(
    Object.entries(hooks).map(([format, { url }]) => ({ webhook: url, format })),
    { name },
  );
  await site.run(name);
  const [slack, chat, teams, json] = Object.values(hooks).map(({ bodies }) => bodies[0]);
  expect(slack).toEqual({ text: expect.stringMatching(/^Job &lt;!channel&gt; &amp; [^<>]*$/), mrkdwn: false });
  expect(Object.keys(chat)).toEqual(["text"]);
  expect([chat.text.includes("<users/"), chat.text.match(/```/g).length]).toEqual([false, 2]);
  const [card] = teams.attachments;
  expect([Object.keys(teams), teams.type, card.contentType, card.content.type]).toEqual([
    ["type", "attachments"],
    "message",
    "application/vnd.microsoft.card.adaptive",
    "AdaptiveCard",
  ]);
  expect(card.content.body[0].inlines).toMatchObject([{ type: "TextRun", text: expect.stringContaining(name) }]);
  expect(Object.keys(json)).toEqual(
    expect.arrayContaining([
      "text",
      "version",
      "job",
      "run_id",
      "status",
      "message",
      "started_at",
      "finished_at",
      "steps",
    ]),
  );
  expect(json.text).toContain(`whorl job retry '${name}'`);
});

test("an alert of thousands of failures fits every service, and keeps its command", () => {
  const many = (fields: object) => Array.from({ length: 2000 }, (_, at) => ({ name: `é${at}`.repeat(90), ...fields }));
  const findings = {
    nodes: ["error", "withheld", "blocked"].flatMap((status) => many({ status })),
    checks: ["audit", "unit test", "freshness"].flatMap((kind) =>
      ["fail", "warn", "waived", "error"].flatMap((status) => many({ kind, status, failures: 1 })),
    ),
    exposures: [true, false].flatMap((blocked) => many({ blocked })),
  };
  const run = { id: 1, name: "a", scope: "/srv/shop", status: "error", message: "Step 4 failed: build" };
  const recovery = [{ to: "go on", command: "whorl job retry a" }];
  for (const format of ["slack", "google-chat", "teams"]) {
    const body = JSON.stringify(PAYLOADS[format]({ run, ending: "error", steps: [], findings, recovery }));
    expect([Buffer.byteLength(body) < 28_000, body.includes("whorl job retry a")]).toEqual([true, true]);
  }
});

test.each([
  [{ retries: "often" }, "'retries' must be a whole number up to 20"],
  [{ retries: 21 }, "'retries' must be a whole number up to 20"],
  [{ retry_delay: "1 minute" }, "'retry_delay' goes only with 'retries'"],
  [{ notify: [{ webhook: "http://127.0.0.1/", format: "irc" }] }, "'irc' is not a format"],
  [{ notify: [{ webhook: "http://127.0.0.1/", on: ["warning"] }] }, "'warning' is not a way for a run to end"],
])("a job with %j is refused", async (keys, message) => {
  await expect((await failing([], keys)).jobs()).rejects.toThrow(message);
});
