// Finds the place that a target means, and assigns it.
import { problem } from '../../diagnostics/reporter';
import type { Expr, Span } from '../../ir/nodes';
import { hasLoad } from '../../ir/walk';
import type { Lowering } from '../context';
import { CONSTANT } from '../objects/cells';
import { recordAt } from '../objects/collections';
import { copyInto, setVariable } from '../objects/copies';
import { elementAt, forElement, indexable } from '../objects/elements';
import { getMember, refer, setMember } from '../objects/records';
import { hostPlace, isHostValue, pinned, storedInHost } from '../region/host-values';
import { settled } from '../scalars';
import { isExpr, VOID, type Place, type RecordValue, type Value } from '../values';
import { partsOf, scalarOf, valueAt, valueOf } from './expressions';
import { meaningOf } from './names';
import { heldBy, hold } from './temporaries';
import type * as js from '../../ir/dynamic';

function memberPlace(cx: Lowering, target: js.Member | js.Index): Place {
  const { at } = target;
  const refuse = (reason: string): never => {
    throw problem('read-only', at, cx.reporter.text(at), reason);
  };
  const place = (get: () => Value, set: (value: Value) => void): Place => ({
    kind: 'place',
    at,
    get,
    set,
  });
  const [object, key] = partsOf(cx, target);
  if ('frozen' in object && object.frozen) refuse(object.frozen);
  if (object.kind === 'never')
    return place(
      () => object,
      () => {},
    );
  if (typeof key === 'string') {
    if (isHostValue(cx, object)) return hostPlace(cx, object, key, at);
    if (object.kind !== 'record')
      return refuse(
        'only variables, elements and the members of objects made in the kernel can be',
      );
    return place(
      () => getMember(cx, object, key, at),
      (value) => setMember(cx, object, key, value, at),
    );
  }
  const list = indexable(cx, object, target.object.at, true);
  if (list.kind === 'array')
    return list.space === 'constant'
      ? refuse(CONSTANT)
      : { kind: 'place', array: list, index: key, at };
  if (list.kind === 'collection') return objectPlace(cx, recordAt(cx, list, key), at);
  const index = cx.keep(key, 'index');
  const set = (given: Value): void => {
    const value = settled(cx, given);
    forElement(cx, list, index, at, (name) => (setMember(cx, list, name, value, at), VOID));
  };
  return place(() => elementAt(cx, list, index, at), set);
}

const objectPlace = (cx: Lowering, record: RecordValue, at: Span): Place => ({
  kind: 'place',
  at,
  get: () => refer(cx, record, at),
  set: (value) => copyInto(cx, record, value, at),
});

function placeOf(cx: Lowering, target: js.Target): Place {
  const { at } = target;
  if (target.kind === 'temp') return heldBy(cx, target) as Place;
  if (target.kind === 'member' || target.kind === 'index') return memberPlace(cx, target);
  const meaning = target.kind === 'name' ? meaningOf(cx, target) : valueOf(cx, target);
  if (target.kind === 'name' && target.name.declaration === 'const')
    throw problem('read-only', at, target.name.name, 'it is a constant');
  if (meaning.kind === 'variable') return { kind: 'place', variable: meaning, at };
  if (meaning.kind === 'record' && meaning.replaceable && !meaning.reference && !meaning.frozen)
    return objectPlace(cx, meaning, at);
  const reason = 'it is declared outside the kernel, where all threads share it';
  throw problem('read-only', at, cx.reporter.text(at), reason);
}

export function locate(cx: Lowering, { result, target, reused }: js.Locate): void {
  const place = placeOf(cx, target);
  // The analysis of a run of loops wants to see where each index comes from.
  if (cx.setting.region && 'array' in place)
    return hold(cx, result, { ...place, array: pinned(cx, place.array) });
  const readsMemory = reused && 'index' in place && hasLoad(place.index);
  hold(cx, result, readsMemory ? { ...place, index: cx.keep(place.index, 'index') } : place);
}

export function assignTarget(cx: Lowering, { result, target, value: written }: js.Assign): void {
  const place = placeOf(cx, target);
  const { at } = place;
  const given = !('index' in place)
    ? valueOf(cx, written)
    : place.array.source
      ? storedInHost(cx, valueOf(cx, written), at)
      : scalarOf(cx, written);
  // The result is the value as it was before an array converted it.
  const value = result && !('variable' in place) ? settled(cx, given) : given;
  if ('set' in place) place.set(value);
  else if ('variable' in place) setVariable(cx, place.variable, value, at);
  else
    cx.emit({
      kind: 'store',
      array: place.array,
      index: place.index,
      value: value as Expr,
      guarded: true,
      at,
    });
  if (result) hold(cx, result, 'variable' in place && isExpr(value) ? valueAt(place) : value);
}
