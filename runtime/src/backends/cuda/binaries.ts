// Picks among the cubins and the PTX of a prebuilt kernel.
import type { Artifact, Binary } from '../../artifact';
import { defines, type ProgramSpec } from '../../backend';
import { sizeOf } from '../../memory/elements';

/** A cubin runs on later GPUs of its major version only. PTX runs on all later ones, but loads slowly. */
export function binariesFor({ binaries = [] }: Artifact, architecture: number): Binary[] {
  const major = (capability: number): number => Math.floor(capability / 10);
  const rank = ({ target, device }: Binary): number => {
    const [kind, digits] = device.split('_');
    const capability = Number(digits);
    if (target !== 'cuda' || capability > architecture) return 0;
    return kind === 'compute' ? 1 : major(capability) === major(architecture) ? capability : 0;
  };
  return binaries
    .filter((binary) => rank(binary) > 0)
    .sort((a, b) => rank(b) - rank(a) || Number(!!a.anyBlock) - Number(!!b.anyBlock));
}

export function chooseBinary(spec: ProgramSpec, architecture: number): Binary | undefined {
  const all = defines(spec);
  const ofAnyBlock = all.filter((option) => option.startsWith('-DSS_ALIASED'));
  return binariesFor(spec.artifact, architecture).find(
    (binary) => binary.defines === (binary.anyBlock ? ofAnyBlock : all).join(' '),
  );
}

/** What a binary for any block needs. */
export const dynamicSharedBytes = ({ artifact, constants }: ProgramSpec): number =>
  artifact.shared.reduce(
    (sum, { type }, i) => sum + (constants[`SS_SHARED_${i}`] ?? 0) * sizeOf(type),
    0,
  );
