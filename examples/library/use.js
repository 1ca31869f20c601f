// The library's user needs no plugin: plain `node use.js` runs this.
import { distance, nearest } from 'superstep-example-library';

const cities = { Oslo: [59.91, 10.75], Cairo: [30.04, 31.24], Lima: [-12.05, -77.04] };
const ships = [
  [35, 25],
  [0, -90],
  [57, 3],
];

const pack = (places) => Float32Array.from(places.flat());
const found = await nearest(pack(ships), pack(Object.values(cities)));
ships.forEach((ship, i) => {
  const [name, city] = Object.entries(cities)[found[i]];
  console.log(`${ship} is ${Math.round(distance(...ship, ...city))} km from ${name}`);
});
