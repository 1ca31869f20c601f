// The functions that an artifact holds: its closures, and what a launch works out from its values.
import { elementBytes } from '../../ir/layout';
import {
  isBig,
  type ArrayVariable,
  type Expr,
  type Kernel,
  type Span,
  type Type,
  type Variable,
} from '../../ir/nodes';
import { arraysDeclaredIn, visitStatements } from '../../ir/walk';
import type { Sequential } from '../../schedule/sequential';
import { atom, call, indent, prefix, type Code } from './code';
import type { Dialect } from './dialect';
import { arrayClass, bitsViewOf, JAVASCRIPT, signed, unsigned, viewOf } from './javascript';
import type { Printer } from './printer';
import { BURNS, isKept } from './suspension';
import { Unit } from './unit';

/** Where each built-in's x stands among the values that follow the parameters'. */
export const GEOMETRY_OFFSETS: Record<string, number> = { globalDim: 0, gridDim: 3, blockDim: 6 };

function builtinDeclarations(printer: Printer, count: number): string[] {
  return [...printer.builtins].map(
    ([local, { name, axis }]) =>
      `const ${local} = ss_values[${count + GEOMETRY_OFFSETS[name] + axis}] | 0;`,
  );
}

function scalarArgument({ type }: Variable, position: number, strict: boolean): string {
  const value = atom(`ss_values[${position}]`);
  if (type === 'bool') return `${value.text} !== 0`;
  if (type === 'f32' && strict) return call('Math.fround', value).text;
  return (type === 'i32' ? signed(value) : type === 'u32' ? unsigned(value) : value).text;
}

/** A function of the launch's values. It gives one value or a list, which may read only what the launch knows. */
export function emitLaunchFunction(kernel: Kernel, result: Expr | Expr[]): string {
  const exit = { name: 'exit' };
  const unit = new Unit(JAVASCRIPT);
  const printer = unit.printer({
    name: 'launch',
    params: kernel.params,
    results: [],
    body: [],
    exit,
  });
  const texts = [result].flat().map((expr) => printer.text(expr));
  const text = Array.isArray(result) ? `[${texts.join(', ')}]` : texts[0];
  const used = new Set(text.match(/\w+/g));
  const locals = kernel.params.flatMap((param, i) => {
    const name = param.kind === 'array' ? printer.lengthName(param) : printer.name(param);
    return used.has(name) ? [`const ${name} = ss_values[${i}];`] : [];
  });
  const lines = [
    ...unit.support(text),
    ...locals,
    ...builtinDeclarations(printer, kernel.params.length),
    `return ${text};`,
  ];
  return ['(ss_values) => {', ...indent(lines), '}'].join('\n');
}

const typed = (value: Code, type: Type): Code =>
  type === 'i32' ? signed(value) : type === 'u32' ? unsigned(value) : prefix('+', value);

/** A dialect for what outlasts a call. A saved number states its type again, or the engine would box it. */
const KEEPING: Dialect = {
  ...JAVASCRIPT,
  table: (name, _, values) => `const ${name} = (ss_kept.${name} ??= [${values.join(', ')}]);`,
  element(printer, array, index, loads) {
    if (!isKept(array)) return JAVASCRIPT.element!(printer, array, index, loads);
    const slot = atom(`ss_kept[${printer.text(index)}]`);
    if (!loads || isBig(array.element)) return slot;
    return array.element === 'bool' ? prefix('!', prefix('!', slot)) : typed(slot, array.element);
  },
};

/** `mark` gives the text that ties a statement to its source. With `checking`, it needs a probe. */
export function emitClosure(
  kernel: Kernel,
  routine: Sequential,
  mark: (at: Span) => string,
  checking = false,
): string {
  const options = { ...kernel.options, strict: kernel.options.strict || checking };
  const unit = new Unit(KEEPING);
  const owned = arraysDeclaredIn(routine.body);
  const printer = unit.printer(routine, { options, mark });
  const body = printer.body();
  // Private arrays are made once, and cleared where the source makes them.
  const arrays = owned.map(
    (array, i) =>
      `const ${printer.name(array)} = (ss_kept[${1 + i}] ??= new ${arrayClass(array)}(${printer.text(array.length!)}));`,
  );
  const atomicViews = new Map<ArrayVariable, ArrayVariable[]>();
  visitStatements(routine.body, (stmt) => {
    if (stmt.kind !== 'atomic') return;
    const buffer = stmt.array.owner ?? stmt.array;
    atomicViews.set(buffer, [...(atomicViews.get(buffer) ?? []), bitsViewOf(stmt.array)]);
  });
  const locals = kernel.params.flatMap((param, i) => {
    const name = printer.name(param);
    if (param.kind === 'variable') return [[name, scalarArgument(param, i, options.strict)]];
    const wanted = [...(param.fields?.map(viewOf) ?? []), ...(atomicViews.get(param) ?? [])];
    const views = [...new Set(wanted)].map((view) => [
      printer.name(view),
      `new ${arrayClass(view)}(${name}.buffer, ${name}.byteOffset, ${name}.byteLength / ${elementBytes(view)})`,
    ]);
    return [
      [name, `ss_arrays[${i}]`],
      [printer.lengthName(param), `ss_values[${i}] | 0`],
      ...views,
    ];
  });
  const edges = routine.box.map((edge) => printer.name(edge));
  // An engine that cannot tell that x is an integer counts the innermost loop in doubles.
  const cut = kernel.wholeBlocks ? [] : edges.slice(0, 2);
  locals.push(...cut.map((edge) => [edge, `ss_${edge} | 0`]));
  if (routine.params.includes(BURNS))
    locals.push([printer.name(BURNS), 'ss_kept[0] === undefined ? 0 : -1']);
  const lines = [
    'ss_kept ??= [];',
    ...unit.support(body.join()).flatMap((definition) => definition.split('\n')),
    ...locals.map(([name, value]) => `const ${name} = ${value};`),
    ...builtinDeclarations(printer, kernel.params.length),
    ...arrays,
    ...body,
  ];
  const params = [
    'ss_values',
    'ss_arrays',
    'ss_fail',
    ...edges.map((edge) => (cut.includes(edge) ? `ss_${edge}` : edge)),
  ].join(', ');
  const closure = [`(${params}, ss_kept) => {`, ...indent(lines), '}'].join('\n');
  return checking ? `(ss_probe) => ${closure}` : closure;
}
