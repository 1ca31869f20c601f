// Objects, helpers and the standard library work in a kernel.
// The plain loop allocates each vector, and the kernel none.
import { globalDim, globalIdx, launch } from 'superstep';
import { vec3, type Vec3 } from 'superstep/std';

interface Sphere {
  centre: Vec3;
  radius: number;
  colour: Vec3;
}

const SUN = { x: -0.48, y: 0.8, z: -0.36 };
const FAR = 1e9;

function distanceTo({ centre, radius }: Sphere, from: Vec3, ray: Vec3): number {
  const offset = vec3.sub(centre, from);
  const along = vec3.dot(offset, ray);
  const depth = radius ** 2 - vec3.dot(offset, offset) + along ** 2;
  return depth > 0 && along > 0 ? along - Math.sqrt(depth) : FAR;
}

/* @kernel f32 */
function trace(pixels: Uint32Array, spheres: Sphere[]): void {
  const { x, y } = globalIdx;
  let from = vec3.of(0, 1.2, -6);
  let ray = vec3.normalize(vec3.of(x - globalDim.x / 2, globalDim.y / 3 - y, globalDim.x));
  let light = vec3.splat(0);
  let weight = 1;

  for (let bounce = 0; bounce < 3; bounce++) {
    let [nearest, distance] = [-1, FAR];
    for (let k = 0; k < spheres.length; k++) {
      const reach = distanceTo(spheres[k], from, ray);
      if (reach < distance) [nearest, distance] = [k, reach];
    }
    if (nearest < 0) break;
    const { centre, colour } = spheres[nearest];
    from = vec3.add(from, vec3.scale(ray, distance));
    const normal = vec3.normalize(vec3.sub(from, centre));
    const lit = 0.1 + Math.max(vec3.dot(normal, SUN), 0);
    light = vec3.add(light, vec3.scale(colour, 0.6 * weight * lit));
    ray = vec3.reflect(ray, normal);
    weight *= 0.4;
  }

  const sky = vec3.mix(vec3.of(0.7, 0.8, 0.9), vec3.of(0.1, 0.3, 0.7), Math.abs(ray.y));
  const { x: r, y: g, z: b } = vec3.add(light, vec3.scale(sky, weight));
  const byte = (value: number): number => Math.min(value, 1) * 255;
  pixels[y * globalDim.x + x] = byte(r) | (byte(g) << 8) | (byte(b) << 16) | (255 << 24);
}

export default async function draw(
  pixels: Uint32Array,
  width: number,
  height: number,
): Promise<void> {
  const spheres = Array.from({ length: 9 }, (_, k) => ({
    centre: vec3.of(2 * Math.cos(0.7 * k), 0, 2 * Math.sin(0.7 * k)),
    radius: 0.62,
    colour: vec3.of(k / 8, 0.3, 1 - k / 8),
  }));
  spheres.push({ centre: vec3.of(0, 0.6, 0), radius: 1.1, colour: vec3.of(1, 0.8, 0.3) });
  await launch(trace, [width, height], pixels, spheres);
}
