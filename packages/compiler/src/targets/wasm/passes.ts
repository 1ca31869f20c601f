// The passes between a kernel's loops over threads and WebAssembly.
import { FUEL } from '../../analysis/pauses';
import {
  assign,
  constant,
  convert,
  declare,
  int,
  op,
  read,
  select,
  variable,
} from '../../ir/build';
import { expandLoops, expandSwitches } from '../../ir/expand';
import type {
  ArrayVariable,
  Const,
  Expr,
  KernelOptions,
  Op,
  Routine,
  Stmt,
  Type,
  Variable,
} from '../../ir/nodes';
import { FLOAT_FUNCTIONS } from '../../ir/ops';
import { pass, type Pass } from '../../ir/pass';
import { ramp } from '../../ir/vectors';
import { arraysDeclaredIn, rewriteExpressions } from '../../ir/walk';
import { CPU } from '../../library/cpu';
import { libraryRoutine } from '../../library/load';
import { getOrInsert } from '../../maps';
import type { Sequential } from '../../schedule/sequential';
import { perThread } from '../../schedule/spill';
import { vectorise, vectoriseRoutine } from '../../schedule/vectorise/index';
import type { VectorUnit } from '../../schedule/vectorise/values';
import { isCpuAtomic, legaliseAtomics, plainAtomics } from '../legalise/atomics';
import { resumableBody } from '../legalise/resumable';
import { rotateLoops } from '../legalise/rotate';
import { findRule, routineFor } from '../rules';
import { isLong, registerOf } from './code';
import { pitchOf, REACH } from './memory';
import { SCALAR_RULES } from './rules';

const asDouble = (type: Type): Type => (type === 'wide' ? 'f64' : type);

/** A wide integer is a double. Only the types of the operands are changed, since no more is asked of them. */
export const asDoubles = (expr: Op): Op =>
  !isLong(expr.type) && !expr.args.some(({ type }) => type === 'wide')
    ? expr
    : {
        ...expr,
        plain: expr.plain && !isLong(expr.type),
        type: asDouble(expr.type),
        args: expr.args.map((arg) => (arg.type === 'wide' ? { ...arg, type: 'f64' } : arg)),
      };

const callOf = (routine: Routine, { type, args }: Op): Expr => ({
  kind: 'call',
  type,
  routine,
  args: args.map((arg, i) => convert(arg, (routine.params[i] as Variable).type)),
});

const linked = new WeakMap<Routine, Routine>();

/** Those that `library/cpu.ts` has are closer to JavaScript, or quicker, than a GPU's. */
function standIn(expr: Op): Routine {
  const name = `cpu_${expr.op}_${expr.args[0].type}`;
  const routine = CPU.includes(`function ${name}(`)
    ? libraryRoutine(name)!
    : routineFor(asDoubles(expr));
  return getOrInsert(linked, routine, () =>
    rotateLoops(linkForWasm(expandLoops(expandSwitches(routine)))),
  );
}

const cuts = new Map<Routine, Routine>();

/** Nearly every float that becomes an integer is in range, and needs no call to wrap it. */
function quickCut(expr: Op): Routine {
  const wrapping = standIn(expr);
  return getOrInsert(cuts, wrapping, () => {
    const [x, result] = [variable('x', asDouble(expr.args[0].type)), variable('result', 'i32')];
    const fits = op('lt', [op('abs', [read(x)]), constant(2 ** 31, x.type)]);
    const slow = callOf(wrapping, { ...expr, type: 'i32', args: [read(x)] });
    const body = [assign(result, select(fits, op('truncate', [read(x)], 'i32'), slow))];
    return {
      name: 'cut',
      params: [x],
      results: [result],
      exit: { name: 'cut' },
      body,
    };
  });
}

const ROUNDED_ONCE: string[] = [
  ...FLOAT_FUNCTIONS.filter((name) => name !== 'sqrt'),
  'pow',
  'atan2',
  'hypot',
];

/** Turns an operation that has no instruction into a call. With `strict`, functions of singles are worked out in doubles. */
export function linkOperation(expr: Expr, strict = false): Expr {
  if (expr.kind !== 'op' || expr.op === 'check' || expr.op === 'any') return expr;
  if (strict && expr.type === 'f32' && ROUNDED_ONCE.includes(expr.op))
    return convert(
      linkOperation({ ...expr, type: 'f64', args: expr.args.map((arg) => convert(arg, 'f64')) }),
      'f32',
    );
  if (findRule(SCALAR_RULES, asDoubles(expr))) return expr;
  const isCut =
    expr.op === 'convert' &&
    registerOf(expr.args[0].type)[0] === 'f' &&
    registerOf(expr.type) === 'i32';
  return callOf(isCut ? quickCut(expr) : standIn(expr), expr);
}

const linkForWasm = <Linked extends Routine>(routine: Linked, strict = false): Linked => ({
  ...routine,
  body: rewriteExpressions(routine.body, (expr) => linkOperation(expr, strict)),
});

const units = new Map<number, VectorUnit>();
/** For the vector form of a library routine, the scalar one. */
export const scalarForms = new WeakMap<Routine, Routine>();

function unitOf(width: number): VectorUnit {
  if (!units.has(width)) {
    const known = new WeakMap<Routine, Routine>();
    units.set(width, {
      width,
      readsFreely: (array, stride) => stride >= 0 && stride * pitchOf(array) * width <= REACH,
      vectorised(routine) {
        if (!known.has(routine)) known.set(routine, vectoriseRoutine(routine, unitOf(width)));
        scalarForms.set(known.get(routine)!, routine);
        return known.get(routine)!;
      },
    });
  }
  return units.get(width)!;
}

/** An entry point's parameters for pausing. It returns the site at which it paused, or 0. */
export const MAY_PAUSE = variable('may_pause', 'bool');
export const RESUME_AT = variable('resume_at', 'i32');

/** Variables are saved in private arrays, which outlast a call. */
function resumableEntry(routine: Sequential, width: number): Sequential {
  const [site, fuel, result] = [
    variable('site', 'i32'),
    variable('fuel', 'i64'),
    variable('paused', 'i32'),
  ];
  const saved = new Map<Type, ArrayVariable>();
  const body = resumableBody(routine, {
    site,
    fuel,
    report: (at) => assign(result, int(at)),
    burn: (tank, cost) => [
      assign(tank, op('sub', [read(tank), constant(cost, 'i64')])),
      op('lt', [read(tank), constant(0, 'i64')]),
    ],
    place({ type, lanes }, position) {
      const array = saved.get(type) ?? perThread('saved', type, int(0));
      array.length = int(Math.max((array.length as Const).value, (position + 1) * width));
      saved.set(type, array);
      return [array, lanes ? ramp(int(position * width), 1) : int(position * width)];
    },
    start: () => [
      ...[...saved.values()].map((array): Stmt => ({ kind: 'allocate', array, zeroed: false })),
      declare(fuel, select(read(MAY_PAUSE), constant(FUEL, 'i64'), constant(2 ** 62, 'i64'))),
      declare(site, read(RESUME_AT)),
    ],
  });
  if (!body) return routine;
  return {
    ...routine,
    params: [...routine.params, MAY_PAUSE, RESUME_AT, ...arraysDeclaredIn(body)],
    results: [result],
    body,
  };
}

export const wasmPasses = (width: number, { strict }: KernelOptions): Pass<Sequential>[] => [
  pass('link', (routine) => linkForWasm(routine, strict)),
  pass('rotate-loops', rotateLoops),
  pass('vectorise', (routine) => vectorise(routine, unitOf(width))),
  // Only in a buffer can another core be at work.
  pass('atomics', (routine) =>
    legaliseAtomics(
      plainAtomics(routine, ({ space }) => space === 'buffer'),
      isCpuAtomic,
    ),
  ),
  pass('make-resumable', (routine) => resumableEntry(routine, width)),
];
