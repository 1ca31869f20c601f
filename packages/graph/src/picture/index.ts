// A plan as SVG: the graph with a row for each wave of its schedule, and beside each row the scratch memory that is then in use.
import { arenaBytes, REGIONS, startOf, type Plan } from '../format/plan';
import { boxesOf, type Box, type Kind } from './flow';

const [MARGIN, GUTTER, GAP, LETTER] = [20, 70, 14, 6.7];
const [ROW, HEIGHT, TOP] = [62, 26, 64];
const SCRATCH_WIDTH = 260;
const LONGEST_LABEL = 44;

const COLOURS: Record<Kind, string> = {
  input: '#cfe8ff',
  param: '#e6e6e6',
  state: '#e8dcff',
  kernel: '#ffe9c2',
  output: '#cdeed3',
};
const REGION_COLOURS = [
  '#bdbdbd',
  COLOURS.param,
  '#f5f5f5',
  COLOURS.state,
  COLOURS.input,
  COLOURS.output,
  COLOURS.kernel,
];

const escaped = (text: string): string =>
  text.replace(/\p{C}/gu, '?').replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const bytesText = (bytes: number): string => `${bytes.toLocaleString('en')} bytes`;
const shortened = (label: string): string =>
  label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label;
const widthOf = ({ label }: Box): number => Math.ceil(LETTER * shortened(label).length) + GAP;
const topOf = (row: number): number => TOP + ROW * row;

const text = (x: number, y: number, words: string, more = ''): string =>
  `<text x="${x}" y="${y}" ${more}>${escaped(words)}</text>`;
const heading = (x: number, y: number, words: string): string =>
  text(x, y, words, 'font-size="14" font-weight="bold"');
const rectangle = (
  x: number,
  y: number,
  width: number,
  height: number,
  fill: string,
  title: string,
): string =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="3" fill="${fill}" stroke="#666"><title>${escaped(title)}</title></rect>`;

/** Gives each box its left edge, under the boxes that it reads where there is room. */
function arrange(rows: Box[][]): Map<Box, number> {
  const lefts = new Map<Box, number>();
  const wish = (box: Box): number =>
    box.sources.reduce(
      (sum, one) => sum + (lefts.get(one)! + widthOf(one) / 2) / box.sources.length,
      -widthOf(box) / 2,
    );
  for (const row of rows) {
    let edge = MARGIN + GUTTER;
    for (const box of row.toSorted(
      (a, b) => Number(!a.sources.length) - Number(!b.sources.length) || wish(a) - wish(b),
    )) {
      lefts.set(box, Math.round(Math.max(edge, wish(box))));
      edge = lefts.get(box)! + widthOf(box) + GAP;
    }
  }
  return lefts;
}

function graphOf(boxes: Box[], lefts: Map<Box, number>): string[] {
  const middle = (box: Box): number => lefts.get(box)! + widthOf(box) / 2;
  const edges = boxes.flatMap((box) =>
    box.sources.map((source) => {
      const [from, to] = [topOf(source.row) + HEIGHT, topOf(box.row)];
      const isLong = box.row - source.row > 1;
      const bend = isLong ? -ROW : 0;
      return `<path d="M${middle(source)} ${from}C${middle(source) + bend} ${(from + to) / 2} ${middle(box) + bend} ${(from + to) / 2} ${middle(box)} ${to}" fill="none" stroke="${isLong ? '#aab' : '#334'}"/>`;
    }),
  );
  return [
    ...edges,
    ...boxes.flatMap((box) => [
      rectangle(
        lefts.get(box)!,
        topOf(box.row),
        widthOf(box),
        HEIGHT,
        COLOURS[box.kind],
        `${box.label}; ${bytesText(box.end - box.begin)} at ${box.begin}`,
      ),
      text(middle(box), topOf(box.row) + 17, shortened(box.label), 'text-anchor="middle"'),
    ]),
  ];
}

function scratchOf(plan: Plan, boxes: Box[], left: number): string[] {
  const [start, scale] = [
    startOf(plan, 'scratch'),
    SCRATCH_WIDTH / Math.max(plan.regions.scratch, 1),
  ];
  return [
    heading(left, 30, 'Scratch, by address'),
    text(left, 48, '0'),
    text(left + SCRATCH_WIDTH, 48, bytesText(plan.regions.scratch), 'text-anchor="end"'),
    ...boxes
      .filter(({ begin }) => begin >= start)
      .flatMap(({ begin, end, row, last, label }) => {
        const [x, y] = [left + scale * (begin - start), topOf(row)];
        const [width, height] = [Math.max(scale * (end - begin), 2), ROW * (last - row) + HEIGHT];
        const words = label.slice(0, (height - GAP) / LETTER);
        return [
          rectangle(x, y, width, height, COLOURS.kernel, `${label}; ${bytesText(end - begin)}`),
          ...(width > GAP
            ? [text(x + width / 2, y + GAP / 2, words, 'writing-mode="vertical-rl"')]
            : []),
        ];
      }),
  ];
}

function arenaOf(plan: Plan, top: number, width: number): string[] {
  const scale = width / arenaBytes(plan);
  const used = REGIONS.filter((name) => plan.regions[name] > 0);
  return [
    heading(MARGIN, top, `Arena: ${bytesText(arenaBytes(plan))}`),
    ...used.flatMap((name, i) => {
      const [colour, label] = [
        REGION_COLOURS[REGIONS.indexOf(name)],
        `${name}: ${bytesText(plan.regions[name])}`,
      ];
      const y = top + 2 * HEIGHT + 18 * i;
      return [
        rectangle(
          MARGIN + scale * startOf(plan, name),
          top + 12,
          Math.max(scale * plan.regions[name], 1),
          HEIGHT,
          colour,
          label,
        ),
        rectangle(MARGIN, y, 12, 12, colour, label),
        text(MARGIN + 20, y + 10, label),
      ];
    }),
  ];
}

export function pictureOf(plan: Plan): string {
  const boxes = boxesOf(plan);
  const rows: Box[][] = [[]];
  for (const box of boxes) (rows[box.row] ??= []).push(box);
  const lefts = arrange(rows);
  const right =
    boxes.reduce((most, box) => Math.max(most, lefts.get(box)! + widthOf(box)), 420) + 2 * MARGIN;
  const [width, bottom] = [right + SCRATCH_WIDTH + MARGIN, topOf(rows.length) + MARGIN];
  const height = bottom + 2 * HEIGHT + 18 * REGIONS.length;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="monospace" font-size="11">`,
    `<rect width="${width}" height="${height}" fill="white"/>`,
    heading(MARGIN, 30, 'Graph and schedule'),
    text(MARGIN, 48, 'The kernels of one wave may run side by side.'),
    ...rows.flatMap((_, row) => [
      `<rect y="${topOf(row) - 8}" width="${width}" height="${HEIGHT + 16}" fill="#f7f7fa"/>`,
      text(MARGIN, topOf(row) + 17, row === 0 ? '' : `wave ${row}`),
    ]),
    ...graphOf(boxes, lefts),
    ...scratchOf(plan, boxes, right),
    ...arenaOf(plan, bottom, width - 2 * MARGIN),
    '</svg>\n',
  ].join('\n');
}
