// The benchmark's figures, as a Markdown table and as a chart.
import { type ByCase, CASES, type Case, FLOOR_OF, type Target } from "./cases.ts";
import { type Figure, median } from "./measure.ts";

export interface Report {
  /** whorl's, and the floors'. */
  readonly own: ByCase<Figure>;
  readonly peer?: ByCase<Figure>;
  readonly targets?: ByCase<Target>;
}

interface Row {
  readonly name: Case;
  readonly own: Figure;
  readonly floor?: Figure;
  readonly peer?: Figure;
  readonly target?: Target;
}

const NAMES = Object.keys(CASES) as Case[];

/** Each case's median time, and its highest peak of memory. */
export function figuresOf(rounds: readonly ByCase<Figure>[]): ByCase<Figure> {
  const figures: Partial<Record<Case, Figure>> = {};
  for (const name of NAMES) {
    const samples = rounds.flatMap((round) => round[name] ?? []);
    if (samples.length === 0) continue;
    figures[name] = {
      seconds: median(samples.map(({ seconds }) => seconds)),
      megabytes: Math.max(...samples.map(({ megabytes }) => megabytes)),
    };
  }
  return figures;
}

function rowsOf(report: Report): Row[] {
  return NAMES.flatMap((name) => {
    const [own, floor] = [report.own[name], FLOOR_OF[name]];
    if (!own) return [];
    return { name, own, floor: floor && report.own[floor], peer: report.peer?.[name], target: report.targets?.[name] };
  });
}

/** A target that is missed is in bold. */
function targetText({ own, floor, target }: Row): string {
  if (!floor || !target) return "";
  const limits: [limit: number | undefined, found: number, unit: string][] = [
    [target.time, own.seconds / floor.seconds, ""],
    [target.megabytes, own.megabytes, " MB"],
    [target.memory, own.megabytes / floor.megabytes, " × the floor's MB"],
  ];
  return limits
    .flatMap(([limit, found, unit]) =>
      limit === undefined ? [] : found > limit ? `**${limit}${unit}**` : limit + unit,
    )
    .join(", ");
}

const COLUMNS: readonly (readonly [head: string, cell: (row: Row) => string | undefined])[] = [
  ["", ({ name }) => CASES[name]],
  ["seconds", ({ own }) => own.seconds.toFixed(2)],
  ["peak MB", ({ own }) => own.megabytes.toFixed(0)],
  ["× floor", ({ own, floor }) => floor && (own.seconds / floor.seconds).toFixed(2)],
  ["target", targetText],
  ["dbt, seconds", ({ peer }) => peer?.seconds.toFixed(1)],
  ["dbt, peak MB", ({ peer }) => peer?.megabytes.toFixed(0)],
  ["× slower", ({ own, peer }) => peer && (peer.seconds / own.seconds).toFixed(1)],
];

/** A column that would be empty is left out. */
export function tableOf(report: Report): string {
  const rows = rowsOf(report);
  const columns = COLUMNS.filter(([, cell]) => rows.some(cell));
  const body = rows.map((row) => columns.map(([, cell]) => cell(row) ?? ""));
  const lines = [columns.map(([head]) => head), columns.map(() => "---"), ...body];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

const [LEFT, WIDTH, BAR] = [290, 480, 18];

/** Bars on one linear scale where there is a peer; without one, each case has its own. */
export function chartOf(report: Report): string {
  const rows = rowsOf(report).filter(({ name }) => !name.endsWith("Floor"));
  const longestOfPeer = Math.max(...rows.map(({ peer }) => peer?.seconds ?? 0));
  const marks: string[] = [];
  let y = 10;
  for (const { name, own, floor, peer } of rows) {
    const bars = [
      { label: "whorl", colour: "#1f6feb", seconds: own.seconds },
      { label: "floor", colour: "#8b949e", seconds: floor?.seconds ?? 0 },
      { label: "dbt", colour: "#e8743b", seconds: peer?.seconds ?? 0 },
    ].filter(({ seconds }) => seconds > 0);
    const longest = Math.max(...bars.map(({ seconds }) => seconds), longestOfPeer);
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
