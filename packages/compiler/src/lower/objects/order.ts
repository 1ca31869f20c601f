// An object's keys can be listed only if the build knows them all, and their order. A copy has those of all that it may be of.
import { ORDER, type Lowering } from '../context';
import { isHidden, type RecordValue } from '../values';
import { CONSTANT } from './cells';

const keysOf = (record: RecordValue): string =>
  JSON.stringify([...record.members.keys()].filter((name) => !isHidden(name, record)));

export function hasKnownKeys(cx: Lowering, record: RecordValue): boolean {
  if (record.partial?.size) return false;
  if (record.born || record.frozen === CONSTANT) return true;
  cx.outside.wanted.add(ORDER);
  return (
    cx.outside.followsKeys && !record.holder.outlives && !cx.decisions.is('unordered', record.key)
  );
}

export function noteKeys(cx: Lowering, target: RecordValue, source: RecordValue): void {
  if (!cx.outside.followsKeys) return;
  if (!hasKnownKeys(cx, source) || keysOf(target) !== keysOf(source))
    cx.decisions.set('unordered', target.key);
}
