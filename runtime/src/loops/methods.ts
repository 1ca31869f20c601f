// Which of the methods that a loop has compiled in an object has. A method is known by its text, since any code can
// replace the one that a class has.
import { digest } from '../artifact';
import { classNameOf, elementOf } from '../memory/elements';
import { isBuiltIn } from '../memory/iterators';
import type { KnownMethods, MethodPrint } from './format';

const TOKENS =
  /\/\/.*|\/\*[^]*?\*\/|(["'`])(?:\\[^]|(?!\1)[^\\])*\1|0[box]\w+|(?:\d[\d_]*\.?|\.\d)[\d_]*(?:e[-+]?\d+)?n?|[\p{ID_Start}_$#][\p{ID_Continue}$]*|\.\.\.|\+\+|--|=>|\S/giu;

const isWord = (token: string): boolean => /^[\p{ID_Start}_$]/u.test(token);

/** From its parameters on, without what a tool that prints code anew may change. */
function tokensOf(text: string): string[] {
  const all = (text.match(TOKENS) ?? []).filter((token) => !/^\/[/*]/.test(token));
  const start = all[1] === '=>' ? 0 : all.indexOf('(');
  const tokens: string[] = all
    .slice(0, start)
    .filter((token) => token === 'async' || token === '*');
  const open: string[] = [];
  for (let i = start; i < all.length; i++) {
    const [token, next = ''] = [all[i], all[i + 1]];
    if (/^[([{]$/.test(token)) open.push(token);
    if (/^[)\]}]$/.test(token)) open.pop();
    if ((token === ';' && open.at(-1) !== '(') || (token === ',' && /^[)}]$/.test(next))) continue;
    if (token === '0' && tokens.at(-1) === 'void') tokens.splice(-1, 1, 'undefined');
    else if (/^\.?\d/.test(token) && !token.endsWith('n'))
      tokens.push(`${+token.replaceAll('_', '')}`);
    else if (/^["']/.test(token)) tokens.push(`"${token.slice(1, -1)}"`);
    else tokens.push(...(isWord(token) && next === '=>' ? ['(', token, ')'] : [token]));
  }
  return tokens;
}

/** Its keywords and variables, but not its members. */
export const wordsOf = (text: string): string[] => [
  ...new Set(tokensOf(text).filter((token, i, all) => isWord(token) && all[i - 1] !== '.')),
];

/** Any word but these is one of its own variables, which a bundler may have renamed. */
export function methodDigest(text: string, words: string[]): number {
  const own = wordsOf(text).filter((word) => !words.includes(word));
  const renamed = tokensOf(text).map((token, i, all) =>
    own.includes(token) && all[i - 1] !== '.' ? `@${own.indexOf(token)}` : token,
  );
  return digest(renamed.join(' '));
}

/** What the code at an offloaded loop has in it, for the method whose text it has changed. */
export const methodMark = (print: number): string => `in method ${print}.`;

const verdicts = /* @__PURE__ */ new WeakMap<object, Map<number, boolean>>();

function hasText(method: object, { digests, words }: MethodPrint): boolean {
  const known = verdicts.get(method) ?? new Map<number, boolean>();
  if (!known.has(digests[0])) {
    const text = Function.prototype.toString.call(method);
    const isSame =
      text.includes(methodMark(digests[0])) || digests.includes(methodDigest(text, words));
    verdicts.set(method, known.set(digests[0], isSame));
  }
  return known.get(digests[0])!;
}

/** These pass over a hole, where a loop would call their function. */
const SKIPS_HOLES = /^(forEach|map|reduce|reduceRight|some|every)$/;

/** -1 for a class with a test of its own, which could do anything. */
function instanceTest(value: unknown, made: unknown): number {
  if (typeof made !== 'function') return -1;
  let owner: object | null = made;
  while (owner && !Object.hasOwn(owner, Symbol.hasInstance)) owner = Object.getPrototypeOf(owner);
  const test = owner && Object.getOwnPropertyDescriptor(owner, Symbol.hasInstance)!.value;
  return typeof test === 'function' && isBuiltIn(test) ? +(value instanceof made) : -1;
}

function hasKeys(
  object: object,
  { names, areInOrder }: NonNullable<KnownMethods['keys']>,
): boolean {
  const own = Object.keys(object);
  return (
    own.length === names.length &&
    own.every((name, i) => name === names[i] || (!areInOrder && names.includes(name))) &&
    Object.getOwnPropertySymbols(object).length === 0
  );
}

export class MethodTest {
  private readonly byPrototype = new Map<unknown, number>();

  constructor(
    readonly known: KnownMethods,
    private readonly holders: unknown[],
    private readonly hasPrivate: (object: unknown) => boolean,
  ) {}

  /** What an object and its prototypes have under the name, nearest first. No getter runs. */
  private *functionsOf(object: unknown): Generator<unknown> {
    const { name, kind } = this.known;
    for (let owner = object; owner; owner = Object.getPrototypeOf(owner)) {
      const found = Object.getOwnPropertyDescriptor(owner, name);
      if (found) yield found[kind];
    }
  }

  private positionIn(object: unknown): number {
    const { methods, isInherited, name } = this.known;
    const all = [...this.functionsOf(object)].slice(0, isInherited ? Infinity : 1);
    const functions = all.filter((one) => typeof one === 'function');
    if (methods.length === 0)
      return functions.some((one) => one.name === name && isBuiltIn(one)) ? 0 : -1;
    return methods.findIndex((print, i) => {
      if (print.math) return functions.includes(Reflect.get(Math, print.math));
      const held = print.isHeld && [this.holders[i], ...this.functionsOf(this.holders[i])];
      return functions.some((one) => (!held || held.includes(one)) && hasText(one, print));
    });
  }

  /** -1 for any other. */
  positionOf(object: unknown): number {
    const { name, methods, of, keys, isClassTest, isPrivate, types } = this.known;
    if (types) return types.indexOf(typeof object);
    if (isPrivate) return this.hasPrivate(object) ? 0 : -1;
    if (isClassTest) return instanceTest(object, this.holders[0]);
    if (Object(object) !== object) return -1;
    if (keys) return hasKeys(object as object, keys) ? 0 : -1;
    if (of && (object as object).constructor?.name !== (of === 'array' ? 'Array' : classNameOf(of)))
      return -1;
    if (methods.length === 0 && !elementOf(object)) {
      if (!Array.isArray(object) || (SKIPS_HOLES.test(name) && object.includes(undefined)))
        return -1;
    }
    if (Object.hasOwn(object as object, name)) return this.positionIn(object);
    const prototype = Object.getPrototypeOf(object);
    if (!this.byPrototype.has(prototype))
      this.byPrototype.set(prototype, this.positionIn(prototype));
    return this.byPrototype.get(prototype)!;
  }
}
