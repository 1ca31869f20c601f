import { globalIdx } from 'superstep';
import { AXES, Ray, Vec, type Ball, type Group } from './geometry';

export const BOUNCES = 6;

function meets({ low, high }: Group, { from, direction }: Ray, limit: number): boolean {
  let [near, far] = [0, limit];
  for (const axis of AXES) {
    const a = (low[axis] - from[axis]) / direction[axis];
    const b = (high[axis] - from[axis]) / direction[axis];
    near = Math.max(near, Math.min(a, b));
    far = Math.min(far, Math.max(a, b));
  }
  return near <= far;
}

function firstHit(scene: Group, ray: Ray): { ball?: Ball; distance: number } {
  let ball: Ball | undefined;
  let distance = Infinity;
  const waiting = [scene];
  while (waiting.length > 0) {
    const group = waiting.pop()!;
    if (!meets(group, ray, distance)) continue;
    for (const one of group.balls) {
      const found = one.distanceAlong(ray);
      if (found !== undefined && found < distance) [ball, distance] = [one, found];
    }
    if (group.halves) waiting.push(group.halves[0], group.halves[1]);
  }
  return { ball, distance };
}

function lightAlong(scene: Group, first: Ray): Vec {
  let [ray, filter] = [first, new Vec(1, 1, 1)];
  for (let bounce = 0; bounce < BOUNCES; bounce++) {
    const { ball, distance } = firstHit(scene, ray);
    if (!ball)
      return filter.tinted(new Vec(0.8 - 0.3 * ray.direction.y, 0.85 - 0.15 * ray.direction.y, 1));
    filter = filter.tinted(ball.colour);
    ray = ball.bounce(ray, distance);
  }
  return new Vec(0, 0, 0);
}

/** It is ordinary code too. */
export function colourAt(
  scene: Group,
  x: number,
  y: number,
  width: number,
  height: number,
  samples: number,
): Vec {
  let sum = new Vec(0, 0, 0);
  for (let sample = 0; sample < samples; sample++) {
    const across = (x + Math.random() - width / 2) / height;
    const up = (height / 2 - y - Math.random()) / height;
    const ray = new Ray(new Vec(0, 2, 7), new Vec(across, up - 0.3, -1.3).unit);
    sum = sum.plus(lightAlong(scene, ray));
  }
  return sum.times(1 / samples);
}

/* @kernel f32 */
export function render(
  scene: Group,
  picture: Float32Array,
  width: number,
  height: number,
  samples: number,
): void {
  const { x, y } = globalIdx;
  const colour = colourAt(scene, x, y, width, height, samples);
  picture.set([colour.x, colour.y, colour.z], 3 * (y * width + x));
}
