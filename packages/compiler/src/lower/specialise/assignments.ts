// Finds the place that a target means, and assigns it.
import { problem } from '../../diagnostics/reporter';
import type * as js from '../../ir/dynamic';
import { hasLoad } from '../../ir/walk';
import type { Lowering } from '../context';
import { noteShuffle } from '../objects/cells';
import { copyInto } from '../objects/copies';
import { elementPlace, indexable, placeOf, setPlace } from '../objects/elements';
import { refer } from '../objects/records';
import { hostMemberPlace } from '../region/host-calls';
import { isHostValue, pinned } from '../region/host-values';
import { keyedPlace } from '../region/keys';
import { settled } from '../scalars';
import { wantOwn, wantScratch } from '../scratch';
import { isExpr, isView, type Place } from '../values';
import { partsOf, scalarOf, valueAt, valueOf } from './expressions';
import { meaningOf } from './names';
import { assignMember, memberOf } from './properties';
import { heldBy, hold } from './temporaries';

function memberPlace(cx: Lowering, target: js.Member | js.Index): Place {
  const { at } = target;
  const [object, key] = partsOf(cx, target);
  if (object.kind === 'never')
    return placeOf(
      () => object,
      () => {},
      at,
    );
  const isFixed =
    'frozen' in object
      ? !!object.frozen && !isView(object)
      : object.kind === 'undeclared' && (!object.path || key === 'length');
  if (isFixed) wantOwn(cx, object);
  if (typeof key !== 'string')
    return (
      keyedPlace(cx, object, key, at) ??
      elementPlace(cx, indexable(cx, object, target.object.at, true), key, at)
    );
  const isInherited = target.kind === 'member' && !!target.home;
  if (isHostValue(cx, object)) return hostMemberPlace(cx, { object, name: key, isInherited, at });
  const home = target.kind === 'member' && target.home ? valueOf(cx, target.home) : undefined;
  return placeOf(
    () => memberOf(cx, object, key, at, home),
    (value) => assignMember(cx, object, key, value, at, home),
    at,
  );
}

function targetPlace(cx: Lowering, target: js.Target): Place {
  const { at } = target;
  if (target.kind === 'temp') return heldBy(cx, target) as Place;
  if (target.kind === 'member' || target.kind === 'index') return memberPlace(cx, target);
  const meaning = target.kind === 'name' ? meaningOf(cx, target) : valueOf(cx, target);
  if (target.kind === 'name' && target.name.declaration === 'const')
    throw problem('read-only', at, target.name.name, 'it is a constant');
  if (meaning.kind === 'variable') return { kind: 'place', variable: meaning, at };
  if (meaning.kind === 'record' && meaning.replaceable && !meaning.reference && !meaning.frozen)
    return placeOf(
      () => refer(cx, meaning, at),
      (value) => copyInto(cx, meaning, value, at),
      at,
    );
  if (target.kind === 'name' && !cx.setting.region) wantScratch(cx.outside, target.name);
  const reason = 'it is declared outside the kernel, where all threads share it';
  throw problem('read-only', at, cx.reporter.text(at), reason);
}

export function locate(cx: Lowering, { result, target, reused }: js.Locate): void {
  const place = targetPlace(cx, target);
  // The analysis of a run of loops wants to see where each index comes from.
  if (cx.setting.region && 'array' in place)
    return hold(cx, result, { ...place, array: pinned(cx, place.array) });
  const readsMemory = reused && 'index' in place && hasLoad(place.index);
  hold(cx, result, readsMemory ? { ...place, index: cx.keep(place.index, 'index') } : place);
}

export function assignTarget(
  cx: Lowering,
  { result, target, value: written, swap }: js.Assign,
): void {
  const place = targetPlace(cx, target);
  const given =
    'index' in place && !place.array.source ? scalarOf(cx, written) : valueOf(cx, written);
  // The result is the value as it was before an array converted it.
  const value = result && !('variable' in place) ? settled(cx, given) : given;
  const swapped = swap && 'get' in place ? place.get : undefined;
  if (swapped && swap === 'first') noteShuffle(cx, swapped, false, place.at);
  setPlace(cx, place, value, swap);
  if (swapped && swap === 'second') noteShuffle(cx, swapped, true, place.at);
  if (result) hold(cx, result, 'variable' in place && isExpr(value) ? valueAt(place) : value);
}
