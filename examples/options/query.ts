import type { Option } from './price.ts';

export class BadQuery extends Error {}

/** The most steps of all paths that one request may ask for. */
const MAX_WORK = 1e9;

export function readQuery(query: URLSearchParams): { option: Option; paths: number; seed: number } {
  const unread = new Set(query.keys());
  function number(name: string, least: number, most: number, fallback?: number): number {
    unread.delete(name);
    const value = query.has(name) ? Number(query.get(name)!.trim() || NaN) : fallback;
    if (value !== undefined && value >= least && value <= most) return value;
    throw new BadQuery(`${name} must be a number from ${least} to ${most}.`);
  }
  function integer(...args: Parameters<typeof number>): number {
    const value = number(...args);
    if (Number.isInteger(value)) return value;
    throw new BadQuery(`${args[0]} must be a whole number.`);
  }
  const option = {
    spot: number('spot', 0, 1e9),
    strike: number('strike', 0, 1e9),
    rate: number('rate', -0.2, 0.2),
    volatility: number('volatility', 0, 1),
    years: number('years', 0, 30),
    steps: integer('steps', 1, 10_000, 1),
    put: integer('put', 0, 1, 0) === 1,
  };
  const [paths, seed] = [integer('paths', 2, 1e7, 1e6), integer('seed', 0, 2 ** 32 - 1, 1)];
  for (const name of unread) throw new BadQuery(`There is no parameter "${name}".`);
  if (paths * option.steps > MAX_WORK)
    throw new BadQuery(`paths times steps must be at most ${MAX_WORK}.`);
  return { option, paths, seed };
}
