// Prints an artifact as a JavaScript object.
import { checksumOf, type Binary } from '@superstep/runtime';
import { extractMarks } from '../output/marks';
import { javaScriptOf, Raw } from '../output/values';
import type { ArtifactData } from './index';

/** What `superstep build` adds to an artifact. */
export interface Prebuilt {
  binaries: Binary[];
  ofSchedule(position: number): Binary[];
  /** The module's constants that hold the data that several kernels share. */
  constants: Map<string, string>;
}

function sealed(artifact: ArtifactData, { binaries, ofSchedule, constants }: Prebuilt): object {
  const ifAny = (some: Binary[]): Binary[] | undefined => (some.length > 0 ? some : undefined);
  const schedules = artifact.schedules?.map((one, i) => ({
    ...one,
    code: { ...one.code, binaries: ifAny(ofSchedule(i)) },
  }));
  const whole = { ...artifact, schedules, binaries: ifAny(binaries) };
  const printed = whole.binaries?.map((binary) =>
    constants.has(binary.data) ? { ...binary, data: new Raw(constants.get(binary.data)!) } : binary,
  );
  return { ...whole, binaries: printed, checksum: checksumOf(whole) };
}

/** With the marks from which a source map is made. */
export const printWithMarks = (artifact: ArtifactData, prebuilt?: Prebuilt): string =>
  javaScriptOf(prebuilt ? sealed(artifact, prebuilt) : artifact);

export const printArtifact = (artifact: ArtifactData): string =>
  extractMarks(printWithMarks(artifact)).text;
