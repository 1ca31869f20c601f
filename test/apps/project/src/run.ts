import { launch } from 'superstep';
import { shade } from './kernels.js';

export async function run(device?: string): Promise<string> {
  const y = new Int32Array(4);
  await launch(shade, { threads: 4, device }, Int32Array.of(1, 20, -7, 70001), y);
  return y.join();
}
