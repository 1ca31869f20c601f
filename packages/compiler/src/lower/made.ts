// The private and shared arrays of one body. Each attempt at specialising makes them anew, so what
// refers to one across attempts does that by its key.
import type { Stmt } from '../ir/nodes';
import { getOrInsert } from '../maps';
import type { Lowering } from './context';
import type { Brand, Growable, Backing } from './values';

interface Entry {
  array: Backing | Growable;
  declaration: Stmt;
  loopDepth: number;
}

export class MadeArrays {
  private readonly byKey = new Map<string, Entry>();
  private readonly keys = new Map<Backing | Growable, string>();
  private readonly brands = new Map<string, Brand>();

  constructor(private readonly cx: Lowering) {}

  /** Emits what `declare` does. For an array that a variable refers to, that goes as far out as the loop around it. */
  add<Made extends Backing | Growable>(key: string, declare: () => Made): Made {
    const { cx } = this;
    const [declarations, array] = cx.aside(declare);
    const isHoisted = cx.decisions.is('hoisted', key);
    (isHoisted ? cx.open[cx.loops.at(-1) ?? 0] : cx.statements).push(...declarations);
    this.byKey.set(key, { array, declaration: declarations[0], loopDepth: cx.loopDepth });
    this.keys.set(array, key);
    return array;
  }

  keyOf(array: Backing | Growable): string | undefined {
    return this.keys.get(array);
  }

  /** Undefined if the array was not made here. */
  brand(kind: 'array' | 'window', array: Backing | Growable): Brand | undefined {
    const key = this.keys.get(array);
    if (key === undefined) return undefined;
    const find = (): Backing | Growable | undefined => {
      const { array: latest, declaration } = this.byKey.get(key)!;
      const isInScope = !declaration || this.cx.open.some((list) => list.includes(declaration));
      return isInScope ? latest : undefined;
    };
    const origin = { key, loopDepth: this.byKey.get(key)!.loopDepth };
    const tag = `${kind} ${key}`;
    const brand = getOrInsert(this.brands, tag, (): Brand => ({ kind, tag, isLocal: true, find }));
    return Object.assign(brand, { origin });
  }
}
