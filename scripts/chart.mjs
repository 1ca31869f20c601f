// Draws docs/speed.svg from the tables of docs/performance.md. With --check it only compares.
import { readFileSync, writeFileSync } from 'node:fs';

const [PAGE, CHART] = ['performance.md', 'speed.svg'].map(
  (name) => new URL(`../docs/${name}`, import.meta.url),
);
const [WIDTH, LABELS, BARS, LINE] = [860, 190, 170, 22];

const tables = readFileSync(PAGE, 'utf8')
  .split('\n\n')
  .filter((part) => part.startsWith('|'))
  .map((part) =>
    part.split('\n').map((row) => row.split('|').map((cell) => cell.replace(/[`*]/g, '').trim())),
  );

/** From the first table that has one of these columns, and a row that starts so. */
function figure(start, columns) {
  for (const [head, ...rows] of tables) {
    const cell = rows.find(([, name]) => name?.startsWith(start))?.[
      head.findIndex((one) => columns.includes(one))
    ];
    if (Number(cell) > 0) return cell;
  }
  throw new Error(`docs/performance.md has no figure under "${columns[0]}" for "${start}".`);
}

const PANELS = [
  {
    title: 'On an NVIDIA H100 or H200',
    subtitle: "the peer's time over Superstep's",
    columns: ['speed', 'against PyTorch'],
    most: 1.25,
    rows: {
      'matrix product, 4096': 'plain product · cuBLAS',
      '3×3 layer': 'plain 3×3 layer · PyTorch',
      'softmax of rows': 'plain softmax · PyTorch',
      'heat, 5 points': 'plain stencil · PyTorch',
      'sum, 2^28': 'std sum · PyTorch',
      'scan, 2^28': 'std scan · PyTorch',
      'sort, 2^26': 'std sort · CuPy',
      'matmul, 4096, f32': 'std matmul f32 · cuBLAS',
      'matmul, 4096, f16': 'std matmul f16 · cuBLAS',
    },
  },
  {
    title: 'With no GPU, on two cores',
    subtitle: "the plain JavaScript loop's time over Superstep's",
    columns: ['wasm'],
    most: 28,
    rows: {
      'saxpy, 2^22': 'saxpy',
      'naive matmul': 'naive matmul',
      'tiled matmul': 'tiled matmul',
      '2-D stencil': 'stencil',
      'n-body': 'n-body',
      Mandelbrot: 'Mandelbrot',
      'Black-Scholes': 'Black-Scholes',
      'block reduction': 'block reduction',
    },
  },
];

const text = (x, y, words, more = '') => `<text x="${x}" y="${y}" ${more}>${words}</text>`;
const height = 72 + LINE * Math.max(...PANELS.map(({ rows }) => Object.keys(rows).length));

function panel({ title, subtitle, columns, most, rows }, place) {
  const left = 16 + (place * WIDTH) / 2;
  const start = left + (place === 0 ? LABELS : LABELS - 70);
  const widthOf = (speed) => Math.round((BARS * speed) / most);
  const bars = Object.entries(rows).flatMap(([row, label], i) => {
    const [speed, y] = [figure(row, columns), 72 + LINE * i];
    return [
      text(left, y, label),
      `<rect x="${start}" y="${y - 11}" width="${widthOf(speed)}" height="14" fill="#2b7bba"/>`,
      text(start + BARS + 34, y, speed, 'text-anchor="end"'),
    ];
  });
  return [
    text(left, 26, title, 'font-size="15" font-weight="bold"'),
    text(left, 44, `${subtitle}; the line is 1`, 'fill="#555"'),
    ...bars,
    `<path d="M${start + widthOf(1)} 55v${LINE * Object.keys(rows).length + 4}" stroke="#111"/>`,
  ];
}

const chart = [
  `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#111">`,
  `<rect width="${WIDTH}" height="${height}" rx="6" fill="#fff"/>`,
  ...PANELS.flatMap(panel),
  '</svg>\n',
].join('\n');

if (!process.argv.includes('--check')) writeFileSync(CHART, chart);
else if (readFileSync(CHART, 'utf8') !== chart)
  throw new Error('docs/speed.svg is out of date. Run `npm run docs`.');
