// What goes into a function that stays a call. Its arguments and the variables that it closes over
// are flattened to numbers, and all the rest of them makes its signature.
//
//   const p = { x, y }; const f = (q, k) => q.x * k + n;
//   f(p, 2)                  signature: f({ x: #0, y: #1 }, 2) with n = #2
import { read, variable } from '../../ir/build';
import type { Expr, Variable } from '../../ir/nodes';
import type { Holder } from '../../ir/objects';
import { getOrInsert } from '../../maps';
import { newFrame, type Frame, type Invocation } from '../context';
import { CALLER } from '../decisions';
import { mayBeArgument } from '../inlining';
import { frameDeclaring } from '../specialise/names';
import {
  isExpr,
  VOID,
  type Cell,
  type FunctionValue,
  type Meaning,
  type RecordValue,
  type Value,
} from '../values';
import type * as js from '../../ir/dynamic';

/** A number that the caller has, and the variable that stands for it in the function. */
export interface Passed {
  given: Expr | Variable;
  own: Variable;
}

const numbers = new WeakMap<object, number>();
let count = 0;

/** Tells apart what is known by its identity. */
function numberOf(known: object): number {
  return getOrInsert(numbers, known, () => count++);
}

const mentioned = new WeakMap<js.Func, js.Name[]>();

/** The names in a function, and in the local functions that it makes or mentions. */
export function namesIn(source: js.Func): js.Name[] {
  return getOrInsert(mentioned, source, () => {
    const found = new Set<js.Name | js.Func>([source]);
    for (const one of found) {
      if ('code' in one) for (const inner of one.code().mentions) found.add(inner);
      else if (one.function && one.scope) found.add(one.function);
    }
    return [...found].filter((one): one is js.Name => !('code' in one));
  });
}

/** It is frozen only because it is a value, and its numbers are the caller's. */
const isMadeAnew = ({ key }: RecordValue): boolean => key === '';

/** Whether every function of a kernel sees a value as its caller does. */
export function isEverywhere(cell: Cell): boolean {
  switch (cell.kind) {
    case 'array':
      return cell.space === 'buffer' || cell.space === 'constant';
    case 'collection':
      return !!cell.columns.holder.outlives;
    case 'record':
      return !!cell.frozen && !cell.element && !isMadeAnew(cell);
    case 'function':
      return !cell.frame?.function;
    case 'intrinsic':
      return !cell.signature;
    case 'undeclared':
      return !cell.path?.length;
    default:
      return ['const', 'void', 'namespace', 'broken'].includes(cell.kind);
  }
}

function signatureOfStatic(cell: Cell): unknown {
  switch (cell.kind) {
    case 'const':
      return [
        cell.type,
        Object.is(cell.value, -0) ? '-0' : `${cell.value}`,
        `${cell.big}`,
        cell.text,
        cell.neutral,
      ];
    case 'record':
      return numberOf(cell.members);
    case 'collection':
      return numberOf(cell.columns);
    case 'void':
      return [cell.isNull, cell.absent && numberOf(cell.absent)];
    case 'intrinsic':
      return cell.name;
    case 'undeclared':
    case 'namespace':
      return [cell.name, cell.access];
    default:
      return numberOf(cell);
  }
}

/** The inputs of one call. Two calls with one signature list them in the same order. */
export class Inputs {
  readonly numbers: Passed[] = [];
  /** Each way in which an object is reached, and what holds it in the function. */
  readonly objects: { given: RecordValue; own: Holder }[] = [];
  /** The call as the function sees it. */
  readonly call: Invocation;
  /** False if something exists only in the caller, such as a private array. */
  canCross = true;
  /** Whether the signature has a constant that could be an argument instead. */
  hasConstants = false;
  private readonly parts: unknown[] = [];
  /** What has been met, so that what the caller shares is shared in the function too. */
  private readonly met = new Map<object, { position: number; own: unknown }>();

  constructor(
    { callee, args, at }: Invocation,
    private readonly keepsConstants: boolean,
  ) {
    const { params } = callee.function.code();
    this.call = {
      callee: this.closure(callee),
      args: args.map((arg, i) => this.cell(arg, params[i]?.names[0]?.name ?? 'argument') as Value),
      at,
    };
  }

  get signature(): string {
    return JSON.stringify(this.parts);
  }

  /** `make` must not meet the same thing again. */
  private once<Own>(given: object, make: () => Own): Own {
    if (!this.met.has(given)) {
      const own = make();
      this.met.set(given, { position: this.met.size, own });
    }
    const { position, own } = this.met.get(given)!;
    this.parts.push(position);
    return own as Own;
  }

  private number(given: Expr | Variable, name: string): Variable {
    const own = { ...variable(name, 'any'), at: given.at };
    if (given.kind === 'variable') this.parts.push((own.annotation = given.annotation));
    this.numbers.push({ given, own });
    return own;
  }

  private cell(cell: Cell, name: string): Cell {
    const isArgument = cell.kind === 'const' && mayBeArgument(cell);
    this.hasConstants ||= isArgument;
    if (isExpr(cell) && (cell.kind !== 'const' || (isArgument && !this.keepsConstants))) {
      this.parts.push('number');
      return read(this.number(cell, name), cell.at);
    }
    this.parts.push(cell.kind);
    if (cell.kind === 'function') return this.closure(cell);
    if (cell.kind === 'variable') return this.once(cell, () => this.number(cell, name));
    if (cell.kind === 'record' && !isEverywhere(cell)) return this.record(cell, name);
    if (cell.kind === 'element') {
      this.parts.push(numberOf(cell.array));
      this.canCross &&= isEverywhere(cell.array);
      return { ...cell, index: this.index(cell.index) };
    }
    this.canCross &&= isEverywhere(cell);
    this.parts.push(signatureOfStatic(cell));
    return cell;
  }

  private index(given: Expr): Expr {
    return this.once(given, () => this.cell(given, 'index') as Expr);
  }

  private record(given: RecordValue, name: string): RecordValue {
    const { tuple, partial, union, frozen, literal, unset, element, brands } = given;
    this.canCross &&= !brands?.some(({ isLocal }) => isLocal);
    this.parts.push(brands?.map(({ tag }) => tag));
    // It outlives the call, so a change that it would miss in the function is refused there.
    const holder = element ? given.holder : { name: given.holder.name, outlives: true };
    const isNew = !this.met.has(given.members);
    const own = this.once(given.members, (): RecordValue => {
      return {
        kind: 'record',
        key: CALLER,
        members: new Map(),
        tuple,
        partial,
        union,
        frozen,
        literal,
        unset,
        holder,
        brands,
      };
    });
    this.objects.push({ given, own: own.holder });
    if (!isNew) return own;
    this.parts.push([tuple, literal, unset, [...given.members.keys()], [...(partial ?? [])]]);
    if (element) {
      const kept = this.index(element.position.kept);
      this.parts.push(numberOf(element.columns));
      own.element = { ...element, position: { given: kept, kept, tick: 0, loopDepth: 0 } };
    }
    for (const [member, cell] of given.members)
      own.members.set(member, this.cell(cell, `${name}_${member}`));
    return own;
  }

  private frame(given?: Frame): Frame | undefined {
    // Outside any function, a frame holds only constants.
    if (!given?.function) return (this.parts.push(given && numberOf(given)), given);
    const { function: source, parent } = given;
    return this.once(given, () => newFrame({ function: source, parent: this.frame(parent) }));
  }

  private closure(given: FunctionValue): FunctionValue {
    const { name, via, sources, function: source } = given;
    this.parts.push([numberOf(source), name, via, sources && numberOf(sources)]);
    const frame = this.frame(given.frame);
    for (const outer of given.frame?.function ? namesIn(source) : []) {
      const declaring = frameDeclaring(given.frame, outer);
      const meaning = declaring?.function && declaring.meanings.get(outer);
      if (!meaning) continue;
      const { meanings } = this.frame(declaring)!;
      if (meanings.has(outer)) continue;
      this.parts.push(numberOf(outer));
      // A closure may mention itself.
      meanings.set(outer, VOID);
      meanings.set(outer, this.cell(meaning, outer.name) as Meaning);
    }
    return { ...given, frame };
  }
}
