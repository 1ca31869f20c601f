// A kernel's schedules, and why it has no better one, as lines of the plan.
import type { CompiledKernel } from '../pipeline';
import { describeStep } from '../schedule/gpu/steps';

function onGpus(compiled: CompiledKernel): string[] {
  const { forms, obstacles } = compiled.wait ? { forms: [], obstacles: [] } : compiled.schedules();
  const packed = compiled.variants.find(({ role }) => role === 'packed');
  const usual = packed?.lanes
    ? `${packed.lanes} elements a thread`
    : 'a thread for each position, as written';
  return [
    ...forms.map(
      ({ form }, i) =>
        `${i > 0 ? 'or else' : 'where it pays,'} schedule ${i + 1}: ${form.steps.map(describeStep).join('; ')}`,
    ),
    forms.length > 0 ? `or else ${usual}` : usual,
    ...(compiled.fixable.length > 0
      ? ['a large launch is compiled for the length of a short inner loop']
      : []),
    ...obstacles,
  ];
}

export function explainSchedules(compiled: CompiledKernel): string[] {
  const { options, wholeBlocks } = compiled.kernel;
  if (options.unscheduled) return [`no schedule: ${options.unscheduled}`];
  if (wholeBlocks) return ['no schedule: it lays out its own blocks'];
  return [
    ...onGpus(compiled).map((line) => `gpu   ${line}`),
    ...compiled.cpuSchedule().map((line) => `wasm  ${line}`),
  ];
}
