// The atomic updates that may be gathered elsewhere first, and reach their array later as one.
import { Algebra } from '../../analysis/algebra';
import { usageOf } from '../../analysis/usage';
import { constant, isConst, op } from '../../ir/build';
import { functionsIn } from '../../ir/functions';
import {
  I32_MAX,
  I32_MIN,
  isBig,
  isFloat,
  keepsAtomicSums,
  U32_MAX,
  type ArrayVariable,
  type Atomic,
  type AtomicOp,
  type Const,
  type Expr,
  type Kernel,
  type Type,
} from '../../ir/nodes';
import type { OpName } from '../../ir/ops';
import { mentionedIn } from '../../ir/walk';
import { accessesIn } from './accesses';
import type { Space } from './space';

/** An operation whose operands may be grouped and ordered in any way. */
export type Combiner = Extract<
  OpName,
  'add' | 'min' | 'max' | 'bitAnd' | 'bitOr' | 'bitXor' | 'and' | 'or'
>;

const COMBINERS: Partial<Record<AtomicOp, Combiner>> = {
  add: 'add',
  sub: 'add',
  min: 'min',
  max: 'max',
  and: 'bitAnd',
  or: 'bitOr',
  xor: 'bitXor',
};

/** What leaves every value as it is, a negative zero too. */
export function identityOf(combiner: Combiner, type: Type): Expr {
  const [least, most] = isFloat(type)
    ? [-Infinity, Infinity]
    : type === 'u32'
      ? [0, U32_MAX]
      : [I32_MIN, I32_MAX];
  const values = { add: -0, min: most, max: least, bitAnd: -1, and: 1 };
  return constant(values[combiner as 'add'] ?? 0, type);
}

/** The same, where a driver might take a negative zero for any zero. */
export const hiddenIdentityOf = (combiner: Combiner, type: Type): Expr =>
  combiner === 'add' && type === 'f32'
    ? op('opaque', [identityOf(combiner, type)])
    : identityOf(combiner, type);

/** All that a kernel does to one array: updates of one kind, whose results nothing uses. */
export interface Updates {
  array: ArrayVariable;
  combiner: Combiner;
  atomics: Atomic[];
  /** The index of them all, if the launch alone decides it. */
  cell?: Expr;
}

/** What an update contributes, so that a difference is a sum too. */
export const termOf = ({ op: name, args }: Atomic): Expr =>
  name === 'sub' ? op('neg', args) : args[0];

/** An update like `model` that contributes a gathered value. */
export const withTerm = (model: Atomic, index: Expr, term: Expr): Atomic => ({
  ...model,
  op: model.op === 'sub' ? 'add' : model.op,
  index,
  args: [term],
});

/** Updates of elements that no two threads share are left out, since gathering gains nothing there. */
export function updatesIn(kernel: Kernel, { body, dimensions }: Space): Updates[] {
  const algebra = new Algebra(body, kernel.params);
  const accesses = accessesIn(body).map(({ node }) => node);
  const inFunctions = mentionedIn(functionsIn(kernel.body));
  const arrays = new Set(accesses.flatMap((node) => (node.kind === 'atomic' ? node.array : [])));
  return [...arrays].flatMap((array): Updates[] => {
    const atomics = accesses.filter((node) => node.array === array) as Atomic[];
    const combiner = COMBINERS[atomics[0].op];
    const isAlike = (node: Atomic): boolean =>
      node.kind === 'atomic' && !node.result && COMBINERS[node.op] === combiner;
    const isOwn = ({ index }: Atomic): boolean =>
      dimensions.every((one) => (algebra.stride(index, one.index)?.terms.size ?? 0) > 0);
    const keepsOrder =
      keepsAtomicSums(kernel.options) && isFloat(array.element) && combiner === 'add';
    if (!combiner || !atomics.every(isAlike) || atomics.every(isOwn) || keepsOrder) return [];
    if (array.narrow || isBig(array.element) || inFunctions.has(array)) return [];
    const [{ index }] = atomics;
    const isCell =
      algebra.isUniform(index) && atomics.every((one) => algebra.isSame(one.index, index));
    return [{ array, combiner, atomics, cell: isCell ? algebra.expand(index) : undefined }];
  });
}

export const isAmong = ({ array, index }: Atomic, updates: Updates): boolean =>
  array === updates.array &&
  (updates.cell?.kind !== 'const' || index.kind !== 'const' || index.value === updates.cell.value);

/** If all the indexes of an array are constants, as in `stats[0]` and `stats[1]`, each has updates of its own. */
export function updatesByCell(kernel: Kernel, space: Space): Updates[] {
  const nodes = accessesIn(kernel.body).map(({ node }) => node);
  const inFunctions = mentionedIn(functionsIn(kernel.body));
  const split = [...usageOf(kernel).atomic].filter(
    (array) =>
      !inFunctions.has(array) &&
      nodes.every(
        (node) => node.array !== array || (node.kind === 'atomic' && node.index.kind === 'const'),
      ),
  );
  const cells = split.flatMap((array) => {
    const own = nodes.filter((node) => node.array === array) as Atomic[];
    const indexes = [...new Set(own.map(({ index }) => (index as Const).value))];
    const found = indexes.flatMap((index) =>
      updatesIn(kernel, { ...space, body: own.filter((one) => isConst(one.index, index)) }),
    );
    return found.length === indexes.length ? found : [];
  });
  return [...cells, ...updatesIn(kernel, space).filter(({ array }) => !split.includes(array))];
}
