// Running totals, and reductions with an operator.
import type { Vector } from 'superstep';
import { kernelOf, show } from 'superstep/internal';
import type { Batch, KernelFunction } from './batch';
import { Call, type CallOptions } from './call';
import { chunksOf, THREADS } from './chunks';
import { combine, type Combinable, type Pass } from './combine';
import { isCpu } from './cpu';
import { INTEGERS, type Data, type ElementType, type Operand, type Like } from './operands';
import { scanOnCpu } from './scan-cpu';
import { DOUBLES_ONCE, nodesFor, WORDS_ONCE } from './scan-once';

/** A kernel whose body is a call of `combine`. */
export type OperatorKernel<Type extends Combinable> = (pass: Pass<Type>) => void;

/** Options of `scan`. */
export interface ScanOptions<Type extends Combinable = Combinable> extends CallOptions {
  /** Each result leaves its own element out, and the first is the identity. */
  exclusive?: boolean | undefined;
  /** It is addition by default. */
  operator?: OperatorKernel<Type> | undefined;
}

/* @kernel block=256 unchecked targets=-wasm-js wraps */
function addition<T extends Int32Array | Float32Array | Float64Array>(pass: Pass<T>): void {
  combine(pass, (a, b) => a + b, 0);
}

type Launched = Partial<{ [Key in keyof Pass<Int32Array>]: Vector | number | boolean }>;

function passOf(batch: Batch, type: ElementType, given: Launched): Launched {
  const none = batch.scratch(type, 0);
  return { input: none, totals: none, scans: false, inPlace: false, exclusive: false, ...given };
}

function totalsOf(
  batch: Batch,
  operator: KernelFunction,
  type: ElementType,
  input: Vector,
  most?: number,
): Vector {
  const { length } = input;
  const { grid, tiles } = chunksOf(length, Infinity, most);
  const output = batch.scratch(type, grid);
  batch.launch(
    operator,
    { grid, block: THREADS },
    passOf(batch, type, { input, output, length, tiles }),
  );
  return output;
}

/** With no `input`, it works in place. */
export function issueScan(
  batch: Batch,
  type: ElementType,
  { input, output }: { input?: Vector; output: Vector },
  exclusive: boolean,
  operator?: KernelFunction,
): void {
  if (!operator && isCpu(batch.device)) return scanOnCpu(batch, type, input, output, exclusive);
  const { length } = output;
  const common = {
    ...(input && { input }),
    output,
    length,
    exclusive,
    scans: true,
    inPlace: !input,
  };
  if (!operator && batch.device.features.includes('progress')) {
    const { kernel, tile } = type === 'f64' ? DOUBLES_ONCE : WORDS_ONCE;
    const tiles = Math.ceil(length / tile);
    const totals = batch.scratch(type, nodesFor(tiles));
    const zeros = batch.scratch('i32', totals.length + 1);
    return batch.launch(
      kernel,
      { grid: tiles },
      passOf(batch, type, { ...common, totals, tiles }),
      zeros,
    );
  }
  const { grid, tiles } = chunksOf(length);
  const kernel = operator ?? addition;
  const totals = grid > 1 && { totals: totalsOf(batch, kernel, type, input ?? output) };
  batch.launch(
    kernel,
    { grid, block: THREADS },
    passOf(batch, type, { ...common, ...totals, tiles }),
  );
}

const EXAMPLE = 'a kernel such as (pass: Pass<Float32Array>) => combine(pass, (a, b) => a * b, 1)';

/** Checks an operator, and the input against the types that it was compiled for. */
function inputFor(call: Call<CallOptions>, x: Data, operator: unknown): Operand {
  let versions: ReturnType<typeof kernelOf> = [];
  try {
    versions = kernelOf(operator);
  } catch (error) {
    if ((error as { code?: string }).code !== 'not-a-kernel') throw error;
  }
  const typeOf = ({ params }: (typeof versions)[number]): unknown =>
    params.find(({ name, argument }) => argument === 0 && name.endsWith('.input'))?.type;
  const suits = versions.every(
    (one) =>
      typeOf(one) &&
      one.wholeBlocks &&
      one.required === 1 &&
      (one.block ?? [THREADS, 1, 1]).join() === `${THREADS},1,1`,
  );
  if (versions.length === 0 || !suits)
    throw call.invalid(
      `the operator must be ${EXAMPLE}, marked and with no block, but is ${show(operator)}.`,
    );
  const types = [...INTEGERS, 'f32', 'f64'].filter((type) =>
    versions.some((one) => typeOf(one) === type),
  );
  const input = call.array('x', x, 'reads', types as ElementType[]);
  call.launches(versions.find((one) => typeOf(one) === input.type)!);
  return input;
}

/** Puts the running totals of `x` in `out`, which may be `x`. */
export async function scan<Type extends Combinable>(
  x: Data<Type>,
  out: Like<Type>,
  options?: ScanOptions<NoInfer<Type>>,
): Promise<void> {
  const call = new Call('scan', options, ['exclusive', 'operator']);
  const { operator } = call.options;
  const exclusive = call.oneOf('exclusive', [false, true]);
  const input =
    operator === undefined
      ? call.array('x', x, 'reads', ['i32', 'u32', 'f32', 'f64'])
      : inputFor(call, x, operator);
  const output = call.array('out', out, 'replaces', input);
  call.checkLength(output, input.length, 'as x has');
  if (!operator) call.computesWith(input);
  // A sum has the same bits with a sign as without.
  const type = !operator && input.type === 'u32' ? 'i32' : input.type;
  return call.run(
    (batch) => {
      const arrays = {
        input: input.isSame(output) ? undefined : input.as(type),
        output: output.as(type),
      };
      issueScan(batch, type, arrays, exclusive, operator);
    },
    { inPlace: [input, output] },
  );
}

/** Combines all the elements, in their order. With none, it gives the operator's identity. */
export async function reduce<Type extends Combinable>(
  x: Data<Type>,
  operator: OperatorKernel<NoInfer<Type>>,
  options?: CallOptions,
): Promise<number> {
  const call = new Call('reduce', options);
  const input = inputFor(call, x, operator);
  return call.run(async (batch) => {
    let totals = totalsOf(batch, operator, input.type, input.vector);
    if (totals.length > 1) totals = totalsOf(batch, operator, input.type, totals, 1);
    return (await batch.read<Combinable>(totals))[0];
  });
}
