// npm start -- [photo.png] [edges.png]
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { launch, Vector } from 'superstep';
import { findEdges, findEdgesPlainly } from './filters';
import { drawPicture, readPicture, writePicture } from './picture';

/** The best of a few runs, in milliseconds. The first includes compiling. */
async function time(work: () => unknown): Promise<number> {
  let best = Infinity;
  for (let run = 0; run < 4; run++) {
    const start = performance.now();
    await work();
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

/** Also through a link. */
function isSameFile(...paths: [string, string]): boolean {
  const [a, b] = paths.map((path) => statSync(path, { bigint: true, throwIfNoEntry: false }));
  return !!a && a.dev === b?.dev && a.ino === b.ino;
}

async function main(args: string[]): Promise<void> {
  // npm runs scripts in the package's folder, and says where the user was.
  const locate = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);
  const [input, output] = [args[0] && locate(args[0]), locate(args[1] ?? 'edges.png')];
  if (args.length > 2 || args[0]?.startsWith('-'))
    throw new Error('Usage: npm start -- [photo.png] [edges.png]');
  if (input && isSameFile(input, output))
    throw new Error(`The result would overwrite ${input}. Name another file after it.`);
  const { width, height, grey } = input ? readPicture(input) : drawPicture();

  using source = Vector.from(grey);
  using result = new Vector(Float32Array, grey.length);
  const kernelMs = await time(() =>
    launch(findEdges, [width, height], source, result, width, height),
  );
  const edges = new Float32Array(grey.length);
  const copyingMs = await time(() =>
    launch(
      findEdges,
      { threads: [width, height], device: result.device },
      grey,
      edges,
      width,
      height,
    ),
  );

  const expected = new Float32Array(grey.length);
  const plainMs = await time(() => findEdgesPlainly(grey, expected, width, height));
  const error = expected.reduce((most, value, i) => Math.max(most, Math.abs(value - edges[i])), 0);
  if (!(error < 1e-4)) throw new Error(`The kernel differs from the plain loop by ${error}.`);
  writePicture(output, { width, height, grey: edges });

  const compared = (ms: number): string =>
    `${ms.toFixed(2)} ms, a speed-up of ${(plainMs / ms).toFixed(1)}x`;
  console.log(`Picture      ${width} x ${height}, ${input ?? 'drawn here'}`);
  console.log(`Device       ${result.device!.id} (${result.device!.name})`);
  console.log(`Plain loop   ${plainMs.toFixed(2)} ms`);
  console.log(`Kernel       ${compared(kernelMs)}`);
  console.log(`With copies  ${compared(copyingMs)}`);
  console.log(`Wrote ${output}`);
}

await main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
