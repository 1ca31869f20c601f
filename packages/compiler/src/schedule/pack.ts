// A kernel that handles one element a thread leaves memory bandwidth unused. Its packed form gives
// each thread four consecutive elements, moved in 16-byte accesses.
import { isGlobalX, resolver, usageOf } from '../analysis/usage';
import {
  bool,
  builtin,
  countedLoop,
  declare,
  int,
  lengthOf,
  load,
  op,
  plain,
  read,
  variable,
  when,
} from '../ir/build';
import type { ArrayVariable, Expr, Kernel, Stmt, Variable } from '../ir/nodes';
import { isComparison, MIRRORED } from '../ir/ops';
import {
  contains,
  escapes,
  isLoop,
  rewrite,
  rewriteExpressions,
  rewriteStatements,
  someStatement,
  visitExpressions,
  visitStatements,
} from '../ir/walk';
import { tidy } from '../optimise/tidy';
import { lanesFor } from './packets';

export const LANES = 4;

export interface Packed {
  kernel: Kernel;
  /** The buffers that must start on a multiple of `LANES` elements. */
  arrays: ArrayVariable[];
}

type Resolve = (expr: Expr) => Expr;

/** The buffers touched only at the thread's own index, unless packing would spread other accesses. */
function packable(kernel: Kernel, resolve: Resolve): ArrayVariable[] {
  const indexes = new Map<ArrayVariable, Expr[]>();
  const note = (node: Expr | Stmt): void => {
    if ((node.kind !== 'load' && node.kind !== 'store') || node.array.space !== 'buffer') return;
    indexes.set(node.array, [...(indexes.get(node.array) ?? []), resolve(node.index)]);
  };
  visitStatements(kernel.body, note);
  visitExpressions(kernel.body, note);
  const followsThread = (given: Expr): boolean => {
    const expr = resolve(given);
    if (expr.kind === 'op') return expr.args.some(followsThread);
    return isGlobalX(expr) || (expr.kind === 'read' && !kernel.params.includes(expr.variable));
  };
  const { written } = usageOf(kernel);
  const own = [...indexes.keys()].filter(
    (array) => !array.owner && indexes.get(array)!.every(isGlobalX),
  );
  const spreads = [...indexes].some(
    ([array, all]) => !own.includes(array) && (written.has(array) || all.some(followsThread)),
  );
  return spreads ? [] : own;
}

/** Takes `if (i < n)` and `if (i >= n) return` off the body, and returns each n. */
function peelLimits(kernel: Kernel, resolve: Resolve): { body: Stmt[]; limits: Expr[] } {
  const expand = (expr: Expr): Expr =>
    rewrite(expr, (leaf) => (resolve(leaf) === leaf ? leaf : expand(resolve(leaf))));
  const perThread = (expr: Expr): boolean =>
    expr.kind === 'load' ||
    isGlobalX(expr) ||
    (expr.kind === 'read' && !kernel.params.includes(expr.variable));
  const limits: Expr[] = [];
  const body = kernel.body.map((stmt) => {
    if (stmt.kind !== 'if' || stmt.otherwise.length > 0) return stmt;
    const test = resolve(stmt.test);
    if (test.kind !== 'op' || !isComparison(test.op) || test.args[0].type !== 'i32') return stmt;
    const flipped = isGlobalX(resolve(test.args[1]));
    const [index, limit] = flipped ? test.args.toReversed() : test.args;
    const name = flipped ? MIRRORED[test.op] : test.op;
    const guards =
      name === 'lt' ? stmt === kernel.body.at(-1) : name === 'ge' && stmt.then[0].kind === 'jump';
    if (!guards || !isGlobalX(resolve(index)) || contains(expand(limit), perThread)) return stmt;
    limits.push(expand(limit));
    return { ...stmt, test: bool(name === 'lt') };
  });
  return { body, limits };
}

function alwaysWrites(body: Stmt[], array: ArrayVariable): boolean {
  for (const stmt of body) {
    if (stmt.kind === 'store' && stmt.array === array) return true;
    if (stmt.kind === 'if' && [stmt.then, stmt.otherwise].every((arm) => alwaysWrites(arm, array)))
      return true;
    if (escapes([stmt]).size > 0) return false;
  }
  return false;
}

export function pack(kernel: Kernel): Packed | undefined {
  const { axes } = usageOf(kernel);
  const isComplex = someStatement(kernel.body, (stmt) => isLoop(stmt) || 'args' in stmt);
  if (kernel.wholeBlocks || isComplex || axes.size !== 1 || !axes.has(0)) return undefined;
  const resolve = resolver(kernel.body);
  const arrays = packable(kernel, resolve);
  if (arrays.length === 0) return undefined;

  const [packet, first, lane] = ['packet', 'first', 'lane'].map((name) => variable(name, 'i32'));
  const eachLane = (body: Stmt[], count: Expr): Stmt[] =>
    countedLoop(
      lane,
      [int(0), count, int(1)],
      escapes(body).size > 0 ? [{ kind: 'block', label: kernel.exit, body }] : body,
      count.kind === 'const' ? 'unrolled' : 'serial',
    );
  const atLane = (body: Stmt[]): Stmt[] =>
    rewriteExpressions(body, (expr) =>
      isGlobalX(expr) ? plain('add', read(first), read(lane)) : expr,
    );

  const registers = new Map(arrays.map((array) => [array, lanesFor(array, LANES)]));
  const { body: unguarded, limits } = peelLimits(kernel, resolve);
  const whole = tidy({ ...kernel, body: atLane(inRegisters(unguarded, registers, lane)) });
  const usage = usageOf(whole);
  const move = (direction: 'load' | 'store', needed: (lanes: ArrayVariable) => boolean): Stmt[] =>
    [...registers].flatMap(([array, lanes]): Stmt[] =>
      needed(lanes) ? [{ kind: 'packet', direction, array, lanes, index: read(first) }] : [],
    );
  const packed: Stmt[] = [
    ...[...registers.values()].map((array): Stmt => ({ kind: 'allocate', array, zeroed: false })),
    ...move(
      'load',
      (lanes) =>
        usage.read.has(lanes) || (usage.written.has(lanes) && !alwaysWrites(whole.body, lanes)),
    ),
    ...eachLane(whole.body, int(LANES)),
    ...move('store', (lanes) => usage.written.has(lanes)),
  ];

  const threads = builtin('globalDim', 0);
  const limit = [...arrays.map(lengthOf), ...limits].reduce((a, b) => op('min', [a, b]), threads);
  const packetsIn = (count: Expr): Expr => op('shr', [count, int(Math.log2(LANES))]);
  const remaining = op('min', [plain('sub', threads, read(first)), int(LANES)]);
  const body = [
    declare(packet, builtin('globalIdx', 0)),
    declare(first, op('mul', [read(packet), int(LANES)])),
    when(op('lt', [read(packet), packetsIn(limit)]), packed, [
      when(
        op('le', [read(packet), packetsIn(plain('sub', threads, int(1)))]),
        eachLane(atLane(kernel.body), remaining),
      ),
    ]),
  ];
  return { kernel: { ...kernel, body, exit: { name: 'kernel' } }, arrays };
}

function inRegisters(
  body: Stmt[],
  registers: Map<ArrayVariable, ArrayVariable>,
  lane: Variable,
): Stmt[] {
  const loaded = rewriteExpressions(body, (expr) => {
    const lanes = expr.kind === 'load' && registers.get(expr.array);
    return lanes ? load(lanes, read(lane)) : expr;
  });
  return rewriteStatements(loaded, (stmt) => {
    const lanes = stmt.kind === 'store' && registers.get(stmt.array);
    return lanes ? { ...stmt, array: lanes, index: read(lane), guarded: false } : stmt;
  });
}
