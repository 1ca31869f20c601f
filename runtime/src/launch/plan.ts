// Picks the variant and block for a launch on one device, or says why that cannot run it.
import { volume, type Artifact, type LaunchValues, type Size3, type Variant } from '../artifact';
import { missingFeature, type Adapter, type ProgramSpec } from '../backend';
import { SuperstepError } from '../errors';
import { sizeOf } from '../memory/elements';
import { padded } from '../memory/pool';
import { touches, type Call } from './call';
import { extras } from './extras';
import { chooseBlock, invalidShape, showSize } from './shape';

export interface Plan extends ProgramSpec {
  /** Absent until `compiled` resolves. */
  program?: unknown;
  compiled?: Promise<void>;
  /** When it was last used, by a count of uses. 0 until its first. */
  used: number;
  /** The launches that are waiting to use it. */
  holds: number;
}

/** Whether the runtime has to find room for some of its arrays there. */
const needsRoom = ({ wgslMemory, privateBytes }: Artifact, { target, limits }: Adapter): boolean =>
  !!(limits.privateBytes && (target === 'wgsl' ? wgslMemory : privateBytes));

/** Puts the launch's sizes into its values, and returns the block. */
export function measure({ artifact, geometry, values }: Call, adapter: Adapter): Size3 {
  let block = chooseBlock(artifact, geometry, adapter.limits);
  if (needsRoom(artifact, adapter)) block = extras().blockWithin(artifact, block, adapter);
  const { threads } = geometry;
  const at = artifact.params.length;
  for (let axis = 0; axis < 3; axis++) values[at + axis] = threads[axis];
  for (let axis = 0; axis < 3; axis++)
    values[at + 3 + axis] = Math.ceil(threads[axis] / block[axis]);
  for (let axis = 0; axis < 3; axis++) values[at + 6 + axis] = block[axis];
  return block;
}

const sharedLengths = ({ artifact, values }: Call): number[] =>
  artifact.shared.map(({ length }) => (typeof length === 'number' ? length : length(values)));

/** The `SS_SHARED_` constants of the sources. */
export const sharedConstants = (
  { shared }: Artifact,
  values: LaunchValues,
): Record<string, number> =>
  Object.fromEntries(
    shared.flatMap(({ length }, i) =>
      typeof length === 'number' ? [] : [[`SS_SHARED_${i}`, length(values)]],
    ),
  );

const unsupported = (
  { name }: Artifact,
  { device }: Adapter,
  reason: string,
  options?: ErrorOptions,
): SuperstepError =>
  new SuperstepError(
    'feature-unsupported',
    `${name} cannot run on "${device.id}": ${reason}`,
    options,
  );

/**
 * Why WebGPU may refuse to compile a kernel. Some implementations take more than they must, so a
 * device that is named still tries. `options` is for the failure of such a try.
 */
export function pastLimits(
  { artifact, constants }: Pick<ProgramSpec, 'artifact' | 'constants'>,
  adapter: Adapter,
  options?: ErrorOptions,
): SuperstepError | undefined {
  if (adapter.target !== 'wgsl') return undefined;
  const most = adapter.limits.sharedBytes;
  const bytes = artifact.shared.reduce(
    (sum, { length, type }, i) =>
      sum + padded(Math.max(sizeOf(type), 4) * (constants[`SS_SHARED_${i}`] ?? length)),
    // The threads of a block agree on a condition through a variable of their own.
    artifact.wgsl?.includes('var<workgroup> ss_vote') ? 16 : 0,
  );
  const reason =
    bytes > most
      ? `it needs ${bytes} bytes of shared memory, which WebGPU counts in multiples of 16, and the device has ${most}.`
      : artifact.wgslExcess;
  return reason ? unsupported(artifact, adapter, reason, options) : undefined;
}

/** Why a device cannot run a launch, if it cannot. With `hasChoice`, also why it might not. */
export function refusal(
  call: Call,
  adapter: Adapter,
  hasChoice = false,
): SuperstepError | undefined {
  const { artifact, operands } = call;
  const { device, limits, target } = adapter;
  const lacks = (reason: string): SuperstepError => unsupported(artifact, adapter, reason);
  const missing = missingFeature(adapter, artifact);
  const who = missing === 'progress' ? `its wait for another block at ${artifact.wait}` : 'it';
  if (missing) return lacks(`${who} needs the feature "${missing}".`);
  const block = measure(call, adapter);
  if (!adapter.hasBinary?.(artifact)) {
    if (!artifact[target])
      return lacks(
        artifact.external
          ? 'it has no source for that device.'
          : `it was built without the target "${target}".`,
      );
    const wanted = { artifact, block, constants: sharedConstants(artifact, call.values) };
    const reason = !artifact.external?.ptx && adapter.whyNoCompiler?.(wanted);
    if (reason)
      return new SuperstepError(
        'device-unavailable',
        `${artifact.name} is not prebuilt for "${device.id}". ${reason}`,
      );
  }
  const arrays = operands.filter(touches).length;
  if (needsRoom(artifact, adapter)) {
    const sharing = operands.every(({ view }) => view) ? sharingOf(call) : undefined;
    const reason = extras().lackOfRoom(call, block, sharing, adapter);
    if (reason) return lacks(reason);
  } else if (arrays > limits.arrays)
    return lacks(`it uses ${arrays} arrays, and the device allows ${limits.arrays}.`);
  if (artifact.nesting! > limits.nesting!)
    return lacks(
      `it has ${artifact.nesting} levels of nesting, and the driver allows ${limits.nesting}.`,
    );

  if (
    volume(block) > limits.blockThreads ||
    block.some((size, axis) => size > limits.blockSize[axis])
  ) {
    const most = `${limits.blockThreads} threads, within ${limits.blockSize.join('x')}`;
    return invalidShape(
      artifact,
      `a block of ${showSize(block)} is too large for "${device.id}", which allows ${most}.`,
    );
  }
  const grid = call.values.slice(artifact.params.length + 3);
  if (artifact.external && limits.gridSize.some((most, axis) => grid[axis] > most)) {
    return invalidShape(
      artifact,
      `"${device.id}" runs at most ${limits.gridSize.join('x')} blocks, and an external kernel cannot be split.`,
    );
  }
  const lengths = sharedLengths(call);
  const empty = lengths.findIndex((length) => length < 1);
  if (empty >= 0) {
    return invalidShape(
      artifact,
      `a block of ${showSize(block)} gives the shared array ${artifact.shared[empty].name} a length of ${lengths[empty]}.`,
    );
  }
  const least = target === 'cuda' || target === 'opencl' ? 2 : 4;
  const bytes = lengths.reduce(
    (sum, length, i) => sum + length * Math.max(sizeOf(artifact.shared[i].type), least),
    0,
  );
  const most = (artifact.dynamicShared && limits.dynamicSharedBytes) || limits.sharedBytes;
  if (bytes > most)
    return lacks(`it needs ${bytes} bytes of shared memory, and the device has ${most}.`);
  return hasChoice
    ? pastLimits({ artifact, constants: sharedConstants(artifact, call.values) }, adapter)
    : undefined;
}

export function sharingOf({ artifact, operands }: Call): number[] | undefined {
  let sharing: number[] | undefined;
  for (const writer of operands) {
    if (!writer.param.writes) continue;
    for (const other of operands) {
      if (other === writer || other.view!.storage !== writer.view!.storage || !touches(other))
        continue;
      sharing ??= artifact.params.map((_, position) => position);
      // Every user of the buffer goes through its first writer.
      sharing[other.position] = sharing[writer.position];
    }
  }
  return sharing;
}

/** Whether the arrays at some positions can move in packets of so many elements. */
export function isAligned(
  { operands }: Call,
  positions: number[] | undefined,
  width: number,
): boolean {
  for (const { view, position } of operands) {
    if (!positions?.includes(position)) continue;
    // Only a buffer of the app's may end within a packet.
    const { shared, byteLength } = view!.storage;
    if (view!.offset % width !== 0 || (shared === 'borrowed' && byteLength % 16 !== 0))
      return false;
  }
  return true;
}

/** For a launch that has passed the kernel's proof. */
export function chooseVariant(call: Call, unpacked: boolean): Variant {
  const { general, proved = general, packed } = call.artifact.variants;
  if (!packed || unpacked) return proved;
  if (packed.multiples?.some(([position, by]) => call.values[position] % by !== 0)) return proved;
  const width = packed.lanes ?? packed.width;
  return !width || isAligned(call, packed.aligned, width) ? packed : proved;
}

export function isSameList(a?: number[], b?: number[]): boolean {
  if (!a || !b || a.length !== b.length) return a === b;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}
