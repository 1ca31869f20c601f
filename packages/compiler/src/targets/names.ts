import type { ArrayVariable } from '../ir/nodes';
import { getOrInsert } from '../maps';
import { isReservedAnywhere } from './reserved';

function inAscii(hint: string): string {
  const ascii = hint
    .normalize('NFD')
    .replace(/\(\)$/, '_result')
    .replace(/\./g, '_')
    .replace(/\W/g, '')
    .replace(/_+/g, '_');
  return /^[a-zA-Z]/.test(ascii) ? ascii : `v${ascii}`;
}

/** Hands out identifiers that are legal on every target and as close to the user's as can be. */
export class Names {
  private readonly given = new Map<object, string>();
  private readonly taken = new Set<string>();
  private readonly repeats = new Map<string, number>();

  constructor(
    private readonly outer?: Names,
    private readonly isReserved = isReservedAnywhere,
  ) {}

  private has(name: string): boolean {
    return this.taken.has(name) || !!this.outer?.has(name);
  }

  /** Takes a name that is known to be legal, or the next free one like it. */
  claim(base: string): string {
    let name = base;
    for (
      let count = this.repeats.get(base) ?? 1;
      this.has(name);
      name = `${base.replace(/_$/, '')}_${count}`
    ) {
      this.repeats.set(base, ++count);
    }
    this.taken.add(name);
    return name;
  }

  fresh(hint: string): string {
    const legal = /^[a-z]+(_[a-z]+)?$/i.test(hint) ? hint : inAscii(hint);
    if (!this.isReserved(legal)) return this.claim(legal);
    return this.claim(this.isReserved(`${legal}_`) ? `v_${legal}_` : `${legal}_`);
  }

  private find(key: object): string | undefined {
    return this.given.get(key) ?? this.outer?.find(key);
  }

  knows(key: object): boolean {
    return this.find(key) !== undefined;
  }

  /** The one name of a variable or an array. */
  of(key: object & { name: string }, hint = key.name): string {
    const name = this.find(key) ?? this.fresh(hint || 'values');
    this.given.set(key, name);
    return name;
  }
}

const fieldNames = new WeakMap<ArrayVariable, Names>();

/** The name of a record's number within its struct. */
export function fieldName(field: ArrayVariable): string {
  const owner = field.owner!;
  return getOrInsert(fieldNames, owner, () => new Names()).of(
    field,
    field.name.slice(`${owner.name}[].`.length),
  );
}
