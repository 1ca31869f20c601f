// A particle step over records. peers/kernels.cu has the same in CUDA C, over the same struct.
import { globalIdx, type f32, type u32 } from 'superstep';

interface Vec3 {
  x: f32;
  y: f32;
  z: f32;
}

export interface Particle {
  position: Vec3;
  velocity: Vec3;
  age: f32;
  bounces: u32;
}

const GRAVITY = { x: 0, y: -9.8, z: 0 };

const along = (from: Vec3, by: Vec3, time: number): Vec3 => ({
  x: from.x + by.x * time,
  y: from.y + by.y * time,
  z: from.z + by.z * time,
});

export function advance(p: Particle, dt: number): void {
  p.velocity = along(p.velocity, GRAVITY, dt);
  p.position = along(p.position, p.velocity, dt);
  p.age += dt;
  if (p.position.y < 0) {
    p.position.y = -p.position.y;
    p.velocity.y *= -0.9;
    p.bounces++;
  }
}

/* @kernel */
export function particleStep(particles: Particle[], dt: f32): void {
  advance(particles[globalIdx.x], dt);
}
