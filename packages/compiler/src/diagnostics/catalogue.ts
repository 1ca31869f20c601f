// Every build error. A key is the error's stable code. docs/errors.md is generated from this file.
import { LIMITS } from '../limits';

export interface Wording {
  message: string;
  fix: string;
}

/** `invalid`: the code breaks a rule. `unsupported`: kernels lack it. `internal`: our fault. */
export type Category = 'invalid' | 'unsupported' | 'internal';

function entry<Args extends unknown[]>(
  category: Category,
  cause: string,
  word: (...args: Args) => [message: string, fix: string],
): { category: Category; cause: string; word: (...args: Args) => Wording } {
  return {
    category,
    cause,
    word: (...args) => {
      const [message, fix] = word(...args);
      return { message, fix };
    },
  };
}

const TYPES = 'a number, a boolean, a typed array, or arrays, objects and classes of those';

const TYPE_FIXES = new Map([
  ['string', "List the strings that it can be: 'fast' | 'exact'."],
  ['Vector', 'Pass the Vector to launch(), for a parameter that is declared as its array.'],
]);

/** By what was found in place of a number. */
const MISMATCH_FIXES = new Map([
  ['an array', 'Index it.'],
  ['undefined', 'Give it a value. To allow a read outside an array, write `array[i] ?? fallback`.'],
  ['null', 'Give it a value.'],
  ['a bigint', 'Convert it with Number(...), or the other side with BigInt(...).'],
  [
    'a string',
    'A string can only be stored in a record, compared with === or `switch`, and logged.',
  ],
]);

export const CATALOGUE = {
  'syntax-error': entry(
    'invalid',
    'the file, or one that it imports, does not parse',
    (reason: string) => [`The file does not parse: ${reason}`, 'Correct the syntax.'],
  ),
  'misplaced-marker': entry('invalid', '`@kernel` is not in front of a function', () => [
    'This @kernel marker is not in front of a function.',
    'Put it directly before a function declaration, function expression or arrow function. A method cannot be a kernel.',
  ]),
  'invalid-option': entry(
    'invalid',
    'a word after a marker is unknown or malformed',
    (word: string, reason: string, fix?: string) => [
      `The marker option \`${word}\` ${reason}.`,
      fix ??
        'The options are block=256 or block=16x16, occupancy=2, schedule=off, targets=cuda+js, f32, f64, unchecked, wraps, fastmath, strict and grad. Put prose before @kernel or on another line.',
    ],
  ),
  'missing-type': entry(
    'invalid',
    'a parameter or a captured array has no known type',
    (name: string) => [
      `The type of \`${name}\` is not known.`,
      `Annotate its declaration (with JSDoc in a JavaScript file) as ${TYPES}.`,
    ],
  ),
  'unsupported-type': entry(
    'unsupported',
    'a type that kernels lack, such as `string` or `Map`',
    (type: string, fix?: string) => [
      /^(an?|the) /.test(type)
        ? `A kernel has no type for ${type}.`
        : `The type \`${type}\` cannot be used in a kernel.`,
      fix ?? TYPE_FIXES.get(type) ?? `Use ${TYPES}.`,
    ],
  ),
  'unsupported-syntax': entry(
    'unsupported',
    'syntax that kernels lack, such as `try`',
    (what: string, fix: string) => [`${what} cannot be used in a kernel.`, fix],
  ),
  'unknown-name': entry('invalid', 'a global that kernels lack, such as `Date`', (name: string) => [
    `\`${name}\` is not available in a kernel.`,
    /^(Weak)?(Map|Set)$/.test(name)
      ? 'Use an array: `includes` finds a value, and a small whole number can be an index.'
      : /^(Date|JSON|String|performance|parse\w+|structuredClone)$/.test(name)
        ? 'Do this outside the kernel, and pass the result as an argument.'
        : "Declare it in this file, or import it from 'superstep' if it is a built-in.",
  ]),
  'unknown-member': entry(
    'invalid',
    'a use of a member that the object lacks, or a record that lacks one of its type',
    (name: string) => [
      `This object has no member \`${name}\`.`,
      'Give the object all of its members where it is made.',
    ],
  ),
  'artifact-version': entry(
    'invalid',
    'an imported module was prebuilt by a newer Superstep',
    (file: string, format: string, known: number) => [
      `${file} was prebuilt in format ${format}, and this compiler reads format ${known}.`,
      'Update superstep.',
    ],
  ),
  'artifact-damaged': entry(
    'invalid',
    'an imported module is not as `superstep build` wrote it',
    (file: string) => [
      `The helpers in ${file} have been changed or damaged since it was built.`,
      'Build or install it again.',
    ],
  ),
  'unresolved-import': entry(
    'invalid',
    'a module that a kernel needs cannot be found, or lacks the export',
    (reason: string) => [
      `${reason}.`,
      'Check the path and the name. Relative paths, tsconfig paths and installed packages are searched.',
    ],
  ),
  'unmarked-helper': entry(
    'invalid',
    'an imported function has no `@device` marker, and is from a package or uses a variable of its module',
    (name: string, isData: boolean) =>
      isData
        ? [
            `\`${name}\` can change, and the imported function that uses it is not marked as a helper for kernels.`,
            `Put /* @device */ before the exported function, or pass it \`${name}\` as an argument.`,
          ]
        : [
            `\`${name}\` comes from a package, and is not marked as a helper for kernels.`,
            'Put /* @device */ before its declaration, which must have a name, or copy it into your project.',
          ],
  ),
  'unsupported-call': entry(
    'unsupported',
    'a call of a function that is not known at build time',
    (name: string) => [
      `\`${name}\` cannot be called in a kernel.`,
      'A kernel can call Math functions, built-ins, and functions that are known at build time and never reassigned.',
    ],
  ),
  'argument-count': entry(
    'invalid',
    'too few arguments for a helper, or a wrong number for a built-in',
    (name: string, expected: number, given: number) => [
      `\`${name}\` takes ${expected} argument${expected === 1 ? '' : 's'}, but is given ${given}.`,
      'Pass a value for each parameter, or give the parameter a default.',
    ],
  ),
  recursion: entry(
    'unsupported',
    'recursion of a form that a device cannot run',
    (name: string, reason: string) => [
      `\`${name}\` calls itself, ${reason}.`,
      'Write it as a loop.',
    ],
  ),
  'too-complex': entry(
    'unsupported',
    `more than ${LIMITS.nesting} levels of nesting, ${LIMITS.nodes.toLocaleString('en')} syntax nodes with helpers inlined, ${LIMITS.specialisations} specialisations, or ${LIMITS.fields.toLocaleString('en')} numbers in a record`,
    (limit: string) => [
      `The kernel passes the compiler's limit of ${limit}.`,
      'Split the kernel, or replace repeated code with a loop.',
    ],
  ),
  'type-mismatch': entry(
    'invalid',
    'an array, an object, a string or a bigint where a number belongs, or the reverse',
    (expected: string, found: string) => [
      `Expected ${expected}, but this is ${found}.`,
      (expected.startsWith('a number') && MISMATCH_FIXES.get(found)) || `Use ${expected} here.`,
    ],
  ),
  'shared-object': entry(
    'unsupported',
    'an object is changed through one name and seen through another, where a device must copy it',
    (name: string, isArray: boolean) => [
      `This changes ${isArray ? 'an array' : 'an object'} that ${/ /.test(name) ? name : `\`${name}\``} may also hold. A device keeps a copy there, which would miss the change.`,
      isArray
        ? 'Store a copy, made with `slice()`, or change the array before it is stored.'
        : 'Keep the index of the object instead, or change it before it is stored or chosen. If a copy is meant, write { ...object }.',
    ],
  ),
  'shared-scratch': entry(
    'unsupported',
    'a variable from outside that the kernel writes would carry a value between threads, or out of the launch',
    (name: string, isOutside: boolean) =>
      isOutside
        ? [
            `A kernel writes \`${name}\`, and each thread has its own copy, so this would not see what it wrote.`,
            'Write a result to an array that the kernel takes as an argument. Declare scratch space in the function that uses it.',
          ]
        : [
            `This may read \`${name}\` before its thread has set it. The kernel writes it, so each thread has its own copy, and no value can come from another.`,
            'Set it first. To add up across threads, use `atomic.add` on an array. For a value from the host, use a variable that the kernel does not write.',
          ],
  ),
  'kernel-returns-value': entry('invalid', 'a kernel returns a value', () => [
    'A kernel cannot return a value.',
    'Store the result in an array argument.',
  ]),
  'maybe-undefined': entry(
    'invalid',
    "a variable or a helper's result may have no value",
    (what: string) => [
      `${what} may be undefined here.`,
      'Give it a value on every path, even if that is `undefined`.',
    ],
  ),
  'read-only': entry(
    'invalid',
    'an assignment to a constant, a table, a capture or a built-in',
    (name: string, reason: string) => [
      `\`${name}\` cannot be assigned: ${reason}.`,
      'Assign to a local variable declared with `let`, or to an element of an array.',
    ],
  ),
  'shadowed-capture': entry(
    'unsupported',
    'a helper reads a variable whose name is shadowed at the kernel',
    (name: string) => [
      `A helper reads \`${name}\`, but at the kernel that name means something else.`,
      'Rename one of the two variables.',
    ],
  ),
  'private-memory': entry(
    'unsupported',
    'the private arrays that one place in the source makes are too large together',
    (count: number, capacity: number) => [
      `A thread may keep ${count} of these arrays, with room for ${capacity} elements in each, and the limit is ${LIMITS.private} elements in all.`,
      'State less room with /* @capacity N */, here or where they are kept, or pass the table as an argument.',
    ],
  ),
  'array-length': entry(
    'invalid',
    "a private or shared array's length is not constant, or is out of bounds",
    (space: 'shared' | 'private') => [
      space === 'shared'
        ? `The length of a shared array must be made of constants and blockDim, and be from 1 to ${LIMITS.shared}.`
        : `The length of a private array must be a constant from 1 to ${LIMITS.private}.`,
      'Use a `const` with a whole value, or pass the array as an argument. An array with an element for each warp needs one for each thread, since a warp may be 1.',
    ],
  ),
  'shared-in-loop': entry('unsupported', '`shared` is called in a loop', () => [
    'A shared array cannot be created inside a loop.',
    'Create it before the loop, and pass it to any helper that needs it.',
  ]),

  'fractional-integer': entry(
    'invalid',
    'a variable or a field that is declared as an integer may get a fraction',
    (name: string, type: string) => [
      `\`${name}\` is declared as ${type}, but this value may be a fraction.`,
      `Convert it with ${type}(...), or declare \`${name}\` as a number.`,
    ],
  ),
  'bigint-range': entry('invalid', 'a bigint needs more than 64 bits', (what: string) => [
    `${what} does not fit 64 bits.`,
    'Cast with i64(...) or u64(...), or cut it with BigInt.asIntN or BigInt.asUintN.',
  ]),
  'mixed-equality': entry('invalid', '`===` may compare a boolean with a number', () => [
    'One side of this comparison may be a boolean and the other a number, which are never equal.',
    'Convert the boolean with Number(...), or test the number with `!== 0`.',
  ]),
  'matrix-shape': entry(
    'invalid',
    'a cooperative matrix does not suit its block',
    (reason: string) => [
      `This cooperative matrix cannot be built: ${reason}.`,
      'For example, use cooperativeMatrix(64, 64) in a kernel with block=128.',
    ],
  ),
  'spin-wait': entry(
    'invalid',
    'a loop waits for another thread, as a spin lock does',
    (array: string) => [
      `This loop waits for another thread to change \`${array}\`, but that thread may not run until this one has ended.`,
      'In place of a lock, use one atomic operation such as atomic.add, or retry atomic.compareExchange with the value that it returned. In place of a flag, use a barrier within a block, or a second launch.',
    ],
  ),
  'divergent-barrier': entry(
    'invalid',
    'some threads of a block may miss a barrier or a warp operation',
    (what: 'barrier' | 'warp operation' | 'multiplyAdd') => [
      `Some threads of a block may not reach this ${what}${what === 'multiplyAdd' ? ' with the same arguments' : ''}.`,
      {
        barrier:
          'Let every thread reach it: move the condition inside the superstep, or the barrier out of the condition.',
        'warp operation':
          'Let every thread reach it, and put the condition into its argument: warp.sum(active ? x : 0).',
        multiplyAdd:
          'The whole block multiplies one pair of tiles. Let no thread index decide which.',
      }[what],
    ],
  ),
  'not-differentiable': entry(
    'unsupported',
    'a `grad` kernel has something whose gradient cannot be computed',
    (what: string, fix: string) => [`A grad kernel cannot have ${what}.`, fix],
  ),
  'misplaced-loop-marker': entry(
    'invalid',
    '`@gpu` or `@force_gpu` is not in front of a loop, or of a call of `map`, `filter`, `reduce` or `forEach`',
    (marker: string) => [
      `This @${marker} marker is not in front of a loop or a call that can be offloaded.`,
      'Put it directly before a `for` loop, or a statement that calls `.map`, `.filter`, `.reduce` or `.forEach` with no `?.`, outside any kernel or @device helper. A function takes /* @kernel */.',
    ],
  ),
  'loop-dependence': entry(
    'invalid',
    'the iterations of a marked loop or call depend on each other',
    (reason: string, fix: string | undefined, method?: string) => [
      `This ${method ? `\`${method}\`` : 'loop'} is not parallel: ${reason}.`,
      `${fix ?? 'Write the results to another array.'} Or else ${method ? '' : 'mark an inner loop, or '}remove the marker.`,
    ],
  ),
  'loop-unsupported': entry(
    'unsupported',
    'a marked loop or call has something that no device runs',
    (reason: string, fix: string | undefined, method?: string) => [
      `This ${method ? `\`${method}\`` : 'loop'} cannot be offloaded: ${reason}.`,
      `${fix ?? 'Do that part in a loop of its own, with no marker.'} Or else remove the marker.`,
    ],
  ),
  'internal-error': entry('internal', 'a bug in Superstep', (stage: string, reason: string) => [
    `The compiler failed in ${stage}: ${reason}`,
    'This is a bug in Superstep. Please report it with this kernel.',
  ]),
};

/** The stable code of a build error. */
export type DiagnosticCode = keyof typeof CATALOGUE;
export type ArgumentsOf<Code extends DiagnosticCode> = Parameters<(typeof CATALOGUE)[Code]['word']>;
