// npx superstep run examples/paths/main.ts [samples]
import { writeFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { launch } from 'superstep';
import { makeScene } from './scene';
import { render } from './tracer';

const [WIDTH, HEIGHT, OUTPUT] = [640, 360, 'paths.png'];
const samples = Number(process.argv[2] ?? 32);
if (!Number.isInteger(samples) || samples < 1) {
  console.error(`The number of samples must be a whole number above 0, but is ${process.argv[2]}.`);
  process.exit(1);
}

const picture = new Float32Array(3 * WIDTH * HEIGHT);
const start = performance.now();
await launch(render, [WIDTH, HEIGHT], makeScene(), picture, WIDTH, HEIGHT, samples);
const ms = performance.now() - start;

const data = Buffer.from(
  Uint8ClampedArray.from(picture, (light) => 255 * light ** (1 / 2.2)).buffer,
);
const options = { colorType: 2, inputColorType: 2, inputHasAlpha: false } as const;
writeFileSync(OUTPUT, PNG.sync.write({ width: WIDTH, height: HEIGHT, data } as PNG, options));
console.log(`Wrote ${OUTPUT}: ${samples} samples a pixel in ${ms.toFixed(0)} ms, with compiling.`);
