// The run-time guards of an offloaded loop, which a trial run and the real one share.
import type { Assumption } from '../artifact';
import { f16 } from '../builtins';
import { changedSource, isCurrentHelper } from '../helpers';
import { elementOf, extentOf, MAX_LENGTH, overlaps, type TypedArray } from '../memory/elements';
import { isBuiltIn, iteratesPlainly } from '../memory/iterators';
import { descriptorOf } from '../memory/records';
import type { ArrayType } from './format';
import type { Stretch } from './stretches';

/** Why the original loop must run. It is no Error, whose stack would cost more than a short loop. */
export class Declined {
  constructor(readonly reason: string) {}
}

export function decline(reason: string): never {
  throw new Declined(reason);
}

/** It stands for arrays of bigints too, which are only ever copied to and from their own kind. */
export type Numbers = Exclude<TypedArray, BigInt64Array | BigUint64Array> | number[];

/** Gets a part of an array, and the index in the whole at which that array starts. */
export type RunVisitor = (array: Numbers, from: number, to: number, start: number) => void;

/** One of a loop's arrays whose elements lie in many: see rows.ts. */
export abstract class Gathered {
  abstract readonly type: ArrayType;
  abstract readonly length: number;
  abstract at(index: number): unknown;
  abstract eachRun(stretch: Stretch, visit: RunVisitor): void;
}

export type Elements = Numbers | Gathered;

export const elementAt = (array: Elements, index: number): unknown =>
  array instanceof Gathered ? array.at(index) : array[index];

export const eachRun = (array: Elements, stretch: Stretch, visit: RunVisitor): void =>
  array instanceof Gathered ? array.eachRun(stretch, visit) : visit(array, ...stretch, 0);

export function typeOfArray(array: unknown, name: string): ArrayType {
  if (array instanceof Gathered) return array.type;
  const type = Array.isArray(array) ? 'array' : elementOf(array);
  if (!type) decline(`${name} is not an array of numbers`);
  if (!iteratesPlainly(array as object)) decline(`${name} has an iterator of its own`);
  if ((array as Numbers).length > MAX_LENGTH) decline(`${name} is too long`);
  return type;
}

export const isShared = ({ buffer }: ArrayBufferView): boolean =>
  buffer[Symbol.toStringTag] === 'SharedArrayBuffer';

export function shareMemory(a: unknown, b: unknown): boolean {
  if (!ArrayBuffer.isView(a) || !ArrayBuffer.isView(b)) return a === b;
  return a.buffer === b.buffer && overlaps(extentOf(a), extentOf(b));
}

/** Whether reading it runs none of the program's code. */
export function isPlainMember(object: unknown, name: string): boolean {
  const getter = descriptorOf(object, name)?.get;
  return !getter || isBuiltIn(getter);
}

/** A module is loaded once, so its file is read once. */
const changedSources = /* @__PURE__ */ new Map<string, string | undefined>();

export class Guards {
  /** The arrays whose type has been tested. */
  private readonly accepted = new Set<unknown>();

  /** An object's `valueOf` could do anything. */
  scalar(value: unknown, text: string): unknown {
    return Object(value) === value ? decline(`${text} is an object`) : value;
  }

  /** So could a getter. */
  member(object: unknown, name: string): unknown {
    if (object === undefined || object === null) decline(`there is no object that has ${name}`);
    if (!isPlainMember(object, name)) decline(`${name} is a getter`);
    if (name === 'length' && !iteratesPlainly(object)) decline('a list has an iterator of its own');
    return (object as Record<string, unknown>)[name];
  }

  number(value: unknown, text: string): number {
    return typeof value === 'number' ? value : decline(`${text} is not a number`);
  }

  whole(value: unknown, text: string): number {
    return Object.is(this.number(value, text) | 0, value)
      ? (value as number)
      : decline(`${text} is ${Object.is(value, -0) ? '-0' : value}, which is not a 32-bit integer`);
  }

  bigint(value: unknown, text: string): bigint {
    return typeof value === 'bigint'
      ? BigInt.asUintN(64, value)
      : decline(`${text} is not a bigint`);
  }

  half(value: number): number {
    return f16(value);
  }

  require(holds: boolean, text: string): void {
    if (!holds) decline(`it needs ${text}`);
  }

  protected lengthOf(array: Elements): number {
    return array.length;
  }

  within(array: unknown, first: number, last: number, text: string): void {
    if (!this.accepted.has(array)) typeOfArray(array, text);
    this.accepted.add(array);
    const length = this.lengthOf(array as Numbers);
    if (first <= last && (first < 0 || last >= length))
      decline(`${text} may be used from ${first} to ${last}, and its length is ${length}`);
  }

  apart(a: unknown, b: unknown, text: string): void {
    if (shareMemory(a, b)) decline(`${text} overlap`);
  }

  helper(helper: unknown, assumption: Assumption): void {
    const { name, sources } = assumption;
    const key = String(sources);
    if (sources && !changedSources.has(key))
      changedSources.set(key, changedSource(helper as Error, sources));
    const changed = sources
      ? changedSources.get(key)
      : !isCurrentHelper(helper, assumption) && name;
    if (changed) decline(`${changed} has changed since the loop was compiled`);
  }
}
