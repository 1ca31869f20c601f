// The peers from npm. They run in a worker, since they need a browser's globals.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Unavailable } from '../../errors';
import type { Peer, Run } from '../../run';
import { Worker } from '../worker';
import type { Request } from './library';

const SCRIPT = join(__dirname, 'bench-peers.cjs');
const worker = new Worker(process.execPath, [SCRIPT], 45);

/** A library on WebGPU if the run is, and otherwise as WebAssembly. */
export function npmPeer(
  peer: Request['peer'],
  { device, small }: Run,
  task: string,
  size: number,
  target?: number,
): Peer {
  const onGpu = device.backend === 'webgpu';
  return {
    name: onGpu || peer.includes(',') ? peer : `${peer}, Wasm`,
    target,
    async ask() {
      if (!existsSync(SCRIPT)) throw new Unavailable(`There is no ${SCRIPT}.`);
      return worker.ask({ peer, task, size, onGpu, brief: small } satisfies Request);
    },
  };
}
