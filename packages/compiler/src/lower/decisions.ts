// How to hold a value can depend on code that comes later: a variable may be given an object with
// more members, or an array literal a varying index. The specialiser starts with the cheapest way, and
// records here what it should have done. The smallest function instance that holds both the question
// and the correction is then specialised again, until nothing changes: see `Lowering.settle`.
import { getOrInsert } from '../maps';
import { USUAL_CAPACITY } from './lists/bounds';
import { joinShapes, type Shape } from './shapes';
import type { Plan } from './values';

/** One try at specialising a function instance. */
export interface Attempt {
  /** How many questions came before it. */
  start: number;
  /** It has relied on an answer that has changed since. */
  stale: boolean;
}

/** The key of an object that a function is given, whose form was decided where it was made. */
export const CALLER = 'caller';

/** Each can only give way to a later one. */
const FORMS = ['array', 'tuple', 'referenced', 'growable'] as const;
export type Form = (typeof FORMS)[number];

/** A pool grows only once for a mere bound, or an array that is made of its last would never stop growing. */
function joinPlans(old: Plan, plan: Plan): Plan {
  const isOfKind =
    old.type === plan.type && (old.length === 'growing') === (plan.length === 'growing');
  if (!isOfKind) return plan;
  if (old.length === 'fixed' && (plan.length !== 'fixed' || plan.capacity !== old.capacity)) {
    const usual = plan.capacity > old.capacity ? USUAL_CAPACITY : 0;
    return { ...old, length: 'varying', capacity: Math.max(old.capacity, plan.capacity, usual) };
  }
  if (plan.capacity <= old.capacity || (old.hasGrown && plan.length !== 'fixed')) return old;
  return { ...old, capacity: Math.max(plan.capacity, USUAL_CAPACITY), hasGrown: true };
}

/** Everything is found by a key: see `Lowering.keyOf`. Answers only ever grow. */
export class Decisions {
  /** It has been asked to change the form of what the caller made. */
  concernsCaller = false;
  private readonly shapes = new Map<string, Shape>();
  private readonly forms = new Map<string, Form>();
  private readonly pools = new Map<string, Plan>();
  private readonly flags = {
    /** The references that are used after their object was replaced, and so must be copies. */
    snapshot: new Set<string>(),
    /** The calls whose function calls itself. */
    recursive: new Set<string>(),
    /** In a run of loops, the variables that start as undefined or null, and are then given a value of the host. */
    host: new Set<string>(),
    /** The private arrays that a variable refers to, and which may so outlive their block. */
    hoisted: new Set<string>(),
    /** The plain private arrays that are given numbers, and the recursive calls that give one. */
    numbers: new Set<string>(),
    /** The reads of a member that its object may lack, of which `undefined` is expected, and the private arrays that get a number that may be missing. */
    optional: new Set<string>(),
    /** The copies whose keys the build cannot list. */
    unordered: new Set<string>(),
    /** The operands of `typeof` that are no numbers. */
    boolean: new Set<string>(),
    string: new Set<string>(),
    bigint: new Set<string>(),
  };
  private readonly questions: string[] = [];
  /** Where each key first comes among the questions. */
  private readonly asked = new Map<string, number>();
  private readonly attempts: Attempt[] = [];
  /** The questions before this one are closed to the code under way. */
  private fence = 0;
  private readonly short = new Map<string, string>();

  /** Keeps keys from growing with the depth of calls. */
  shorten(key: string): string {
    return getOrInsert(this.short, key, () => String(this.short.size));
  }

  begin(): Attempt {
    this.attempts.push({ start: this.questions.length, stale: false });
    return this.attempts.at(-1)!;
  }

  end(): void {
    const { start, stale } = this.attempts.pop()!;
    if (stale) for (const key of this.questions.splice(start)) this.asked.delete(key);
  }

  /** Whether the code under way will be specialised again. */
  get isStale(): boolean {
    return this.attempts.some(({ stale }) => stale);
  }

  /** Runs code that will be dropped. It decides nothing about what came before it. */
  fenced(action: () => void): void {
    const { fence } = this;
    this.fence = this.questions.length;
    try {
      action();
    } finally {
      this.fence = fence;
    }
  }

  private isClosed(key: string): boolean {
    return (this.asked.get(key) ?? Infinity) < this.fence;
  }

  private ask(key: string): string {
    if (!this.asked.has(key)) this.asked.set(key, this.questions.push(key) - 1);
    return key;
  }

  private revise(key: string): void {
    this.concernsCaller ||= key.startsWith(CALLER);
    const position = this.asked.get(key) ?? -1;
    const attempt = this.attempts.findLast(({ start }) => start <= position);
    if (attempt) attempt.stale = true;
  }

  /** For a variable or a member that is assigned objects: the shape that holds them all. */
  shape(key: string): Shape | undefined {
    return this.shapes.get(this.ask(key));
  }

  /** Whether some room keeps growing by a member of one name, as that for a linked list would. */
  get areNestedInThemselves(): boolean {
    return [...this.shapes.keys()].some((key) => /(\.[^.]+)\1{3}/.test(key));
  }

  grow(key: string, shape: Shape): void {
    if (this.isClosed(key)) return;
    const before = this.shapes.get(key);
    this.shapes.set(key, before ? joinShapes(before, shape) : shape);
    if (this.shapes.get(key) !== before) this.revise(key);
  }

  /** An array literal is a tuple until it gets a varying index, and again if it is then copied: see objects/literals.ts. One that changes its length is growable. */
  form(key: string): Form | undefined {
    return this.forms.get(this.ask(key));
  }

  holdLiteral(key: string, form: Form): void {
    const before = this.forms.get(key);
    if (this.startAs(key, form) && (before || form !== 'tuple')) this.revise(key);
  }

  /** For a literal that is yet to be made. Gives whether that is news. */
  startAs(key: string, form: Form): boolean {
    const before = this.forms.get(key);
    if (this.isClosed(key)) return false;
    if (before && FORMS.indexOf(before) >= FORMS.indexOf(form)) return false;
    this.forms.set(key, form);
    return true;
  }

  /** For private arrays that outlast the round of their loop: the room that each gets. */
  pool(key: string): Plan | undefined {
    return this.pools.get(this.ask(key));
  }

  usePool(key: string, plan: Plan): void {
    if (this.isClosed(key)) return;
    const before = this.pools.get(key);
    this.pools.set(key, before ? joinPlans(before, plan) : plan);
    if (this.pools.get(key) !== before) this.revise(key);
  }

  is(flag: keyof Decisions['flags'], key: string): boolean {
    return this.flags[flag].has(this.ask(key));
  }

  /** Gives whether that is news. */
  set(flag: keyof Decisions['flags'], key: string): boolean {
    if (this.flags[flag].has(key) || this.isClosed(key)) return false;
    this.flags[flag].add(key);
    this.revise(key);
    return true;
  }
}
