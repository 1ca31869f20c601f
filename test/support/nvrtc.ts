// Compiles a CUDA file for the architectures that follow its name, or for an old and a new GPU.
// With no file, it only loads NVRTC.
import { readFileSync } from 'node:fs';
import { Nvrtc } from '../../runtime/src/backends/cuda/nvrtc';
import { awaiting } from '../../runtime/src/backends/work';

async function main() {
  const nvrtc = new Nvrtc();
  const [file, ...named] = process.argv.slice(2);
  if (!file) return;
  // Nothing runs the code, and optimising it takes most of the time. NVRTC 13, which starts at sm_75, can leave that out.
  const isQuick = !process.env.SUPERSTEP_TEST_THOROUGH && nvrtc.architectures()[0] >= 75;
  const [source, flags] = [readFileSync(file, 'utf8'), isQuick ? ['--Ofast-compile=max'] : []];
  for (const architecture of named.length > 0 ? named.map(Number) : [75, 90]) {
    const cubin = await awaiting(nvrtc.compile(source, file, architecture, flags));
    console.log(Buffer.from(cubin.subarray(1, 4)).toString());
  }
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
