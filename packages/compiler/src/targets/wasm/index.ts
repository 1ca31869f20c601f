// A kernel as a WebAssembly module. `WasmEntry` in the artifact says how it is called.
import { WASM_SLOT_BYTES } from '@superstep/runtime';
import { isBig, type Builtin, type Kernel, type Length, type Type } from '../../ir/nodes';
import { arraysDeclaredIn } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import type { CompiledKernel } from '../../pipeline';
import type { Sequential } from '../../schedule/sequential';
import { GEOMETRY_OFFSETS } from '../c-like/closure';
import { Functions } from './calls';
import { access, assemble, instruction, word, type Code, type Register } from './code';
import { get, Module, SCRATCH, set } from './module';
import { MAY_PAUSE, RESUME_AT, wasmPasses } from './passes';
import { Translator } from './routine';
import { heldIn, Registers, scalar, type Value } from './values';
import { widthFor } from './width';

const [VALUES, START, BOX, HAS_TABLES] = [0, 1, 2, 9];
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

function writeEntry(cx: Registers, kernel: Kernel, routine: Sequential): void {
  const { module, body } = cx;
  // These are known to be needed only once the rest is written.
  const prologue: Code[] = [];
  const tables: Code[] = [];

  const leaves = new Map<number, Value>();
  const leaf = (expr: Builtin | Length): Value => {
    const position =
      expr.kind === 'length'
        ? kernel.params.indexOf(expr.array.owner ?? expr.array)
        : kernel.params.length + GEOMETRY_OFFSETS[expr.name] + expr.axis;
    return getOrInsert(leaves, position, () => {
      const local = body.lasting('i32');
      prologue.push(launchValue(position, 'i32'), set(local));
      return heldIn('i32', 0, [local]);
    });
  };
  const translator = new Translator(cx, new Functions(routine), leaf);
  const { variables, memory } = translator;
  body.emit(prologue);
  [...routine.box, MAY_PAUSE, RESUME_AT].forEach((param, i) =>
    variables.set(param, heldIn(param.type, 0, [BOX + i])),
  );
  kernel.params.forEach((param, position) => {
    if (param.kind === 'variable')
      return variables.set(param, cx.copy(scalar(param.type, launchValue(position, param.type))));
    const address = [get(VALUES), access('i32.load', position * WASM_SLOT_BYTES + 8)];
    return memory.starts.set(param, cx.copy(scalar('i32', address)).locals[0]);
  });

  let next = assemble(
    '$0 $1 i32.add $2 i32.add',
    get(START),
    word(SCRATCH.tables),
    module.tableBytes,
  );
  for (const array of arraysDeclaredIn(routine.body)) {
    const start = cx.copy(scalar('i32', next));
    memory.starts.set(array, start.locals[0]);
    next = assemble('$0 $1 i32.add', start.parts, translator.bytesOf(array).parts);
  }
  body.when(assemble('$0 i32.eqz', get(START)), () => body.emit(next, instruction('return')));
  body.emit(get(START), instruction('global.set', 0));
  body.when(assemble('$0 i32.eqz', get(HAS_TABLES)), () => body.emit(tables));
  body.emit(get(START), word(0), access('i32.store'));
  const [paused] = translator.run(routine);
  body.emit(paused?.parts ?? word(0));
  const copy = '$0 $1 i32.add i32.const:0 $2 memory.init:0,0';
  if (module.hasTables)
    tables.push(assemble(copy, get(START), word(SCRATCH.tables), module.tableBytes));
}

/** An entry point has the name of its variant. */
export function emitWasm(kernels: CompiledKernel[]): Uint8Array {
  const entries = kernels.flatMap((compiled) =>
    compiled.inLanes().map(([name, routine]) => ({ compiled, name, routine })),
  );
  // A kernel's last variant is the one that usually runs.
  const usual = entries.filter(({ compiled }, i) => entries[i + 1]?.compiled !== compiled);
  const module = new Module(
    Math.min(...usual.map(({ compiled, routine }) => widthFor(compiled, routine))),
  );
  for (const {
    compiled: { kernel, passes },
    name,
    routine,
  } of entries) {
    const legal = passes.run(
      `wasm ${name.replace(/^.*_/, '')}`,
      routine,
      wasmPasses(module.lanes, kernel.options),
    );
    module.call(name, PARAMS, ['i32'], (body) =>
      writeEntry(new Registers(module, body), kernel, legal),
    );
    module.export(name);
  }
  return module.finish();
}
