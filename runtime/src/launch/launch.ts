import type { Artifact } from '../artifact';
import type { SuperstepError } from '../errors';
import { kernelOf, type KernelVersions } from '../kernel';
import { claim } from '../memory/host';
import { Refusal } from '../memory/poison';
import type { View } from '../memory/storage';
import { inTurn } from '../memory/turns';
import { contentsOf, type Vector } from '../memory/vector';
import { IN_NODE } from '../platform';
import { hooks } from '../profile/spans';
import { RECORD, recorders } from '../recorder';
import { Lane } from '../stream';
import { readCall, type Call } from './call';
import { extras, loaded } from './extras';
import { launchAgain, launchNow } from './immediate';
import { noteOrigin } from './origin';
import { launchQueued } from './queued';
import { findRepeat, remember } from './repeats';
import type { LaunchOptions, Shape } from './shape';
import { chooseVersion, inputsOf } from './versions';

/** Arguments as the kernel sees them: a Vector is its array, and a literal is no constant. */
type Unwrapped<Args> = { -readonly [Key in keyof Args]: Unwrap<Args[Key]> };
type Rows<Data, Axes> = Axes extends readonly [number, number, ...infer Rest]
  ? Rows<Data, [number, ...Rest]>[]
  : Data;
type Unwrap<Arg> =
  Arg extends Vector<infer Data>
    ? Data & Rows<Data, Arg['shape']>
    : Arg extends
          ArrayBufferView | number | bigint | string | boolean | ((...args: never[]) => unknown)
      ? Arg
      : Arg extends readonly unknown[]
        ? Unwrapped<Arg>
        : Unwrapped<Arg> & Arg;

/** Nothing has run, so the outputs stay as they were. The calls that were counting on them fail too. */
function refuse(
  artifact: Artifact | undefined,
  args: unknown[],
  inputs: unknown[] | undefined,
  failure: SuperstepError,
): Promise<never> {
  // With a wrong count, nothing tells which arguments were meant as outputs.
  const counted =
    artifact && args.length >= artifact.required && args.length <= artifact.arguments.length;
  const outputs = (counted ? artifact.params : []).flatMap((param, position) =>
    param.array && param.writes ? [inputs ? inputs[position] : args[param.argument ?? NaN]] : [],
  );
  const views = outputs.flatMap((output) => contentsOf(output)?.view ?? []);
  const refusal = new Refusal(views);
  void inTurn(views, () => refusal.begin(failure));
  for (const release of outputs.filter(ArrayBuffer.isView).map(claim))
    queueMicrotask(() => release(failure));
  return refusal.until(Promise.reject(failure));
}

const writtenBy = ({ operands }: Call): View[] =>
  operands.flatMap(({ param, view }) => (param.writes && view) || []);

/**
 * Runs a kernel on many threads. The promise resolves when the work is complete and the typed arrays
 * hold the results. Every failure rejects it, and so does an abort of its `signal`.
 */
export function launch<
  const Args extends unknown[],
  Fn extends (...params: NoInfer<Unwrapped<Args>>) => void,
>(
  kernel: Fn & (Args['length'] extends Parameters<Fn>['length'] ? unknown : 'too many arguments'),
  shape: Shape,
  ...args: Args
): Promise<void> {
  const recorder = recorders.capture ?? (shape as LaunchOptions)?.tape;
  if (recorder?.[RECORD]) return recorder[RECORD](kernel, shape, args);
  let artifact: Artifact | undefined;
  let inputs: unknown[] | undefined;
  let call: Call;
  let versions: KernelVersions;
  try {
    versions = kernelOf(kernel);
    artifact = versions[0];
    inputs = inputsOf(artifact, args);
    // A profile tells launches apart by their geometry. A browser's own cost would hide the gain.
    const repeat = IN_NODE && !hooks.kernels && findRepeat(versions, shape, inputs);
    if (IN_NODE && repeat) {
      loaded?.checkObjects(repeat.call.artifact, args);
      const done = launchAgain(repeat);
      if (done) return repeat.call.geometry.stream?.add(done) ?? done;
    }
    if (versions.length > 1) artifact = chooseVersion(versions, shape, args);
    if (artifact !== versions[0]) inputs = inputsOf(artifact, args);
    call = readCall(artifact, shape, args, inputs);
  } catch (error) {
    const refused = refuse(artifact, args, inputs, error as SuperstepError);
    const { stream } = Object(shape) as LaunchOptions;
    return stream instanceof Lane ? stream.add(refused) : refused;
  }
  const announced = hooks.kernels?.announce(call.geometry);
  let refusal: Refusal | undefined;
  let launched = launchNow(call);
  if (IN_NODE && launched) remember(versions, shape, inputs, call);
  launched ??= launchQueued(call, (refusal = new Refusal(writtenBy(call))));
  noteOrigin(call, launch);
  let done = call.records ? call.records.copyBack(launched) : launched;
  if (artifact.log) done = extras().printAfter(done, artifact, call.operands.at(-1)!.view!);
  if (announced) done = announced(done);
  if (refusal) done = refusal.until(done);
  const { stream } = call.geometry;
  return stream ? stream.add(done) : done;
}
