// A kernel as a WebAssembly module. `WasmEntry` in the artifact says how it is called.
import { WASM_SLOT_BYTES } from '@superstep/runtime';
import { Lanes } from '../../analysis/lanes';
import { Pauses } from '../../analysis/pauses';
import { isBig, type Builtin, type Kernel, type Length, type Type } from '../../ir/nodes';
import { declaredIn } from '../../ir/walk';
import type { CompiledKernel } from '../../pipeline';
import type { Sequential } from '../../schedule/sequential';
import { GEOMETRY_OFFSETS } from '../c-like/closure';
import { access, assemble, instruction, word, type Code, type Register } from './code';
import { Functions } from './functions';
import { get, Module, SCRATCH, set } from './module';
import { Resuming } from './resuming';
import { Translator } from './routine';
import { heldIn, Registers, scalar, type Value } from './values';
import { widthFor } from './width';

const [VALUES, START, BOX, MAY_PAUSE, SITE, HAS_TABLES] = [0, 1, 2, 7, 8, 9];
const PARAMS: Register[] = Array(HAS_TABLES + 1).fill('i32');

/** A launch gives every number as a double. */
const FROM_DOUBLE: Partial<Record<Type, string>> = {
  bool: '$0 f64.const:0 f64.ne',
  i32: '$0 i32.trunc_sat_f64_s',
  u32: '$0 i32.trunc_sat_f64_u',
  f32: '$0 f32.demote_f64',
};

function launchValue(position: number, type: Type): Code {
  const load = access(isBig(type) ? 'i64.load' : 'f64.load', position * WASM_SLOT_BYTES);
  return assemble(FROM_DOUBLE[type] ?? '$0', [get(VALUES), load]);
}

function writeEntry(cx: Registers, kernel: Kernel, routine: Sequential, lanes: Lanes): void {
  const { module, body } = cx;
  // These are known to be needed only once the rest is written.
  const prologue: Code[] = [];
  const tables: Code[] = [];
  const headBytes: Code[] = [];
  const leaves = new Map<number, Value>();
  const leaf = (expr: Builtin | Length): Value => {
    const position =
      expr.kind === 'length'
        ? kernel.params.indexOf(expr.array.owner ?? expr.array)
        : kernel.params.length + GEOMETRY_OFFSETS[expr.name] + expr.axis;
    if (!leaves.has(position)) {
      const local = body.lasting('i32');
      prologue.push(launchValue(position, 'i32'), set(local));
      leaves.set(position, heldIn('i32', 0, [local]));
    }
    return leaves.get(position)!;
  };
  const pauses = new Pauses(routine.body);
  const resuming = pauses.loops.size > 0 ? new Resuming(cx, pauses, MAY_PAUSE, SITE) : undefined;
  const translator = new Translator(cx, lanes, kernel.options.strict, leaf, resuming);
  translator.functions = new Functions(routine, kernel.options.strict);
  const { variables, memory } = translator;
  body.emit(prologue);
  routine.box.forEach((edge, i) => variables.set(edge, heldIn('i32', 0, [BOX + i])));
  kernel.params.forEach((param, position) => {
    if (param.kind === 'variable')
      return variables.set(param, cx.copy(scalar(param.type, launchValue(position, param.type))));
    const address = [get(VALUES), access('i32.load', position * WASM_SLOT_BYTES + 8)];
    return memory.starts.set(param, cx.copy(scalar('i32', address)).locals[0]);
  });

  let next = assemble('$0 $1 i32.add $2 i32.add', get(START), headBytes, module.tableBytes);
  for (const array of declaredIn(routine.body)) {
    if (array.kind !== 'array' || array.values) continue;
    const start = cx.copy(scalar('i32', next));
    memory.starts.set(array, start.locals[0]);
    next = assemble('$0 $1 i32.add', start.parts, translator.bytesOf(array).parts);
  }
  body.when(assemble('$0 i32.eqz', get(START)), () => body.emit(next, instruction('return')));
  body.emit(get(START), instruction('global.set', 0));
  body.when(assemble('$0 i32.eqz', get(HAS_TABLES)), () => body.emit(tables));
  body.emit(get(START), word(0), access('i32.store'));
  translator.run(routine);
  body.emit(word(0));
  headBytes.push(word(SCRATCH.tables + (resuming?.bytes ?? 0)));
  const copy = '$0 $1 i32.add i32.const:0 $2 memory.init:0,0';
  if (module.hasTables)
    tables.push(assemble(copy, get(START), word(SCRATCH.tables), module.tableBytes));
}

/** An entry point has the name of its variant. */
export function emitWasm(kernels: CompiledKernel[]): Uint8Array {
  const entries = kernels.flatMap((compiled) =>
    compiled
      .inLanes()
      .map(([name, routine]) => ({ compiled, name, routine, lanes: new Lanes(routine, false) })),
  );
  const module = new Module(
    Math.min(...entries.map(({ compiled, routine, lanes }) => widthFor(compiled, routine, lanes))),
  );
  for (const { compiled, name, routine, lanes } of entries) {
    module.call(name, PARAMS, ['i32'], (body) =>
      writeEntry(new Registers(module, body), compiled.kernel, routine, lanes),
    );
    module.export(name);
  }
  return module.finish();
}
