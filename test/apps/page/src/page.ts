import { getDevice, globalIdx, launch } from 'superstep';
import { curve } from '~/curve';
import { run } from './run';
import { share } from './share';

/* @kernel */
function aliased(y: Int32Array) {
  y[globalIdx.x] = curve(globalIdx.x + 5);
}

function inWorker() {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  return new Promise((resolve, reject) =>
    Object.assign(worker, { onmessage: ({ data }) => resolve(data), onerror: reject }),
  );
}

async function report() {
  const { backend, id } = await getDevice(location.hash.slice(1) || undefined);
  const y = new Int32Array(1);
  await launch(aliased, { threads: 1, device: id }, y);
  return { backend, result: await run(id), aliased: y[0] };
}

Object.assign(window, { report, inWorker, share });
document.body.textContent = await run();

import.meta.hot?.accept('./run', async (fresh) => (document.body.textContent = await fresh.run()));
