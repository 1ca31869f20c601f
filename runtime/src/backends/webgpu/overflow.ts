// What a program needs for a kernel that is past WebGPU's bindings, or WGSL's private arrays or tables.
import type { ProgramSpec } from '../../backend';
import { decoded } from '../base64';
import { FAULTS_BINDING } from './arguments';
import type { WebGpuDriver } from './driver';
import { poolsFor } from './pools';
import { dispatchStaged } from './staged';

/** The arrays of a pool have one type in WGSL, so each can go by the name of the first. */
function pooledSource({ artifact, pools = [] }: ProgramSpec, source: string): string {
  const names = artifact.wgslBindings!;
  const renamed = new Map(pools.flatMap((pool, i) => (pool < 0 ? [] : [[names[i], names[pool]]])));
  return source.replace(
    /(?<![\w.])\w+(?=\[)|(?<=(?<!\w)\()\w+(?=\)\[)/g,
    (name) => renamed.get(name) ?? name,
  );
}

/** The bindings of the tables and of the private arrays, which follow those of the arguments. */
function overflowBindings({ artifact }: ProgramSpec): { tables?: number; spilled?: number } {
  const { tables, threadBytes } = artifact.wgslMemory!;
  const first = FAULTS_BINDING + 1 + artifact.wgslBindings!.filter(Boolean).length;
  return { tables: tables ? first : undefined, spilled: threadBytes ? first + 1 : undefined };
}

async function uploadTables(driver: WebGpuDriver, tables: string): Promise<GPUBuffer> {
  const bytes = decoded(tables);
  const buffer = await driver.allocate(bytes.length);
  await driver.upload(buffer, 0, bytes).catch((error) => {
    buffer.destroy();
    throw error;
  });
  return buffer;
}

export const OVERFLOW = {
  dispatchStaged,
  overflowBindings,
  pooledSource,
  poolsFor,
  uploadTables,
};
