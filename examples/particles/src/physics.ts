import { globalIdx, type f32 } from 'superstep';
import { randomNormal } from 'superstep/std';

/** A particle is x, y and its velocity. */
export const FLOATS = 4;
const SOFTENING = 0.02;
const MASS = 0.1;

/** The pull of the centre, for each unit of distance. */
const pull = (x: number, y: number): number => MASS / (x * x + y * y + SOFTENING) ** 1.5;

/* @kernel f32 */
export function formRing(particles: Float32Array): void {
  const i = globalIdx.x;
  const radius = 0.5 + 0.05 * randomNormal(1, i, 0);
  const angle = randomNormal(1, i, 1);
  const [x, y] = [radius * Math.cos(angle), radius * Math.sin(angle)];
  const turn = Math.sqrt(pull(x, y));
  particles[FLOATS * i] = x;
  particles[FLOATS * i + 1] = y;
  particles[FLOATS * i + 2] = -turn * y;
  particles[FLOATS * i + 3] = turn * x;
}

/* @kernel f32 */
export function move(particles: Float32Array, centre: { x: f32; y: f32 }, dt: f32): void {
  const at = FLOATS * globalIdx.x;
  const [x, y] = [particles[at] - centre.x, particles[at + 1] - centre.y];
  const kick = dt * pull(x, y);
  particles[at + 2] -= kick * x;
  particles[at + 3] -= kick * y;
  particles[at] += dt * particles[at + 2];
  particles[at + 1] += dt * particles[at + 3];
}
