// The benchmark's figures, as a Markdown table and as a chart.
import { median, type Sample } from "./measure.ts";

export const CASES = {
  sqlFloor: "SQL floor",
  empty: "`build`, empty warehouse",
  noopFloor: "no-op floor",
  unchanged: "`build`, nothing changed, first time",
  again: "`build`, nothing changed, again",
  edited: "`build`, one leaf edited",
  parse: "`parse`, no cache",
  ls: "`ls`, warm",
} as const;
export type Case = keyof typeof CASES;
export type Samples = Readonly<Record<Case, Sample[]>>;

export interface Peer {
  readonly label: string;
  readonly figures: Partial<Record<Case, Omit<Sample, "output">>>;
}

const FLOOR_OF: Partial<Record<Case, Case>> = {
  empty: "sqlFloor",
  unchanged: "noopFloor",
  again: "noopFloor",
  edited: "noopFloor",
};
const NAMES = Object.keys(CASES) as Case[];

function secondsOf(samples: Samples, name: Case): number {
  return median(samples[name].map(({ seconds }) => seconds));
}

export function tableOf(samples: Samples, peer: Peer | undefined): string {
  const head = [
    "",
    "seconds",
    "peak MB",
    "× floor",
    ...(peer ? [`${peer.label}: seconds`, "peak MB", "× slower"] : []),
  ];
  const rows = NAMES.map((name) => {
    const [seconds, floor, theirs] = [secondsOf(samples, name), FLOOR_OF[name], peer?.figures[name]];
    const peak = Math.max(...samples[name].map(({ megabytes }) => megabytes));
    const own = [
      CASES[name],
      seconds.toFixed(2),
      peak.toFixed(0),
      floor ? (seconds / secondsOf(samples, floor)).toFixed(2) : "",
    ];
    const other = theirs
      ? [theirs.seconds.toFixed(1), theirs.megabytes.toFixed(0), (theirs.seconds / seconds).toFixed(0)]
      : ["", "", ""];
    return peer ? [...own, ...other] : own;
  });
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

const [LEFT, WIDTH, BAR] = [230, 480, 18];

/** Bars on one linear scale where there is a peer; without one, each case has its own. */
export function chartOf(samples: Samples, peer: Peer | undefined): string {
  const marks: string[] = [];
  let y = 10;
  for (const name of NAMES.filter((each) => !each.endsWith("Floor"))) {
    const floor = FLOOR_OF[name];
    const bars = [
      { label: "whorl", colour: "#1f6feb", seconds: secondsOf(samples, name) },
      { label: "floor", colour: "#8b949e", seconds: floor ? secondsOf(samples, floor) : 0 },
      { label: peer?.label, colour: "#e8743b", seconds: peer?.figures[name]?.seconds ?? 0 },
    ].filter(({ seconds }) => seconds > 0);
    const longest = Math.max(...bars.map(({ seconds }) => seconds), peer?.figures.unchanged?.seconds ?? 0);
    marks.push(`<text x="10" y="${y + 13}" font-weight="bold">${CASES[name].replaceAll("`", "")}</text>`);
    for (const { label, colour, seconds } of bars) {
      const width = Math.max(1, Math.round((seconds / longest) * WIDTH));
      marks.push(`<rect x="${LEFT}" y="${y}" width="${width}" height="${BAR - 3}" fill="${colour}"/>`);
      marks.push(`<text x="${LEFT + width + 6}" y="${y + 12}">${label} ${seconds.toPrecision(3)} s</text>`);
      y += BAR;
    }
    y += BAR / 2;
  }
  const frame = `xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 ${y}" font-family="sans-serif" font-size="12"`;
  return `<svg ${frame}>\n<title>Seconds for each case</title>\n<rect width="900" height="${y}" fill="#fff"/>\n${marks.join("\n")}\n</svg>\n`;
}
