// Every build error. A key is the error's stable code.

export interface Wording {
  message: string;
  fix: string;
}

/** `invalid`: the code breaks a rule. `unsupported`: kernels lack it. `internal`: our fault. */
export type Category = 'invalid' | 'unsupported' | 'internal';

function entry<Args extends unknown[]>(
  category: Category,
  word: (...args: Args) => [message: string, fix: string],
): { category: Category; word: (...args: Args) => Wording } {
  return {
    category,
    word: (...args) => {
      const [message, fix] = word(...args);
      return { message, fix };
    },
  };
}

const TYPES =
  'number, boolean, i32, u32, f32, f64, Int32Array, Uint32Array, Float32Array or Float64Array';

const TYPE_FIXES = new Map([
  ['number[]', 'Use a typed array, such as Float32Array.of(1, 2, 1).'],
  ['Vector', 'Pass the Vector to launch(), for a parameter that is declared as its typed array.'],
]);

/** By what was found in place of a number. */
const MISMATCH_FIXES = new Map([
  [
    'an array',
    'Index it. An array cannot be chosen at run time or put in another: branch where it is used, or use one flat array.',
  ],
  ['undefined', 'Give it a value. To allow a read outside an array, write `array[i] ?? fallback`.'],
]);

export const CATALOGUE = {
  'syntax-error': entry('invalid', (reason: string) => [
    `The file does not parse: ${reason}`,
    'Correct the syntax.',
  ]),
  'misplaced-marker': entry('invalid', () => [
    'This @kernel marker is not in front of a function.',
    'Put it directly before a function declaration, function expression or arrow function. A method cannot be a kernel.',
  ]),
  'invalid-option': entry('invalid', (word: string, reason: string) => [
    `The marker option \`${word}\` ${reason}.`,
    'The options are block=256 or block=16x16, f64, unchecked, fastmath and strict. Put prose before @kernel or on another line.',
  ]),
  'missing-type': entry('invalid', (name: string) => [
    `The type of \`${name}\` is not known.`,
    `Annotate its declaration (with JSDoc in a JavaScript file) as ${TYPES}.`,
  ]),
  'unsupported-type': entry('unsupported', (type: string) => [
    `The type \`${type}\` cannot be used in a kernel.`,
    TYPE_FIXES.get(type) ?? `Use ${TYPES}.`,
  ]),
  'unsupported-syntax': entry('unsupported', (what: string, fix: string) => [
    `${what} cannot be used in a kernel.`,
    fix,
  ]),
  'unknown-name': entry('invalid', (name: string) => [
    `\`${name}\` is not available in a kernel.`,
    "Declare it in this file, or import it from 'superstep' if it is a built-in.",
  ]),
  'unsupported-call': entry('unsupported', (name: string) => [
    `\`${name}\` cannot be called in a kernel.`,
    'A kernel can call Math functions, built-ins, and functions of this file that are never reassigned.',
  ]),
  'math-random': entry('unsupported', () => [
    'Math.random cannot be used in a kernel: threads share no generator.',
    'Use a counter-based generator, such as random(seed, stream, counter) of superstep/std, or pass random numbers in an array.',
  ]),
  'argument-count': entry('invalid', (name: string, expected: number, given: number) => [
    `\`${name}\` takes ${expected} argument${expected === 1 ? '' : 's'}, but is given ${given}.`,
    'Pass a value for each parameter, or give the parameter a default.',
  ]),
  recursion: entry('unsupported', (name: string) => [
    `\`${name}\` calls itself.`,
    'Write it as a loop.',
  ]),
  'too-complex': entry('unsupported', (limit: string) => [
    `The kernel passes the compiler's limit of ${limit}.`,
    'Split the kernel, or replace repeated code with a loop.',
  ]),
  'type-mismatch': entry('invalid', (expected: string, found: string) => [
    `Expected ${expected}, but this is ${found}.`,
    (expected.startsWith('a number') && MISMATCH_FIXES.get(found)) || `Use ${expected} here.`,
  ]),
  'kernel-returns-value': entry('invalid', () => [
    'A kernel cannot return a value.',
    'Store the result in an array argument.',
  ]),
  'maybe-undefined': entry('invalid', (what: string) => [
    `${what} may be undefined here.`,
    'Give it a value on every path before it is used.',
  ]),
  'read-only': entry('invalid', (name: string, reason: string) => [
    `\`${name}\` cannot be assigned: ${reason}.`,
    'Assign to a local variable declared with `let`, or to an element of an array.',
  ]),
  'shadowed-capture': entry('unsupported', (name: string) => [
    `A helper reads \`${name}\`, but at the kernel that name means something else.`,
    'Rename one of the two variables.',
  ]),
  'array-length': entry('invalid', (space: 'shared' | 'private', limit: number) => [
    space === 'shared'
      ? `The length of a shared array must be made of constants and blockDim, and be from 1 to ${limit}.`
      : `The length of a private array must be a constant from 1 to ${limit}.`,
    'Use a `const` with a whole value, or pass the array as an argument.',
  ]),
  'shared-in-loop': entry('unsupported', () => [
    'A shared array cannot be created inside a loop.',
    'Create it before the loop, and pass it to any helper that needs it.',
  ]),
  'fractional-index': entry('invalid', (array: string) => [
    `This index into \`${array}\` may be a fraction.`,
    'Round it with Math.floor(...) or `| 0`.',
  ]),
  'fractional-integer': entry('invalid', (name: string, type: string) => [
    `\`${name}\` is declared as ${type}, but this value may be a fraction.`,
    `Convert it with ${type}(...), or declare \`${name}\` as a number.`,
  ]),
  'ambiguous-number': entry('invalid', (name: string) => [
    `\`${name}\` is used as an integer here, but its type, number, makes it a float.`,
    `Declare it as \`${name}: i32\` or \`${name}: u32\`; or as f32 or f64 if it may be a fraction.`,
  ]),
  'mixed-equality': entry('invalid', () => [
    'One side of this comparison may be a boolean and the other a number, which are never equal.',
    'Convert the boolean with Number(...), or test the number with `!== 0`.',
  ]),
  'divergent-barrier': entry('invalid', () => [
    'Some threads of a block may not reach this barrier.',
    'Let every thread reach it: move the condition inside the superstep, or the barrier out of the condition.',
  ]),
  'internal-error': entry('internal', (stage: string, reason: string) => [
    `The compiler failed in ${stage}: ${reason}`,
    'This is a bug in Superstep. Please report it with this kernel.',
  ]),
};

export type DiagnosticCode = keyof typeof CATALOGUE;
export type ArgumentsOf<Code extends DiagnosticCode> = Parameters<(typeof CATALOGUE)[Code]['word']>;
