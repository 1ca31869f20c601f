// A Vector's own copy of plain data. It keeps which objects are one, since a kernel can compare links.
import type { ObjectLayout, RecordLayout } from '../artifact';
import { classOf, elementOf } from './elements';
import { isField, isObject, shallowCopy, type Item } from './records';

/** A Map or a Date is no data, and is shared. */
export const isData = (value: unknown): value is Item =>
  isObject(value) &&
  (Array.isArray(value) ||
    !!elementOf(value) ||
    Object.prototype.toString.call(value) === '[object Object]');

function copyOne(item: Item): Item {
  const type = elementOf(item);
  return type ? Reflect.construct(classOf(type), [item]) : shallowCopy(item);
}

/** A Map has room for 2^24 entries, and a large WeakMap makes each collection slow. */
class Copies {
  private readonly maps = [new Map<Item, Item>()];

  get(item: Item): Item | undefined {
    for (const map of this.maps) if (map.has(item)) return map.get(item);
    return undefined;
  }

  set(item: Item, copy: Item): void {
    if (this.maps[0].set(item, copy).size === 2 ** 23) this.maps.unshift(new Map());
  }
}

const holdsData = (item: unknown): boolean =>
  isData(item) && !ArrayBuffer.isView(item) && Object.values(item).some(isData);

/** Gives the copies, and whether any object is in two places. Flat records all get their own. `made` has some copies already. */
export function copyData(
  items: readonly unknown[],
  made?: Map<object, object>,
): [unknown[], boolean] {
  if (!items.some(holdsData))
    return [Array.from(items, (item) => (isData(item) ? copyOne(item) : item)), false];
  const [copies, all] = [new Copies(), Array.from(items)];
  made?.forEach((copy, item) => copies.set(item as Item, copy as Item));
  const waiting = [all as object as Item];
  let repeats = false;
  for (const outer of waiting)
    for (const name of Array.isArray(outer) ? outer.keys() : Object.keys(outer)) {
      const inner = outer[name];
      if (!isData(inner)) continue;
      const known = copies.get(inner);
      const copy = (outer[name] = known ?? copyOne(inner));
      repeats ||= !!known;
      if (!known) copies.set(inner, copy);
      if (!known && !ArrayBuffer.isView(copy)) waiting.push(copy);
    }
  return [all, repeats];
}

/** Gives each place that a kernel may write an object of its own. What links lead to stays as it is. */
export function separate(layout: RecordLayout, items: unknown[]): void {
  const seen = new Copies();
  function own({ holds, pool, members }: ObjectLayout, given: unknown): unknown {
    if (!isData(given) || holds === 'link') return given;
    const item = seen.get(given) ? copyOne(given) : given;
    seen.set(item, item);
    const element = holds === 'row' && layout.pools![pool!];
    if (typeof element === 'object' && Array.isArray(item)) inEach(element, item);
    for (const [name, member] of holds ? [] : members)
      if (!isField(member) && isData(item[name])) item[name] = own(member, item[name]);
    return item;
  }
  function inEach(element: ObjectLayout, row: unknown[]): void {
    row.forEach((item, i) => (row[i] = own(element, item)));
  }
  inEach(layout, items);
}
