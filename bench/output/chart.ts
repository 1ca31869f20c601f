// A bar for each speed ratio. The scale is logarithmic, so bars grow either way from 1.
import type { Results, Row } from '../results';
import { ratio } from './format';

const [WIDTH, MARGIN, TOP, LINE] = [1100, 16, 112, 20];
const [PLOT_LEFT, PLOT_RIGHT] = [660, 1010];
/** Bars stop at this many doublings, so that one outlier does not flatten the rest. */
const MOST_DOUBLINGS = 5;
const COLOURS = { met: '#2b7bba', missed: '#d9631e', 'no target': '#a5adb5' };

type Compared = Row & { speed: number };

const escape = (words: string): string =>
  words.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

const text = (x: number, y: number, words: string, attributes = ''): string =>
  `<text x="${x}" y="${y}" ${attributes}>${escape(words)}</text>`;

const box = (x: number, y: number, width: number, height: number, fill: string): string =>
  `<rect x="${x.toFixed(1)}" y="${y}" width="${width.toFixed(1)}" height="${height}" fill="${fill}"/>`;

const targetMark = (x: number, y: number): string => box(x - 1, y - 13, 2, 18, '#111');

function heading({ machine, date, small }: Results): string[] {
  const card = machine.devices.find(({ kind }) => kind === 'discrete' || kind === 'integrated');
  const facts = [card?.name, machine.cpu, `Node ${machine.node}`, date.slice(0, 10)];
  return [
    text(
      MARGIN,
      28,
      "Superstep's speed: the peer's time over ours",
      'font-size="17" font-weight="bold"',
    ),
    text(MARGIN, 48, [...facts, small && 'small sizes'].filter(Boolean).join(' · '), 'fill="#555"'),
    ...Object.entries(COLOURS).flatMap(([meaning, colour], i) => [
      box(MARGIN + 90 * i, 62, 12, 12, colour),
      text(MARGIN + 90 * i + 18, 72, meaning),
    ]),
    targetMark(MARGIN + 285, 72),
    text(MARGIN + 294, 72, 'target'),
  ];
}

function bar(row: Compared, y: number, xOf: (speed: number) => number): string[] {
  const { benchmark, device, peer, speed, target, met } = row;
  const [from, to] = [xOf(1), xOf(speed)].sort((a, b) => a - b);
  const colour = COLOURS[target ? (met ? 'met' : 'missed') : 'no target'];
  return [
    `<text x="${MARGIN}" y="${y}">${escape(benchmark)}<tspan fill="#666">${escape(` · ${device} · ${peer}`)}</tspan></text>`,
    box(from, y - 10, Math.max(to - from, 1.5), 12, colour),
    target && 'speed' in target ? targetMark(xOf(target.speed), y) : '',
    text(WIDTH - MARGIN, y, ratio(speed), `text-anchor="end" ${target ? `fill="${colour}"` : ''}`),
  ];
}

export function chartOf(results: Results): string {
  const rows = results.rows.filter((row): row is Compared => row.speed !== undefined);
  const doublings = rows
    .flatMap(({ speed, target }) => (target && 'speed' in target ? [speed, target.speed] : speed))
    .map(Math.log2);
  const least = Math.max(Math.floor(Math.min(-1, ...doublings)), -MOST_DOUBLINGS);
  const most = Math.min(Math.ceil(Math.max(1, ...doublings)), MOST_DOUBLINGS);
  const xOf = (speed: number): number => {
    const share = (Math.min(Math.max(Math.log2(speed), least), most) - least) / (most - least);
    return Math.round(10 * (PLOT_LEFT + share * (PLOT_RIGHT - PLOT_LEFT))) / 10;
  };

  const body: string[] = [];
  let y = TOP;
  for (const [i, row] of rows.entries()) {
    if (row.suite !== rows[i - 1]?.suite) {
      body.push(text(MARGIN, y + 6, row.suite, 'font-weight="bold"'));
      y += LINE + 6;
    }
    if (i % 2 === 0) body.push(box(MARGIN - 6, y - 14, WIDTH - 2 * MARGIN + 12, LINE, '#0000000a'));
    body.push(...bar(row, y, xOf));
    y += LINE;
  }
  if (rows.length === 0) body.push(text(MARGIN, y, 'No benchmark had a peer.'));

  const grid = Array.from({ length: most - least + 1 }, (_, i) => least + i).flatMap((power) => [
    box(xOf(2 ** power) - 0.5, TOP - 10, 1, y - TOP, power === 0 ? '#777' : '#ddd'),
    text(
      xOf(2 ** power),
      TOP - 16,
      power < 0 ? `1/${2 ** -power}` : `${2 ** power}`,
      'text-anchor="middle" fill="#555"',
    ),
  ]);
  const height = y + MARGIN;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#111">`,
    box(0, 0, WIDTH, height, '#fff'),
    ...heading(results),
    ...grid,
    ...body.filter(Boolean),
    '</svg>\n',
  ].join('\n');
}
