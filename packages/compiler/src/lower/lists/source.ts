// The methods of arrays. Each takes its array first. A name that starts with `$` is in primitives.ts.
// A loop over the keys of a short array literal is unrolled, so its elements stay in variables.
export const LISTS = `
function place(position, length) {
  const whole = Math.trunc(position) || 0;
  return Math.min(Math.max(whole < 0 ? length + whole : whole, 0), length);
}
function at(list, position) {
  const whole = Math.trunc(position) || 0;
  const i = whole < 0 ? list.length + whole : whole;
  return i >= 0 && i < list.length ? list[i] : undefined;
}
function forEach(list, visit) {
  const { length } = list;
  for (const i of list.keys()) if (!$grows(list) || i < length) visit(list[i], i, list);
}
function map(list, change) {
  return $make(list, list.length, (i) => change(list[i], i, list));
}
function filter(list, test) {
  const kept = $growable(list, list.length);
  for (const i of list.keys()) {
    const item = list[i];
    if (test(item, i, list)) $push(kept, item);
  }
  return kept;
}
function reduce(list, add, ...first) {
  let total = first.length ? first[0] : list[0];
  for (const i of list.keys()) if (first.length || i > 0) total = add(total, list[i], i, list);
  return total;
}
function reduceRight(list, add, ...first) {
  let total = first.length ? first[0] : list[list.length - 1];
  for (const round of list.keys()) {
    const i = list.length - 1 - round;
    if (first.length || round > 0) total = add(total, list[i], i, list);
  }
  return total;
}
function some(list, test) {
  for (const i of list.keys()) if (test(list[i], i, list)) return true;
  return false;
}
function every(list, test) {
  for (const i of list.keys()) if (!test(list[i], i, list)) return false;
  return true;
}
function find(list, test) {
  for (const i of list.keys()) {
    const item = list[i];
    if (test(item, i, list)) return item;
  }
  return undefined;
}
function findIndex(list, test) {
  for (const i of list.keys()) if (test(list[i], i, list)) return i;
  return -1;
}
function findLast(list, test) {
  for (const round of list.keys()) {
    const i = list.length - 1 - round;
    const item = list[i];
    if (test(item, i, list)) return item;
  }
  return undefined;
}
function findLastIndex(list, test) {
  for (const round of list.keys()) {
    const i = list.length - 1 - round;
    if (test(list[i], i, list)) return i;
  }
  return -1;
}
function indexOf(list, wanted, start = 0) {
  const from = place(start, list.length);
  for (const i of list.keys()) if ((start === 0 || i >= from) && list[i] === wanted) return i;
  return -1;
}
function lastIndexOf(list, wanted, start = -1) {
  const whole = Math.trunc(start) || 0;
  const last = whole < 0 ? list.length + whole : whole;
  return findLastIndex(list, (one, i) => i <= last && one === wanted);
}
function includes(list, wanted, start = 0) {
  const from = place(start, list.length);
  const isSame = (one) => one === wanted || (wanted !== wanted && one !== one);
  return some(list, (one, i) => (start === 0 || i >= from) && isSame(one));
}
function keys(list) {
  return $make(undefined, list.length, (i) => i);
}
function values(list) {
  return list;
}
function entries(list) {
  return $make(undefined, list.length, (i) => [i, list[i]]);
}
function fill(list, value, start = 0, end = list.length) {
  const to = end === list.length ? end : place(end, list.length);
  for (let i = start === 0 ? 0 : place(start, list.length); i < to; i++) list[i] = value;
  return list;
}
function set(list, source, offset = 0) {
  if ($mayOverlap(list, source) && $lead(list, source) + offset > 0)
    for (let i = source.length - 1; i >= 0; i--) list[$inside(offset + i, list.length)] = source[i];
  else for (const i of source.keys()) list[$inside(offset + i, list.length)] = source[i];
}
function replace(row, source) {
  $requireLength(row.length, source.length);
  for (const i of source.keys()) row[i] = source[i];
}
function exchange(row, other) {
  $requireLength(row.length, other.length);
  for (const i of row.keys()) [row[i], other[i]] = [other[i], row[i]];
}
function slice(list, start = 0, end = list.length) {
  const from = place(start, list.length);
  const length = Math.max(place(end, list.length) - from, 0);
  return $make(list, length, (i) => list[from + i], end - start, list.length);
}
function copy(list) {
  return $make(undefined, list.length, (i) => list[i]);
}
function rest(list, start) {
  return $make(undefined, Math.max(list.length - start, 0), (i) => list[start + i], list.length);
}
function subarray(list, start = 0, end = list.length) {
  const from = place(start, list.length);
  return $part(list, from, Math.max(place(end, list.length) - from, 0), end - start);
}
function concat(list, other) {
  return Array.isArray(other) ? [...list, ...other] : [...list, other];
}
function flatMap(list, change) {
  const all = $growable(undefined);
  for (const i of list.keys()) {
    const item = change(list[i], i, list);
    if (Array.isArray(item)) append(all, item);
    else $push(all, item);
  }
  return all;
}
function flat(list) {
  return flatMap(list, (one) => one);
}
function copyWithin(list, target, start, end = list.length) {
  const [to, from] = [place(target, list.length), place(start, list.length)];
  const count = Math.min(place(end, list.length) - from, list.length - to);
  for (let k = 0; k < count; k++) {
    const i = to > from ? count - 1 - k : k;
    list[to + i] = list[from + i];
  }
  return list;
}
function withElement(list, position, value) {
  const whole = Math.trunc(position) || 0;
  const changed = $inside(whole < 0 ? list.length + whole : whole, list.length);
  return $make(list, list.length, (i) => (i === changed ? value : list[i]));
}
function reversePart(list, from, to) {
  for (let i = from, j = to - 1; i < j; i++, j--) [list[i], list[j]] = [list[j], list[i]];
}
function reverse(list) {
  reversePart(list, 0, list.length);
  return list;
}
function rotate(list, from, middle, to) {
  for (let turn = 0; turn < 3; turn++)
    reversePart(list, turn === 1 ? middle : from, turn === 0 ? middle : to);
}
function unshift(list, items) {
  const { length } = list;
  append(list, items);
  rotate(list, 0, length, list.length);
  return list.length;
}
function splice(list, start, count, items) {
  $growing(list);
  const { length } = list;
  const from = place(start, length);
  const gone = Math.min(Math.max(Math.trunc(count) || 0, 0), length - from);
  const removed = $make(list, gone, (i) => list[from + i], count, length);
  $shuffle(list);
  for (let i = from + gone; i < length; i++) list[i - gone] = list[i];
  list.length -= gone;
  $shuffle(list, true);
  append(list, items);
  if (items.length > 0) rotate(list, from, length - gone, list.length);
  return removed;
}
function toReversed(list) {
  return $make(list, list.length, (i) => list[list.length - 1 - i]);
}
function isAfter(a, b) {
  return a > b || (a !== a && b === b) || (a === 0 && b === 0 && 1 / a > 1 / b);
}
function insert(list, gap, goesAfter) {
  for (let i = gap; i < list.length; i++) {
    const item = list[i];
    let j = i;
    $shuffle(list);
    for (; j >= gap && goesAfter(list[j - gap], item); j -= gap) list[j] = list[j - gap];
    list[j] = item;
    $shuffle(list, true);
  }
}
// Stable, and in place: SymMerge, by Kim and Kutzner, with a stack for the halves that are yet to merge.
function mergeRuns(list, goesAfter) {
  const waiting = new Int32Array(99);
  for (let width = 1; width < list.length; width *= 2)
    for (let first = 0; first + width < list.length; first += 2 * width) {
      waiting[0] = first;
      waiting[1] = first + width;
      waiting[2] = Math.min(first + 2 * width, list.length);
      for (let top = 0; top >= 0; top -= 3) {
        const [from, cut, to] = [waiting[top], waiting[top + 1], waiting[top + 2]];
        if (from >= cut || cut >= to) continue;
        const half = from + ((to - from) >> 1);
        const mirror = half + cut;
        let low = cut > half ? mirror - to : from;
        for (let high = Math.min(half, cut); low < high; ) {
          const i = low + ((high - low) >> 1);
          if (goesAfter(list[i], list[mirror - 1 - i])) high = i;
          else low = i + 1;
        }
        rotate(list, low, cut, mirror - low);
        [waiting[top + 1], waiting[top + 2]] = [low, half];
        [waiting[top + 3], waiting[top + 4], waiting[top + 5]] = [half, mirror - low, to];
        top += 6;
      }
    }
}
function sort(list, compare) {
  if (compare) {
    const goesAfter = (a, b) => !$isUndefined(b) && ($isUndefined(a) || compare(a, b) > 0);
    if ($isShort(list.length)) insert(list, 1, goesAfter);
    else mergeRuns(list, goesAfter);
    return list;
  }
  const goesAfter = $sortsFloats(list) ? isAfter : (a, b) => a > b;
  let gap = 1;
  while (gap < list.length >> 2) gap = (3 * gap + 1) | 0;
  for (; gap > 0; gap = (gap / 3) | 0) insert(list, gap, goesAfter);
  return list;
}
function toSorted(list, compare) {
  return sort(map(list, (one) => one), compare);
}
function append(list, source) {
  for (const i of source.keys()) $push(list, source[i]);
  return list.length;
}
function pop(list) {
  $growing(list);
  if (list.length === 0) return undefined;
  const last = list[list.length - 1];
  list.length--;
  return last;
}
function shift(list) {
  $growing(list);
  if (list.length === 0) return undefined;
  const first = list[0];
  $shuffle(list);
  for (let i = 1; i < list.length; i++) list[i - 1] = list[i];
  list.length--;
  $shuffle(list, true);
  return first;
}
function from(type, source, change, length = source.length, bound = length) {
  const item = (i) => ($isList(source) ? source[i] : undefined);
  return $make(type, length, (i) => (change ? change(item(i), i) : item(i)), bound);
}
function fold(list, join) {
  let total = join();
  for (const i of list.keys()) total = join(total, list[i]);
  return total;
}
function holes(length) {
  return $holes(length);
}
function requireElements(list) {
  for (const i of list.keys()) $requireElement(list[i]);
}
function filled(length, value) {
  return $make(undefined, length, () => value);
}
`;

/** Those that a user's code can call. */
export const METHODS = `at concat copyWithin entries every fill filter find findIndex findLast
findLastIndex flat flatMap forEach includes indexOf keys lastIndexOf map pop push reduce reduceRight reverse
set shift slice some sort splice subarray toReversed toSorted unshift values with`.split(/\s/);
