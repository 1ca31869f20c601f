// The private and shared arrays of one body. Each attempt at specialising makes them anew, so what
// refers to one across attempts does that by its key.
import { literal } from '../ir/formulas';
import type { Allocate, Expr, Stmt } from '../ir/nodes';
import { getOrInsert } from '../maps';
import type { Lowering } from './context';
import { declarePool } from './objects/rooms';
import type { Backing, Brand, Growable, Plan, Pool } from './values';

type Made = Backing | Growable | Pool;

interface Entry {
  array: Made;
  /** Absent for a pool, which pools.ts declares. */
  declaration?: Stmt;
  loopDepth: number;
  /** Absent if it cannot be in a pool. */
  plan?: Plan;
}

const storeOf = (array: Made): Backing => ('store' in array ? array.store : array);

export class MadeArrays {
  private readonly byKey = new Map<string, Entry>();
  private readonly keys = new Map<Made, string>();
  /** The keys of those that start with holes. */
  readonly sparse = new Set<string>();
  private readonly brands = new Map<string, Brand>();

  constructor(private readonly cx: Lowering) {}

  get pools(): Pool[] {
    return [...this.byKey.values()].flatMap(({ array }) => (array.kind === 'pool' ? array : []));
  }

  private note(key: string, entry: Entry): void {
    this.byKey.set(key, entry);
    this.keys.set(entry.array, key).set(storeOf(entry.array), key);
  }

  /** Emits what `declare` does. For an array that a variable refers to, that goes as far out as the loop around it. */
  add<Own extends Backing | Growable>(key: string, declare: () => Own, plan?: Plan): Own {
    const { cx } = this;
    const [declarations, array] = cx.aside(declare);
    const isHoisted = cx.decisions.is('hoisted', key);
    (isHoisted ? cx.open[cx.loops.at(-1) ?? 0] : cx.statements).push(...declarations);
    this.note(key, { array, declaration: declarations[0], loopDepth: cx.loopDepth, plan });
    return array;
  }

  /** Undefined unless its arrays outlast their round. Code can use it before it comes to what makes them. */
  pool(key: string): Pool | undefined {
    const plan = this.cx.decisions.pool(key);
    if (!plan) return undefined;
    const before = this.byKey.get(key)!;
    if (before.array.kind === 'pool' && before.plan === plan) return before.array;
    const array = declarePool(this.cx, key, plan);
    this.note(key, { array, loopDepth: 0, plan });
    this.cx.undo.push(() => this.byKey.set(key, { ...before, plan: undefined }));
    return array;
  }

  /** Makes the arrays of a key last for as long as a holder at this depth. False if they cannot. */
  keep(key: string, loopDepth: number): boolean {
    const { decisions } = this.cx;
    const { loopDepth: own, plan } = this.byKey.get(key)!;
    if (decisions.pool(key)) return true;
    decisions.set('hoisted', key);
    if (own > loopDepth && plan) decisions.usePool(key, plan);
    return own <= loopDepth || !!plan;
  }

  /** The most elements that an array of this key has. */
  capacityOf(key: string): Expr | undefined {
    const { plan } = this.byKey.get(key)!;
    return plan && literal(plan.capacity);
  }

  /** Undefined for the store of a pool. */
  allocationOf(store: Backing): Allocate | undefined {
    return this.byKey.get(this.keys.get(store)!)!.declaration as Allocate | undefined;
  }

  keyOf(array: Made): string | undefined {
    return this.keys.get(array);
  }

  /** Undefined if the array was not made here. */
  brand(kind: 'array' | 'window', array: Made): Brand | undefined {
    const key = this.keys.get(array);
    if (key === undefined) return undefined;
    const find = (): Made | undefined => {
      this.pool(key);
      const { array: latest, declaration, plan } = this.byKey.get(key)!;
      if (declaration && !this.cx.open.some((list) => list.includes(declaration))) return undefined;
      // A holder keeps room for the brand that an earlier attempt gave the array.
      const isPart = plan?.length === 'varying';
      if (kind === 'window') return isPart || !plan || plan.type ? storeOf(latest) : undefined;
      return isPart ? undefined : latest;
    };
    const tag = `${kind} ${key}`;
    return getOrInsert(this.brands, tag, (): Brand => ({ kind, tag, isLocal: true, find, key }));
  }
}
