// Loading compiled code. What can go wrong here comes from hand-written sources.
import type { Artifact } from '../../artifact';
import { SuperstepError } from '../../errors';
import { checkSignature, sizeOfArgument } from '../external';
import { fromCString, koffi, outWord } from '../ffi';
import {
  check,
  cuda,
  ERROR_NOT_FOUND,
  JIT_ERROR_LOG_BUFFER,
  JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
  paramInfo,
} from './bindings';

export function loadModule(image: Uint8Array, name: string): number {
  const [module, log] = [outWord(), new Uint8Array(8192)];
  const options = Int32Array.of(JIT_ERROR_LOG_BUFFER, JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
  const values = BigUint64Array.of(koffi.address(log.buffer), BigInt(log.length));
  const status = cuda().cuModuleLoadDataEx(module, image, options.length, options, values);
  if (status !== 0 && log[0] !== 0)
    throw new SuperstepError(
      'compile-failed',
      `The CUDA driver could not compile ${name}.\n${fromCString(log)}`,
    );
  check(status, `loading ${name}`);
  return Number(module[0]);
}

export function findFunction(module: number, entry: string, artifact: Artifact): number {
  const handle = outWord();
  const status = cuda().cuModuleGetFunction(handle, module, entry);
  if (status === ERROR_NOT_FOUND) {
    throw new SuperstepError(
      'compile-failed',
      `The CUDA source has no kernel ${entry}. Declare it as extern "C" __global__.`,
    );
  }
  check(status, `loading ${artifact.name}`);
  const fn = Number(handle[0]);
  const ask = artifact.external && paramInfo();
  if (!ask) return fn;
  const sizes: number[] = [];
  for (const size = outWord(); ask(fn, sizes.length, outWord(), size) === 0;)
    sizes.push(Number(size[0]));
  checkSignature(
    artifact,
    sizes.length,
    sizes.findIndex((size, i) => artifact.params[i] && size !== sizeOfArgument(artifact.params[i])),
  );
  return fn;
}
