// Compiles a CUDA file for the architectures that follow its name, or for an old and a new GPU.
// With no file, it only loads NVRTC.
import { readFileSync } from 'node:fs';
import { Nvrtc } from '../../runtime/src/backends/cuda/nvrtc';
import { awaiting } from '../../runtime/src/backends/work';

async function main() {
  const nvrtc = new Nvrtc();
  const [file, ...named] = process.argv.slice(2);
  if (!file) return;
  for (const architecture of named.length > 0 ? named.map(Number) : [75, 90]) {
    const cubin = await awaiting(nvrtc.compile(readFileSync(file, 'utf8'), file, architecture, []));
    console.log(Buffer.from(cubin.subarray(1, 4)).toString());
  }
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
