// A reduction's threads each leave a partial result. A GPU folds those into a few, and the host folds what is left.
import type { Artifact, ElementType, Size3 } from '../artifact';
import { refusal } from '../launch/plan';
import { sizeOf } from '../memory/elements';
import type { Block } from '../memory/pool';
import type { Steps } from '../steps';
import { callFor } from './call';
import type { LoopCommands } from './commands';
import { viewOf } from './copies';
import {
  FOLDER_THREADS,
  folderKey,
  IDENTITIES,
  MOST_ROUNDS,
  type Fold,
  type LoopSpec,
} from './format';

const FOLDS: Record<Fold, (total: number, next: number) => number> = {
  add: (a, b) => a + b,
  wrap: (a, b) => (a + b) | 0,
  multiply: (a, b) => a * b,
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, b),
  least: (a, b) => (b < a ? b : a),
  greatest: (a, b) => (b > a ? b : a),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
};

function fold(kind: Fold, partials: ArrayLike<number>): number {
  const combine = FOLDS[kind];
  let total = IDENTITIES[kind];
  for (let i = 0; i < partials.length; i++) total = combine(total, partials[i]);
  return total;
}

/** Enough lanes to read whole cache lines, and enough threads to fill the device. */
export function tilesFor([x, y]: Size3, onCpu: boolean): [threads: Size3, rounds: number] {
  const [most, wanted] = onCpu ? [8, 2048] : [32, 65_536];
  const lanes = Math.min(x, most);
  const rounds = Math.min(Math.ceil((x * y) / wanted), Math.ceil(x / lanes), MOST_ROUNDS);
  return [[lanes, Math.ceil(x / (lanes * rounds)), y], rounds];
}

export interface Partials {
  fold: Fold;
  type: ElementType;
  block: Block;
}

/** A folder's thread takes about so many partial results, until there are the most blocks. */
const FOLDER_ROUNDS = 32;
const MOST_FOLDER_BLOCKS = 64;
/** Each block's result has this room, whatever its type. */
const RESULT_BYTES = 8;

const folders = /* @__PURE__ */ new WeakMap<LoopSpec, Record<string, Artifact> | undefined>();

function folderFor(spec: LoopSpec, { fold, type }: Partials): Artifact | undefined {
  if (!folders.has(spec)) folders.set(spec, spec.folders?.());
  return folders.get(spec)?.[folderKey(fold, type)];
}

/** Undefined if the loop has no folder that the device can run. */
function* foldOnDevice(
  spec: LoopSpec,
  commands: LoopCommands,
  all: Partials[],
  count: number,
): Steps<number[] | undefined> {
  const { target } = commands;
  const artifacts = all.flatMap((partials) => folderFor(spec, partials) ?? []);
  const { adapter } = target.context;
  if (artifacts.length < all.length || !artifacts[0][adapter.target]) return undefined;
  const blocks = Math.min(Math.ceil(count / (FOLDER_THREADS * FOLDER_ROUNDS)), MOST_FOLDER_BLOCKS);
  const [threads, room] = [blocks * FOLDER_THREADS, blocks * RESULT_BYTES];
  const types = artifacts.map(({ params }) => params[1].type as ElementType);
  const calls = artifacts.map((artifact, i) => {
    const first = (i * room) / sizeOf(types[i]);
    const args = [
      { length: count },
      { length: first + blocks },
      count,
      Math.ceil(count / threads),
      first,
    ];
    return callFor(artifact, [threads, 1, 1], args, adapter)!;
  });
  if (calls.some((call) => refusal(call, adapter))) return undefined;

  const results = yield* commands.take(all.length * room);
  for (const [i, call] of calls.entries())
    yield* commands.launch(call, [all[i].block.buffer, results.buffer], spec.file);
  const bytes = new Uint8Array(results.bytes);
  yield target.transfer('download', results.buffer, 0, bytes);
  commands.give(results);
  return all.map((one, i) => fold(one.fold, viewOf(types[i], bytes.subarray(i * room), blocks)));
}

function* foldOnHost({ target }: LoopCommands, all: Partials[], count: number): Steps<number[]> {
  const totals: number[] = [];
  for (const one of all) {
    const bytes = new Uint8Array(one.block.bytes);
    yield target.transfer('download', one.block.buffer, 0, bytes);
    totals.push(fold(one.fold, viewOf(one.type, bytes, count)));
  }
  return totals;
}

/** Each buffer has `count` partial results. A few take less time to copy than a launch does. */
export function* totalsOf(
  spec: LoopSpec,
  commands: LoopCommands,
  all: Partials[],
  count: number,
): Steps<number[]> {
  const totals = count > FOLDER_THREADS && (yield* foldOnDevice(spec, commands, all, count));
  return totals || (yield* foldOnHost(commands, all, count));
}
