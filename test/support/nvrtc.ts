// Compiles the CUDA files that are named, for an old and a new GPU. With none, it only loads NVRTC.
import { readFileSync } from 'node:fs';
import { Nvrtc } from '../../runtime/src/backends/cuda/nvrtc';

async function main() {
  const nvrtc = new Nvrtc();
  for (const file of process.argv.slice(2)) {
    for (const architecture of [75, 90]) {
      const cubin = await nvrtc.compile(readFileSync(file, 'utf8'), file, architecture, []);
      console.log(Buffer.from(cubin.subarray(1, 4)).toString());
    }
  }
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
