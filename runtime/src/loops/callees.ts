// Finds, for a profile, the functions and methods that a loop may call through one of its variables.
import { isBuiltIn } from '../memory/iterators';
import { descriptorOf } from '../memory/records';
import type { RecordedFunction } from './format';

const MOST_DEPTH = 3;
/** So many elements of an array are looked at, from all over it. */
const SAMPLES = 31;

const membersIn = (code: string): string[] =>
  code.match(/(?<=\.\s*)[\p{ID_Start}_$][\p{ID_Continue}$]*/gu) ?? [];

function textOf(value: unknown): string | undefined {
  if (typeof value !== 'function') return undefined;
  if (Reflect.get(Math, value.name) === value) return `Math.${value.name}`;
  return isBuiltIn(value) ? undefined : Function.prototype.toString.call(value);
}

function* methodsOf(object: unknown, given: string[], depth: number): Generator<RecordedFunction> {
  if (typeof object !== 'object' || !object || ArrayBuffer.isView(object) || depth > MOST_DEPTH)
    return;
  if (Array.isArray(object)) {
    const step = Math.ceil(object.length / SAMPLES) | 1;
    for (let i = 0; i < object.length; i += step) yield* methodsOf(object[i], given, depth + 1);
  }
  const [names, members]: [Set<string>, unknown[]] = [new Set(given), []];
  for (const name of names) {
    const found = descriptorOf(object, name);
    members.push(found?.value);
    for (const kind of ['value', 'get', 'set'] as const) {
      const text = name === 'constructor' ? undefined : textOf(found?.[kind]);
      if (!text) continue;
      yield { name, kind, text };
      for (const inner of membersIn(text)) names.add(inner);
    }
  }
  for (const member of members) yield* methodsOf(member, [...names], depth + 1);
}

/** `members` are those that the loop names. No code of the program runs. */
export function calleesOf(name: string, value: unknown, members: string[]): RecordedFunction[] {
  const text = textOf(value);
  return text ? [{ name, kind: 'call', text }] : [...methodsOf(value, members, 0)];
}
