import { devices } from 'superstep';
import { run } from './run';

void devices().then(async (found) => {
  const device = found.find(({ id }) => id === 'webgpu');
  postMessage({ onGpu: !!device, result: await run(device?.id) });
});
