// Gives each thread a stream of Philox for its draws. The key is the launch's seed, and the counter is the thread's place
// and how far it has come. One call gives four words, which the thread keeps. A function that draws takes that state,
// and gives it back.
//
//   let r = @Math.random()      =>      if eq(bitAnd(drawn, 3), 0) { w0, w1, w2, w3 = call philox(ushr(drawn, 2)) }
//                                       let bits = w0;  w0 = w1;  w1 = w2;  w2 = w3;  drawn = add(drawn, 1)
//                                       let r = f32(mul(max(ushr(bits, 8), 1), 2^-24))
import { assign, BLANK, builtin, declare, read, when } from '../../ir/build';
import { add, apply, cast, eq, max, mul, select } from '../../ir/builder';
import { literal, local } from '../../ir/formulas';
import {
  prefersSingles,
  type Definition,
  type Expr,
  type Kernel,
  type Label,
  type Stmt,
  type Variable,
} from '../../ir/nodes';
import { hasDraw, isDraw } from '../../ir/random';
import { rewriteStatements, someStatement } from '../../ir/walk';
import { isInDoubles } from '../numbers/index';
import { drawsInDoubles } from './digits';
import { philoxOf, word } from './philox';

const wordNamed = (name: string): Variable => ({ ...local(name), annotation: 'u32' });
const fourWords = (): Variable[] => Array.from({ length: 4 }, () => wordNamed('random'));

/** The count of words taken, and the next words. A plan may name them. */
const newState = (): Variable[] => [wordNamed('random'), ...fourWords().slice(1)];

const copy = (targets: Variable[], sources: Variable[]): Stmt[] =>
  targets.map((target, i) => assign(target, word(read(sources[i]))));

function generator(key: Variable[], { at }: Kernel): Definition {
  const [position, results] = [wordNamed('position'), fourWords()];
  const body: Stmt[] = [];
  const [x, y, z] = ([0, 1, 2] as const).map((axis) => builtin('globalIdx', axis));
  const words = philoxOf([read(position), y, x, z, ...key.map((one) => read(one))], (value) => {
    const kept = local('mixed');
    body.push(declare(kept, value, at));
    return read(kept);
  });
  body.push(...results.map((result, i) => assign(result, words[i], at)));
  return { kind: 'function', label: { name: 'philox' }, params: [position], results, body, at };
}

const topBits = (bits: Variable, count: number): Expr => apply('ushr', read(bits), 32 - count);

/** It is never 0, so that its logarithm is finite. */
const single = (bits: Variable): Expr => cast(mul(max(topBits(bits, 24), 1), 2 ** -24), 'f32');

/** It stays below 1 - 2^-25, so that no single rounds it to 1. */
function double(high: Variable, low: Variable): Expr {
  const first = topBits(high, 24);
  const rest = select(eq(first, 2 ** 24 - 1), topBits(low, 28), topBits(low, 29));
  return add(mul(first, 2 ** -24), mul(apply('bitOr', rest, 1), 2 ** -53));
}

class Streams {
  /** The functions that draw, or call one that does. */
  private readonly drawing = new Set<Label>();

  constructor(
    private readonly philox: Label,
    private readonly isDouble: (draw: Expr) => boolean,
  ) {}

  private call(
    callee: Label,
    args: Expr[],
    targets: Variable[],
    like: Stmt,
    own: Variable[] = [],
  ): Stmt[] {
    const results = targets.map(({ name }) => local(name));
    return [
      ...results.map((result) => declare(result, BLANK)),
      { kind: 'invoke', callee, args, results: [...own, ...results], at: like.at },
      ...copy(targets, results),
    ];
  }

  private take(bits: Variable, [drawn, ...next]: Variable[], like: Stmt): Stmt[] {
    const targets = [bits, ...next];
    return [
      declare(bits, literal(0)),
      when(
        eq(apply('bitAnd', read(drawn), 3), 0),
        this.call(this.philox, [apply('ushr', read(drawn), 2)], targets, like),
        copy(targets.slice(0, -1), next),
        like.at,
      ),
      assign(drawn, word(add(read(drawn), 1))),
    ];
  }

  body(body: Stmt[], state: Variable[]): Stmt[] {
    return rewriteStatements(body, (stmt) => {
      if (stmt.kind === 'invoke' && this.drawing.has(stmt.callee)) {
        const args = [...stmt.args, ...state.map((one) => read(one))];
        return this.call(stmt.callee, args, state, stmt, stmt.results);
      }
      if ((stmt.kind !== 'declare' && stmt.kind !== 'assign') || !isDraw(stmt.value)) return stmt;
      const [high, low] = ['bits', 'bits'].map(wordNamed);
      const taken = this.isDouble(stmt.value!) ? [high, low] : [high];
      const value = taken.length > 1 ? double(high, low) : single(high);
      return [
        ...taken.flatMap((bits) => this.take(bits, state, stmt)),
        { ...stmt, value: { ...value, at: stmt.value!.at } },
      ];
    });
  }

  /** Callees must come first. */
  definition(given: Definition): Definition {
    const callsOne = (stmt: Stmt): boolean =>
      stmt.kind === 'invoke' && this.drawing.has(stmt.callee);
    if (!hasDraw(given.body) && !someStatement(given.body, callsOne)) return given;
    this.drawing.add(given.label);
    const [params, state, results] = [newState(), newState(), newState()];
    const body = rewriteStatements(this.body(given.body, state), (stmt) =>
      stmt.kind === 'jump' && stmt.label === given.label ? [...copy(results, state), stmt] : stmt,
    );
    return {
      ...given,
      params: [...given.params, ...params],
      results: [...given.results, ...results],
      body: [
        ...state.map((one, i) => declare(one, word(read(params[i])))),
        ...body,
        ...copy(results, state),
      ],
    };
  }
}

export function expandDraws(kernel: Kernel): Kernel {
  if (!hasDraw(kernel.body)) return kernel;
  const key = ['seedLow', 'seedHigh'].map((name) => ({ ...wordNamed(name), isSeed: true }));
  const philox = generator(key, kernel);
  const inDoubles = isInDoubles(kernel);
  const wide =
    inDoubles || prefersSingles(kernel.options) ? undefined : drawsInDoubles(kernel.body);
  const streams = new Streams(philox.label, (draw) => inDoubles || !!wide?.has(draw));

  const functions = kernel.body.flatMap((stmt) =>
    stmt.kind === 'function' ? streams.definition(stmt) : [],
  );
  const state = newState();
  const own = kernel.body.filter(({ kind }) => kind !== 'function');
  // The runtime puts the seed in their place as it dispatches.
  const inputs = new Map(kernel.boundary.inputs);
  for (const param of key) inputs.set(param, { access: '0' });
  return {
    ...kernel,
    params: [...kernel.params, ...key],
    boundary: { ...kernel.boundary, inputs },
    body: [
      philox,
      ...functions,
      ...state.map((one) => declare(one, literal(0))),
      ...streams.body(own, state),
    ],
  };
}
