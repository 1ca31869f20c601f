// Heat leaves a square plate through its cold edges. Nothing here knows of Superstep:
// the one option in package.json is what speeds it up.
import { createHash } from 'node:crypto';

/** The time step, over the square of the grid's spacing. It is stable up to 1/4. */
const RATE = 0.2;

function diffuse(plate: Float64Array, n: number, steps: number): Float64Array {
  let next: Float64Array = new Float64Array(n * n);
  for (let step = 0; step < steps; step++) {
    for (let y = 1; y < n - 1; y++) {
      for (let x = 1; x < n - 1; x++) {
        const i = y * n + x;
        const around = plate[i - 1] + plate[i + 1] + plate[i - n] + plate[i + n];
        next[i] = plate[i] + RATE * (around - 4 * plate[i]);
      }
    }
    [plate, next] = [next, plate];
  }
  return plate;
}

const [n = 1025, steps = 1000] = process.argv.slice(2).map(Number);
if (!(Number.isInteger(n) && n >= 3 && n <= 16_385 && Number.isInteger(steps) && steps >= 0)) {
  console.error('Usage: npm start -- [points along a side, from 3 to 16385] [time steps]');
  process.exit(2);
}

// One arch of a sine keeps its shape as it cools, so the exact answer is known.
const arch = (k: number): number => Math.sin((Math.PI * Math.min(k, n - 1 - k)) / (n - 1));
const plate = Float64Array.from({ length: n * n }, (_, i) => arch(i % n) * arch(Math.floor(i / n)));
const exact = arch(n >> 1) ** 2 * Math.exp(-2 * (Math.PI / (n - 1)) ** 2 * RATE * steps);

const start = performance.now();
const cooled = diffuse(plate, n, steps);
console.log(`Time    ${Math.round(performance.now() - start)} ms`);
console.log(`Centre  ${cooled[(n >> 1) * (n + 1)].toFixed(6)}, and exactly ${exact.toFixed(6)}`);
console.log(`Digest  ${createHash('sha1').update(cooled).digest('hex')}`);
