// The reverse of a `@kernel grad`. It takes the kernel's parameters and then a gradient for each float buffer, and moves the
// gradients of what the kernel wrote to those of what it read.
import { effectsOf } from '../../analysis/effects';
import { usageOf } from '../../analysis/usage';
import { ARGUMENTS } from '../../ir/boundary';
import { assign, constant, declare, read } from '../../ir/build';
import { expandLoops, expandSwitches } from '../../ir/expand';
import { duplicate, functionsIn } from '../../ir/functions';
import type { ArrayVariable, Definition, Expr, Kernel, Span, Stmt, Variable } from '../../ir/nodes';
import { isCollective, visitExpressions, visitStatements, type Slot } from '../../ir/walk';
import { countLoops } from '../count-loops';
import { inlineCalls } from '../functions';
import { toSsa } from '../ssa';
import { tidy } from '../tidy';
import { unrollShort } from '../unroll';
import { Adjoints, refusal } from './adjoints';
import { Structure } from './structure';
import { Sweeper } from './sweep';

export interface Reversed {
  kernel: Kernel;
  /** For each gradient, the position of its buffer. */
  adjoints: number[];
}

function checkSupported(kernel: Kernel, adjoints: Adjoints): void {
  let at: Span = kernel.at;
  const check = (node: Stmt | Expr): void => {
    at = node.at ?? at;
    const array = 'array' in node && node.kind !== 'length' ? node.array : undefined;
    if (array?.space === 'shared' || isCollective(node as Stmt))
      throw refusal(
        at,
        'shared memory, a barrier or a warp operation',
        'Add into a buffer with atomic.add, or split the kernel in two.',
      );
    if (array?.owner) throw refusal(at, 'an array of records', 'Give each member a typed array.');
    const rounds = node.kind === 'op' && node.op === 'halfBits' && adjoints.isActive(node.args[0]);
    if (rounds || (array?.narrow === 'f16' && array.space === 'buffer'))
      throw refusal(at, 'a Float16Array', 'Use a Float32Array.');
  };
  visitStatements(kernel.body, check);
  visitExpressions(kernel.body, check);
}

/** A loop of so few rounds is shorter written out than with its checkpoints. */
const MAX_UNROLLED = 4;

const declaration = (slot: Slot, zeroed: boolean): Stmt =>
  slot.kind === 'array'
    ? { kind: 'allocate', array: slot, zeroed }
    : declare(slot, constant(0, slot.type));

/** A function's reverse has twice as many, and targets limit them. */
const MAX_VALUES = 48;

/** The reverse calls a function again for its results, which must do nothing more and give the same. */
function withRepeatableCalls(kernel: Kernel): Kernel {
  const [effects, { written }] = [effectsOf(kernel), usageOf(kernel)];
  return inlineCalls(kernel, ({ label, params, results }) => {
    const { observable, arrays } = effects.get(label)!;
    return (
      observable ||
      [...arrays].some((array) => array.space === 'buffer' && written.has(array)) ||
      params.length + results.length > MAX_VALUES
    );
  });
}

/** Runs a body forwards and then backwards. `outer` are the variables that it sets and does not declare. */
function sweepBody(
  body: Stmt[],
  adjoints: Adjoints,
  outer: Variable[] = [],
): { declarations: Stmt[]; code: Stmt[] } {
  const structure = new Structure(body);
  const sweeper = new Sweeper(structure, adjoints);
  const { forward, backward } = sweeper.sweep(structure.body, sweeper.neededBy(structure.body));
  const own = new Set([...structure.slots, ...outer]);
  const gradients = [...adjoints.slots].flatMap(([slot, adjoint]) =>
    own.has(slot) ? adjoint : [],
  );
  const declarations = [
    ...[...own, ...gradients].map((slot) => declaration(slot, true)),
    // A checkpoint is written before it is read.
    ...sweeper.slots.map((slot) => declaration(slot, false)),
  ];
  return { declarations, code: [...forward, ...backward] };
}

function reverseFunction(given: Definition, adjoints: Adjoints): Stmt[] {
  const label = adjoints.reverses.get(given.label);
  if (!label) return [];
  const { declarations, code } = sweepBody(given.body, adjoints, given.results);
  const [ofResults, ofParams] = [adjoints.among(given.results), adjoints.among(given.params)];
  const [seeds, results] = [ofResults, ofParams].map((list) => list.map((one) => ({ ...one })));
  const body = [
    ...declarations,
    ...ofParams.map((one) => declaration(one, true)),
    ...ofResults.map((one, i) => assign(one, read(seeds[i]))),
    ...code,
    ...results.map((one, i) => assign(one, read(ofParams[i]))),
  ];
  // The function itself stays, so the two may share no variable.
  const [copy] = duplicate([{ ...given, params: [...given.params, ...seeds], results, body }]);
  return [{ ...(copy as Definition), label }];
}

export function reverseOf(given: Kernel): Reversed {
  const plain = countLoops(tidy(expandSwitches(withRepeatableCalls(given))));
  const kernel = tidy(toSsa(expandLoops(unrollShort(plain, 0, MAX_UNROLLED))));
  const adjoints = new Adjoints(kernel);
  checkSupported(kernel, adjoints);
  const functions = functionsIn(kernel.body);
  const { declarations, code } = sweepBody(
    kernel.body.filter(({ kind }) => kind !== 'function'),
    adjoints,
  );

  const buffers = kernel.params.filter(
    (param) => param.kind === 'array' && adjoints.slots.has(param),
  );
  const params = [...kernel.params, ...buffers.map((buffer) => adjoints.slots.get(buffer)!)];
  const inputs = params.map((param, argument) => {
    const { strings, optional, presumed, record } = kernel.boundary.inputs.get(param) ?? {};
    return [
      param,
      { access: `${ARGUMENTS}[${argument}]`, argument, strings, optional, presumed, record },
    ] as const;
  });
  const reverse = tidy({
    ...kernel,
    name: `${kernel.name}_reverse`,
    params,
    boundary: {
      arguments: params.map(({ name }) => name),
      required: params.length,
      inputs: new Map(inputs),
      assumptions: new Map(),
    },
    body: [
      ...functions,
      ...functions.flatMap((one) => reverseFunction(one, adjoints)),
      ...declarations,
      ...code,
    ],
  });

  const { written } = usageOf(kernel);
  visitExpressions(reverse.body, (expr) => {
    if (expr.kind === 'load' && expr.array.space === 'buffer' && written.has(expr.array))
      throw refusal(
        expr.at ?? kernel.at,
        `this read of \`${expr.array.name}\`, whose value the gradient needs though the kernel overwrites that array`,
        'Write the result to another array, or keep the value in a variable.',
      );
  });
  return {
    kernel: reverse,
    adjoints: buffers.map((buffer) => kernel.params.indexOf(buffer as ArrayVariable)),
  };
}
