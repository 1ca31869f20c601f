// The most that WGSL promises to compile. An implementation may take more, and Dawn mostly does.
import { bytesIn, bytesOf } from '../../ir/layout';
import type { ArrayVariable, Routine } from '../../ir/nodes';
import { assignedIn, mentionedIn, visitStatements } from '../../ir/walk';

const VARIABLE_BYTES = 8192;
const CONSTRUCTOR_ELEMENTS = 2047;
const STRUCT_MEMBERS = 1023;
const NESTING = 127;

const over = (amount: number, most: number, what: string): string | undefined =>
  amount > most ? `it has ${amount} ${what}, and WebGPU promises only ${most}.` : undefined;

export const isLongTable = ({ values }: ArrayVariable): boolean =>
  (values?.length ?? 0) > CONSTRUCTOR_ELEMENTS;

function variableBytes({ body }: Routine): number {
  const mutable = assignedIn(body);
  let bytes = 0;
  visitStatements(body, (stmt) => {
    if (stmt.kind === 'declare' && (!stmt.value || mutable.has(stmt.variable)))
      bytes += bytesOf(stmt.variable.type);
  });
  return bytes;
}

/** The bytes that private arrays may take. Where the variables alone are too many, no buffer would mend that. */
export function spaceForArrays(routine: Routine): number {
  const left = VARIABLE_BYTES - variableBytes(routine);
  return left >= 0 ? left : VARIABLE_BYTES;
}

/** Each of these says which limit is passed, if one is. The arrays that are `elsewhere` do not count. */
export function excessOfRoutine(
  routine: Routine,
  elsewhere: ReadonlyMap<ArrayVariable, unknown>,
): string | undefined {
  const arrays = [...mentionedIn(routine.body)].filter(
    (slot): slot is ArrayVariable => slot.kind === 'array' && !elsewhere.has(slot),
  );
  const bytes = arrays
    .filter(({ space }) => space === 'private')
    .reduce((sum, array) => sum + bytesIn(array), variableBytes(routine));
  const long = arrays.find(isLongTable);
  return long
    ? over(long.values!.length, CONSTRUCTOR_ELEMENTS, `elements in the table ${long.name}`)
    : over(bytes, VARIABLE_BYTES, 'bytes of private arrays and variables');
}

export const excessOfStruct = (members: number, where: string): string | undefined =>
  over(members, STRUCT_MEMBERS, `numbers in ${where}`);

/** As Dawn counts, which is the strictest: a statement and its block are a level each, and so is an `else if`. */
export function excessOfSyntax(source: string): string | undefined {
  /** The levels outside each open block. */
  const outside: number[] = [];
  let [levels, brackets, deepest, isChained] = [0, 0, 0, false];
  for (const [token] of source.matchAll(/\/\/.*|\} else (?:if|\{)|switch 0 \{|[{}()[\]]/g)) {
    if (token === '(' || token === '[') brackets++;
    else if (token === ')' || token === ']') brackets--;
    else if (token === '}') levels = outside.pop()!;
    else if (token === '} else if') isChained = true;
    else if (token === '{' || token === 'switch 0 {') {
      if (!isChained) outside.push(levels);
      levels += isChained || token !== '{' ? 1 : 2;
      isChained = false;
    }
    deepest = Math.max(deepest, levels, outside.length + brackets);
  }
  return over(deepest, NESTING, 'levels of nesting');
}
