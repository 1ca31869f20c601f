// SWC's syntax tree, as CBOR has it: a struct is an array of its fields, and an option is an array of
// one item or none. The numbers are the variants' places in swc_ecma_ast.
import { Tagged, type Item } from './cbor';

export type Span = [start: number, end: number];

export const PROGRAM = { module: 1, script: 2 };
export const ITEM = { declaration: 1, statement: 2 };
export const MODULE = { import: 1, export: 2, defaultDeclaration: 4, defaultExpression: 5 };
export const DECLARATION = { function: 2, variable: 3 };
export const STATEMENT = {
  block: 1,
  empty: 2,
  debugger: 3,
  return: 5,
  labelled: 6,
  break: 7,
  continue: 8,
  if: 9,
  throw: 11,
  try: 12,
  while: 13,
  doWhile: 14,
  for: 15,
  forOf: 17,
  declaration: 18,
  expression: 19,
};
export const EXPRESSION = {
  this: 1,
  array: 2,
  object: 3,
  function: 4,
  unary: 5,
  update: 6,
  binary: 7,
  assign: 8,
  member: 9,
  conditional: 11,
  call: 12,
  new: 13,
  sequence: 14,
  identifier: 15,
  literal: 16,
  arrow: 19,
  await: 23,
  parentheses: 24,
  chain: 37,
};
export const CLASS_MEMBER = { privateMethod: 3, privateField: 5, staticBlock: 8 };
export const LITERAL = { string: 1, boolean: 2, null: 3, number: 4, bigint: 5 };

export const tag = (variant: number, value: Item): Tagged => new Tagged(variant, value);

export const is = (item: Item | undefined, variant: number): item is Tagged =>
  item instanceof Tagged && item.tag === variant;

export const fieldsOf = (item: Item): Item[] => (item as Tagged).value as Item[];

export const isSpan = (item: Item | undefined): item is Span =>
  Array.isArray(item) &&
  item.length === 2 &&
  typeof item[0] === 'number' &&
  typeof item[1] === 'number';

/** Visits every array and every variant, parents first. */
export function walk(root: Item, visit: (item: Item[] | Tagged) => void): void {
  const pending = [root];
  while (pending.length > 0) {
    const item = pending.pop();
    if (item instanceof Tagged) {
      visit(item);
      pending.push(item.value);
    } else if (Array.isArray(item)) {
      visit(item);
      for (const inner of item) if (typeof inner === 'object') pending.push(inner);
    }
  }
}

/** The span and the body of a Function. SWC 1.16 put one more field before them. */
export function partsOfFunction(item: Item | undefined): { span: Span; body?: Item[] } | undefined {
  if (!Array.isArray(item) || (item.length !== 9 && item.length !== 10)) return undefined;
  const [span, , body, isGenerator] = item.slice(-7);
  return isSpan(span) && Array.isArray(body) && typeof isGenerator === 'boolean'
    ? { span, body: body[0] as Item[] }
    : undefined;
}

export const isArrow = (item: Item): item is Tagged =>
  is(item, EXPRESSION.arrow) && fieldsOf(item).length === 8;

export class UnknownTree extends Error {}

/** What the plugin writes: `E` is an expression, `S` a statement, lower case a list or an option of them. */
const FIELDS: Record<'E' | 'S', Record<number, string>> = {
  S: {
    [STATEMENT.block]: '..s',
    [STATEMENT.return]: '.e',
    [STATEMENT.labelled]: '..S',
    [STATEMENT.break]: '..',
    [STATEMENT.continue]: '..',
    [STATEMENT.if]: '.ESs',
    [STATEMENT.throw]: '.E',
    [STATEMENT.while]: '.ES',
    [STATEMENT.doWhile]: '.ES',
    [STATEMENT.for]: '..eeS',
    [STATEMENT.expression]: '.E',
  },
  E: {
    [EXPRESSION.array]: '..',
    [EXPRESSION.object]: '..',
    [EXPRESSION.unary]: '..E',
    [EXPRESSION.update]: '...E',
    [EXPRESSION.binary]: '..EE',
    [EXPRESSION.assign]: '...E',
    [EXPRESSION.member]: '.E.',
    [EXPRESSION.conditional]: '.EEE',
    [EXPRESSION.call]: '.....',
    [EXPRESSION.new]: '..E..',
    [EXPRESSION.sequence]: '.e',
    [EXPRESSION.identifier]: '....',
    [EXPRESSION.arrow]: '........',
    [EXPRESSION.parentheses]: '.E',
  },
};

function expectFields(item: Item, count: number): Item[] {
  if (Array.isArray(item) && item.length === count && isSpan(item[0])) return item;
  throw new UnknownTree('a node has other fields than those of SWC 1.15 and 1.16');
}

/** SWC does not tell its version. So the user's own code must have the shapes that the plugin will write. */
export function checkShapes(item: Item, kind: 'E' | 'S'): void {
  if (!(item instanceof Tagged)) throw new UnknownTree('a node has no kind');
  if (kind === 'S' && item.tag === STATEMENT.declaration && is(item.value, DECLARATION.variable)) {
    for (const declarator of expectFields(item.value.value, 5)[4] as Item[])
      for (const value of expectFields(declarator, 4)[2] as Item[]) checkShapes(value, 'E');
  }
  const letters = FIELDS[kind][item.tag];
  if (!letters) return;
  expectFields(item.value, letters.length).forEach((field, i) => {
    const letter = letters[i];
    if (letter === 'E' || letter === 'S') checkShapes(field, letter);
    else if (letter !== '.')
      for (const inner of field as Item[]) checkShapes(inner, letter === 'e' ? 'E' : 'S');
  });
}

/** Whether a function's body has a syntax context, as it does before SWC 1.16. */
export function bodiesHaveContexts(program: Item): boolean {
  let body: Item[] | undefined;
  let arrowsHaveContexts = false;
  walk(program, (item) => {
    body ??= partsOfFunction(item)?.body;
    if (!isArrow(item)) return;
    const [, context, , own] = fieldsOf(item);
    arrowsHaveContexts ||= context !== 0;
    if (is(own, 1)) body ??= fieldsOf(own);
  });
  // The context moved from the body to the arrow.
  if (!body) return !arrowsHaveContexts;
  return expectFields(body, body.length === 3 ? 3 : 2).length === 3;
}
