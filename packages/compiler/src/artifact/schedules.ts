// A kernel's schedules, as its artifact holds them.
import type { ElementType, Param, ScalarType, Schedule } from '@superstep/runtime';
import { deflateSync, strToU8 } from 'fflate/browser';
import type { Expr, Parameter } from '../ir/nodes';
import { constant, select } from '../ir/build';
import type { Target } from '../options';
import { base64 } from '../output/base64';
import { FunctionSource } from '../output/values';
import type { CompiledKernel } from '../pipeline';
import { all, type Form } from '../schedule/gpu/form';
import { emitLaunchFunction } from '../targets/c-like/closure';
import { gpuCodeOf } from './code';
import type { WithSources } from './index';

const describe = (param: Parameter): Param =>
  param.kind === 'variable'
    ? { name: param.name, type: param.type as ScalarType }
    : {
        name: param.name,
        type: param.element as ElementType,
        array: true,
        reads: true,
        writes: true,
        isScratch: true,
      };

const deflated = (bytes: Uint8Array): string => base64(deflateSync(bytes, { level: 4 }));

/** What `Schedule.sizes` gives. */
export const sizesOf = ({ needs, sizes: [first, ...rest] }: Form): Expr[] => [
  select(all(...needs), first, constant(0, 'f64')),
  ...rest,
];

export const schedulesFor = (
  whole: CompiledKernel,
  targets: readonly Target[],
): WithSources<Schedule>[] =>
  whole.schedules().forms.map(({ form, compiled }) => ({
    layout: form.layout,
    sizes: new FunctionSource(emitLaunchFunction(whole.kernel, sizesOf(form))),
    aligned: form.aligned?.map((array) => whole.kernel.params.indexOf(array)),
    code: {
      ...gpuCodeOf(compiled, targets, {
        inSoftware: !form.needsHardware,
        source: (text) => deflated(strToU8(text)),
        module: deflated,
      }),
      params: compiled.kernel.params.slice(whole.kernel.params.length).map(describe),
    },
  }));
