// Prints an artifact as a JavaScript object.
import { checksumOf, type Binary } from '@superstep/runtime';
import { extractMarks } from '../output/marks';
import { javaScriptOf, Raw } from '../output/values';
import type { ArtifactData } from './index';

/** What `superstep build` adds to an artifact. */
export interface Prebuilt {
  binaries: Binary[];
  /** The module's constants that hold the data that several kernels share. */
  constants: Map<string, string>;
}

function sealed(artifact: ArtifactData, { binaries, constants }: Prebuilt): object {
  const whole = { ...artifact, binaries: binaries.length > 0 ? binaries : undefined };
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
