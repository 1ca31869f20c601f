// The path tracer of examples/paths, rewritten by hand with flat arrays and scalars.
import { globalIdx } from 'superstep';
import { NEAREST, type Group } from '../examples/paths/geometry';
import { BOUNCES } from '../examples/paths/tracer';

/** A box has 6 floats. Its links are its first ball, the end of its balls, and its two halves or 0. A ball has 8 floats, with a blur of -1 if it is matte. */
export function flatten(
  scene: Group,
): [boxes: Float32Array, links: Int32Array, balls: Float32Array] {
  const [groups, boxes, links, balls]: [Group[], number[], number[], number[]] = [
    [scene],
    [],
    [],
    [],
  ];
  for (const { low, high, balls: own, halves } of groups) {
    boxes.push(low.x, low.y, low.z, high.x, high.y, high.z);
    links.push(balls.length / 8, balls.length / 8 + own.length);
    links.push(...(halves?.map((half) => groups.push(half) - 1) ?? [0, 0]));
    for (const { centre, radius, colour, blur } of own)
      balls.push(centre.x, centre.y, centre.z, radius, colour.x, colour.y, colour.z, blur ?? -1);
  }
  return [Float32Array.from(boxes), Int32Array.from(links), Float32Array.from(balls)];
}

/* @kernel f32 */
export function renderFlat(
  boxes: Float32Array,
  links: Int32Array,
  balls: Float32Array,
  picture: Float32Array,
  width: number,
  height: number,
  samples: number,
): void {
  const { x, y } = globalIdx;
  const waiting = new Int32Array(64);
  let [red, green, blue] = [0, 0, 0];
  for (let sample = 0; sample < samples; sample++) {
    let dx = (x + Math.random() - width / 2) / height;
    let dy = (height / 2 - y - Math.random()) / height - 0.3;
    let dz = -1.3;
    let [ox, oy, oz, r, g, b] = [0, 2, 7, 1, 1, 1];
    for (let bounce = 0; bounce < BOUNCES; bounce++) {
      const scale = 1 / Math.sqrt(dx * dx + dy * dy + dz * dz);
      [dx, dy, dz] = [dx * scale, dy * scale, dz * scale];
      let [hit, distance, count] = [-1, Infinity, 1];
      waiting[0] = 0;
      while (count > 0) {
        const group = waiting[--count];
        const [x0, x1] = [(boxes[6 * group] - ox) / dx, (boxes[6 * group + 3] - ox) / dx];
        const [y0, y1] = [(boxes[6 * group + 1] - oy) / dy, (boxes[6 * group + 4] - oy) / dy];
        const [z0, z1] = [(boxes[6 * group + 2] - oz) / dz, (boxes[6 * group + 5] - oz) / dz];
        const near = Math.max(0, Math.min(x0, x1), Math.min(y0, y1), Math.min(z0, z1));
        const far = Math.min(distance, Math.max(x0, x1), Math.max(y0, y1), Math.max(z0, z1));
        if (!(near <= far)) continue;
        for (let i = links[4 * group]; i < links[4 * group + 1]; i++) {
          const [cx, cy, cz] = [balls[8 * i] - ox, balls[8 * i + 1] - oy, balls[8 * i + 2] - oz];
          const closest = cx * dx + cy * dy + cz * dz;
          const square = closest * closest - (cx * cx + cy * cy + cz * cz) + balls[8 * i + 3] ** 2;
          if (square < 0) continue;
          const found = closest - Math.sqrt(square);
          if (found > NEAREST && found < distance) [hit, distance] = [i, found];
        }
        if (links[4 * group + 2] === 0) continue;
        waiting[count++] = links[4 * group + 2];
        waiting[count++] = links[4 * group + 3];
      }
      if (hit < 0) {
        red += r * (0.8 - 0.3 * dy);
        green += g * (0.85 - 0.15 * dy);
        blue += b;
        break;
      }
      const at = 8 * hit;
      [r, g, b] = [r * balls[at + 4], g * balls[at + 5], b * balls[at + 6]];
      [ox, oy, oz] = [ox + dx * distance, oy + dy * distance, oz + dz * distance];
      const [inverse, blur] = [1 / balls[at + 3], balls[at + 7]];
      const [nx, ny, nz] = [
        (ox - balls[at]) * inverse,
        (oy - balls[at + 1]) * inverse,
        (oz - balls[at + 2]) * inverse,
      ];
      const sy = 1 - 2 * Math.random();
      const [angle, reach] = [2 * Math.PI * Math.random(), Math.sqrt(1 - sy * sy)];
      const [sx, sz] = [reach * Math.cos(angle), reach * Math.sin(angle)];
      const twice = 2 * (dx * nx + dy * ny + dz * nz);
      if (blur < 0) [dx, dy, dz] = [nx + sx, ny + sy, nz + sz];
      else
        [dx, dy, dz] = [
          dx - nx * twice + sx * blur,
          dy - ny * twice + sy * blur,
          dz - nz * twice + sz * blur,
        ];
    }
  }
  const at = 3 * (y * width + x);
  picture[at] = red / samples;
  picture[at + 1] = green / samples;
  picture[at + 2] = blue / samples;
}
