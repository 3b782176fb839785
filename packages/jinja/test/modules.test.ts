// `modules`. The expected texts are Python's.

import { describe, expect, it, vi } from "vitest";
import { createModules, getAttribute, parseTemporal, utcDateTime } from "../src/index.ts";
import { errorOf, NOW, show } from "./host.ts";

function namesOf(clock = { now: () => NOW }) {
  const modules = createModules(clock);
  return Object.fromEntries(["datetime", "pytz", "re", "itertools"].map((name) => [name, getAttribute(modules, name)]));
}

it.each([
  ["datetime.date(2024, 1, 31) + datetime.timedelta(days=30)", "2024-03-01"],
  ["datetime.datetime(2024, 3, 1) - datetime.datetime(2024, 3, 1, 0, 0, 1, 5)", "-1 day, 23:59:58.999995"],
  ["datetime.date(2024, 12, 30).strftime('%G-%V %a %-d %b %j')", "2025-01 Mon 30 Dec 365"],
  ["datetime.datetime.strptime('2024-01-05 3:04 PM', '%Y-%m-%d %I:%M %p')", "2024-01-05 15:04:00"],
  ["datetime.datetime.fromisoformat('2024-01-05T10:11:12Z').timestamp()", "1704449472.0"],
  ["datetime.datetime.fromtimestamp(1700000000, pytz.timezone('Asia/Kolkata'))", "2023-11-15 03:43:20+05:30"],
  ["pytz.timezone('US/Eastern').localize(datetime.datetime(2024, 11, 3, 1, 30)).strftime('%z %Z')", "-0500 EST"],
  ["datetime.datetime(2024, 1, 1, tzinfo=pytz.timezone('America/Los_Angeles'))", "2024-01-01 00:00:00-07:53"],
  ["pytz.timezone('america/new_york')", "America/New_York"],
  ["re.sub('(?<!^)(?=[A-Z])', '_', 'CamelCaseName')", "Camel_Case_Name"],
  ["re.sub('(?P<x>a)(b)?', '\\\\g<x>\\\\2|', 'ab a')", "ab| a|"],
  ["re.sub('x*', '-', 'abxd')", "-a-b--d-"],
  ["re.findall('\\\\w+$', 'é1\\nb\\n', re.M)", "['é1', 'b']"],
  ["[re.findall('a', 'aA', re.I), re.findall('a', 'aA')]", "[['a', 'A'], ['a']]"],
  ["re.split('(,)', 'a,b,c', maxsplit=1)", "['a', ',', 'b,c']"],
  ["[re.match('a', 'ba'), re.fullmatch('a|ab', 'ab')[0], re.search('b', '😀b').span()]", "[None, 'ab', (1, 2)]"],
  ["re.finditer('a', 'aba') | map(attribute='string') | list", "['aba', 'aba']"],
  ["itertools.product([1, 2], 'ab') | list", "[(1, 'a'), (1, 'b'), (2, 'a'), (2, 'b')]"],
  ["itertools.combinations('abc', 2) | map('join') | list", "['ab', 'ac', 'bc']"],
  ["itertools.islice(itertools.count(5, 2), 3) | list", "[5, 7, 9]"],
])("%s", (expression, expected) => expect(show(expression, namesOf())).toBe(expected));

it.each([
  ["datetime.datetime.strptime('5 May', '%Y')", "does not match the format '%Y'"],
  ["pytz.timezone('Mars/Olympus')", "unknown time zone 'Mars/Olympus'"],
  ["re.match('(', 'a')", "bad regular expression '('"],
  ["re.match('a++', 'a')", "not supported"],
  ["re.match('a', 'a').group(1)", "no such group: 1"],
])("%s is refused", (expression, message) => {
  expect(errorOf(`{{ ${expression} }}`, namesOf()).message).toContain(message);
});

describe("the clock", () => {
  function readsClock(expression) {
    const now = vi.fn(() => NOW);
    show(expression, namesOf({ now }));
    return now.mock.calls.length > 0;
  }

  it("is the host's", () => {
    expect(show("datetime.datetime.now(pytz.timezone('Asia/Tokyo'))", namesOf())).toBe("2024-03-10 21:30:00+09:00");
  });

  it.each([
    "datetime.datetime.now()",
    "datetime.datetime.utcnow()",
    "datetime.date.today()",
    "datetime.datetime.fromtimestamp(0)",
    "datetime.datetime(2024, 1, 1).timestamp()",
    "(datetime.datetime(2024, 1, 1) + datetime.timedelta(1)).astimezone(pytz.utc)",
    "datetime.datetime.strptime('2024', '%Y').timestamp()",
  ])("is read by %s, which depends on the time or the machine's zone", (expression) => {
    expect(readsClock(expression)).toBe(true);
  });

  it.each(["datetime.date(2024, 1, 1).isoformat()", "datetime.datetime(2024, 1, 1, tzinfo=pytz.utc).timestamp()"])(
    "is not read by %s",
    (expression) => expect(readsClock(expression)).toBe(false),
  );
});

it("lets a host make dates", () => {
  const names = { start: utcDateTime(NOW), day: parseTemporal("date", "2024-03-01") };
  expect(show("start ~ ' ' ~ (start.date() - day).days", names)).toBe("2024-03-10 12:30:00+00:00 9");
  expect(parseTemporal("date", "soon")).toBeUndefined();
});
