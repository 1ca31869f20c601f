// Typed arrays that are views of one private buffer. The buffer becomes one array of words, and each access of a view
// takes its bits from there or puts them in. So no later pass meets two names for the same memory.
//
//   private f: f32[1];  private u: u16[2] over f          private bits: u32[1]
//   f[0] = x                                        =>    bits[0] = singleBits(x)
//   y = u[1]                                              y = ushr(bits[0], 16)
import { ELEMENTS, type ElementType } from '@superstep/runtime';
import { problem } from '../diagnostics/reporter';
import { bigConstant } from '../ir/bigints';
import { declare, fail, load, not, op, read, when } from '../ir/build';
import { and, apply } from '../ir/builder';
import { literal, local, raw } from '../ir/formulas';
import type { ArrayVariable, Const, Expr, Load, Span, Stmt, Store } from '../ir/nodes';
import { loadsWithConditions } from '../ir/uses';
import {
  expressionsOf,
  mapExpressions,
  rewriter,
  rewriteStatements,
  visitStatements,
} from '../ir/walk';
import { privateArray } from './arrays';
import type { Lowering } from './context';
import type { Intrinsic, Value } from './values';

const typeOf = ({ narrow, element }: ArrayVariable): ElementType =>
  narrow ?? (element as ElementType);
const sizeOf = (array: ArrayVariable): number => ELEMENTS[typeOf(array)][1];
const bytesIn = (array: ArrayVariable): number => (array.length as Const).value * sizeOf(array);

/** `array.buffer`. */
export function bufferOf(cx: Lowering, array: Value, at: Span): Intrinsic {
  const isOwn = array.kind === 'array' && array.space === 'private' && !array.literal;
  if (!isOwn || array.length!.kind !== 'const' || cx.setting.constant) {
    const fix =
      'Copy the element into a private typed array of constant length, and take a view of that.';
    throw problem('unsupported-syntax', at, 'The buffer of this array', fix);
  }
  if (cx.options.grad)
    throw problem('not-differentiable', at, 'a bit cast', 'Use arithmetic, which has a slope.');
  const lower = (): never => {
    throw problem('unsupported-call', at, 'buffer');
  };
  return {
    kind: 'intrinsic',
    name: 'ArrayBuffer',
    signature: { lower },
    bufferOf: array.viewOf ?? array,
  };
}

/** `new Uint32Array(buffer)`. */
export function viewOf(
  cx: Lowering,
  whole: ArrayVariable,
  type: ElementType,
  at: Span,
): ArrayVariable {
  const [name, size] = ELEMENTS[type];
  if (bytesIn(whole) % size !== 0)
    throw problem(
      'type-mismatch',
      at,
      `a multiple of ${size} bytes for a ${name}`,
      `a buffer of ${bytesIn(whole)}`,
    );
  const length = literal(bytesIn(whole) / size);
  const view = (): ArrayVariable =>
    Object.assign(privateArray(cx, length, at, type), { viewOf: whole });
  return cx.made.add(cx.keyOf(at), view);
}

const asBig = (value: Expr, type: 'i64' | 'u64'): Expr => ({ ...raw('convert', value), type });

function decoded(type: ElementType, [low, high]: Expr[]): Expr {
  switch (type) {
    case 'f64':
      return raw('doubleOf', low, high);
    case 'f32':
      return raw('singleOf', low);
    case 'f16':
      return raw('halfOf', apply('bitAnd', low, 0xffff));
    case 'i64':
    case 'u64': {
      const upper = raw('shl', raw('bigOf', high), bigConstant(32n));
      return asBig(raw('bitOr', upper, raw('bigOf', low)), type);
    }
    default: {
      const spare = 32 - 8 * ELEMENTS[type][1];
      return apply(type[0] === 'i' ? 'sar' : 'ushr', apply('shl', low, spare), spare);
    }
  }
}

/** The low word first. A narrow element has other bits above its own. */
function encoded(type: ElementType, value: Expr): Expr[] {
  switch (type) {
    case 'f64':
      return [0, 32].map((shift) => raw('doubleBits', value, literal(shift)));
    case 'f32':
      return [raw('singleBits', value)];
    case 'f16':
      return [raw('halfPattern', value)];
    case 'u8c':
      return [raw('clampByte', value)];
    case 'i64':
    case 'u64':
      return [0n, 32n].map((shift) => {
        const shifted = raw('sar', asBig(value, 'u64'), bigConstant(shift));
        return raw('numberOf', raw('bitAnd', shifted, bigConstant(0xffffffffn)));
      });
    default:
      return [value];
  }
}

/** The words that hold an element, and its first bit in them. */
function placeOf(array: ArrayVariable, index: Expr): { words: Expr[]; bit: Expr } {
  const size = sizeOf(array);
  if (size === 4) return { words: [index], bit: literal(0) };
  if (size === 8)
    return {
      words: [0, 1].map((word) => apply('add', apply('mul', index, 2), word)),
      bit: literal(0),
    };
  const bit = apply('shl', apply('bitAnd', index, 4 / size - 1), size + 2);
  return { words: [apply('sar', index, 3 - size)], bit };
}

class Views {
  constructor(private readonly buffers: Map<ArrayVariable, ArrayVariable>) {}

  private wordsOf(array: ArrayVariable): ArrayVariable | undefined {
    return this.buffers.get(array.viewOf ?? array);
  }

  private inside({ array, index, at }: Load | Store): Expr {
    return op('within', [index, array.length!], 'bool', at);
  }

  private readonly loads = rewriter((expr) => {
    const bits = expr.kind === 'load' && this.wordsOf(expr.array);
    if (!bits) return expr;
    const { words, bit } = placeOf(expr.array, expr.index);
    const loaded = words.map((word) => load(bits, word, expr.guarded, expr.at));
    const value = decoded(
      typeOf(expr.array),
      sizeOf(expr.array) < 4 ? [apply('ushr', loaded[0], bit)] : loaded,
    );
    return { ...value, at: expr.at };
  });

  /** The guard of a word would name another index and length than the view's. So such a read is tested beforehand, if it will run. */
  private guard(expr: Expr, conditions: Expr[]): Stmt[] {
    if (
      expr.kind !== 'load' ||
      !expr.guarded ||
      !this.wordsOf(expr.array) ||
      sizeOf(expr.array) === 4
    )
      return [];
    const isOutside = this.loads(and(true, ...conditions, not(this.inside(expr))));
    return [when(isOutside, [fail(expr.at, [this.loads(expr.index), expr.array.length!])])];
  }

  private store(stmt: Store, bits: ArrayVariable): Stmt[] {
    const { array, at } = stmt;
    const size = sizeOf(array);
    if (size === 4) return [{ ...stmt, array: bits, value: encoded(typeOf(array), stmt.value)[0] }];
    const [index, value] = [local('index'), local('value')];
    const { words, bit } = placeOf(array, read(index));
    const stores = encoded(typeOf(array), read(value)).map((part, i): Stmt => {
      const put = { ...stmt, array: bits, index: words[i], value: part };
      if (size === 8) return put;
      const mask = apply('shl', 2 ** (8 * size) - 1, bit);
      const rest = apply('bitAnd', load(bits, words[i], false, at), apply('bitNot', mask));
      return {
        ...put,
        value: apply('bitOr', rest, apply('bitAnd', apply('shl', part, bit), mask)),
      };
    });
    return [
      declare(index, stmt.index, at),
      declare(value, stmt.value, at),
      when(this.inside({ ...stmt, index: read(index) }), stores, [], at),
    ];
  }

  statement(given: Stmt): Stmt[] {
    const guards = expressionsOf(given).flatMap((root) =>
      loadsWithConditions(root).flatMap((one) => this.guard(...one)),
    );
    const stmt = mapExpressions(given, this.loads);
    const bits = (stmt.kind === 'allocate' || stmt.kind === 'store') && this.wordsOf(stmt.array);
    if (!bits) return [...guards, stmt];
    if (stmt.kind === 'store') return [...guards, ...this.store(stmt, bits)];
    return stmt.array.viewOf ? [] : [{ ...stmt, array: bits, zeroed: true }];
  }
}

export function mergeViews(body: Stmt[]): Stmt[] {
  const buffers = new Map<ArrayVariable, ArrayVariable>();
  visitStatements(body, (stmt) => {
    const whole = stmt.kind === 'allocate' && stmt.array.viewOf;
    if (!whole) return;
    const length = literal(Math.ceil(bytesIn(whole) / 4));
    buffers.set(whole, {
      kind: 'array',
      name: whole.name,
      space: 'private',
      element: 'u32',
      length,
      at: whole.at,
    });
  });
  if (buffers.size === 0) return body;
  const views = new Views(buffers);
  return rewriteStatements(body, (stmt) => views.statement(stmt));
}
