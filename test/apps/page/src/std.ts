import { globalIdx, launch, Vector } from 'superstep';
import { autotune, random, sort, sum } from 'superstep/std';

/* @kernel */
function roll(dice: Int32Array) {
  dice[globalIdx.x] = Math.floor(6 * random(7, globalIdx.x, 0));
}

const device = location.hash.slice(1);
const dice = new Vector(Int32Array, 300);
let runs = 0;
const best = await autotune({
  name: 'roll',
  device,
  variants: { roll },
  reset: () => dice.write(new Int32Array(300)),
  run: (kernel) => (runs++, launch(kernel, { threads: 300, device }, dice)),
  result: () => dice.read(),
});
await launch(best, { threads: 300, device }, dice);
await sort(dice, { device });
const plain = Int32Array.from({ length: 300 }, (_, i) => 6 * random(7, i, 0)).sort();
const agrees = `${await dice.read()}` === `${plain}`;
const adds = (await sum(dice, { device })) === plain.reduce((a, b) => a + b);
document.body.textContent = `sorted ${agrees}, summed ${adds}, ${runs} runs`;
