// The results as a Markdown table, a line at a time.
import type { Row } from '../results';
import { amount, rateOf, ratio, targetOf } from './format';

const COLUMNS: [title: string, width: number, cell: (row: Row) => string][] = [
  ['suite', 9, ({ suite }) => suite],
  ['benchmark', 44, ({ benchmark }) => benchmark],
  ['device', 17, ({ device = '' }) => device],
  ['Superstep', 9, ({ ours, unit }) => amount(ours, unit)],
  ['rate', 14, (row) => rateOf(row, 'ours')],
  ['peer', 17, ({ peer = '' }) => peer],
  ['its time', 9, ({ theirs, unit }) => (theirs === undefined ? '' : amount(theirs, unit))],
  ['speed', 5, ({ speed }) => (speed === undefined ? '' : ratio(speed))],
  ['target', 12, (row) => (row.target ? `${targetOf(row)}, ${row.met ? 'met' : 'missed'}` : '')],
];

const line = (cells: string[]): string =>
  `| ${cells.map((cell, i) => cell.padEnd(COLUMNS[i][1])).join(' | ')} |`;

export const TABLE_HEAD = [
  line(COLUMNS.map(([title]) => title)),
  line(COLUMNS.map(([, width]) => '-'.repeat(width))),
].join('\n');

export const tableLine = (row: Row): string => line(COLUMNS.map(([, , cell]) => cell(row)));
