export class Vec {
  constructor(
    readonly x: number,
    readonly y: number,
    readonly z: number,
  ) {}

  /** Any direction, all equally likely. */
  static anywhere(): Vec {
    const height = 1 - 2 * Math.random();
    const angle = 2 * Math.PI * Math.random();
    const reach = Math.sqrt(1 - height * height);
    return new Vec(reach * Math.cos(angle), height, reach * Math.sin(angle));
  }

  plus({ x, y, z }: Vec): Vec {
    return new Vec(this.x + x, this.y + y, this.z + z);
  }

  minus({ x, y, z }: Vec): Vec {
    return new Vec(this.x - x, this.y - y, this.z - z);
  }

  times(factor: number): Vec {
    return new Vec(this.x * factor, this.y * factor, this.z * factor);
  }

  tinted({ x, y, z }: Vec): Vec {
    return new Vec(this.x * x, this.y * y, this.z * z);
  }

  dot({ x, y, z }: Vec): number {
    return this.x * x + this.y * y + this.z * z;
  }

  get unit(): Vec {
    return this.times(1 / Math.sqrt(this.dot(this)));
  }
}

export class Ray {
  constructor(
    readonly from: Vec,
    readonly direction: Vec,
  ) {}

  at(distance: number): Vec {
    return this.from.plus(this.direction.times(distance));
  }
}

/** A ray that leaves a surface must not hit it again through rounding. */
export const NEAREST = 0.002;

export class Ball {
  /** With no `blur` it is matte. With one it is a mirror, which is perfect at 0. */
  constructor(
    readonly centre: Vec,
    readonly radius: number,
    readonly colour: Vec,
    readonly blur?: number,
  ) {}

  distanceAlong({ from, direction }: Ray): number | undefined {
    const offset = this.centre.minus(from);
    const closest = offset.dot(direction);
    const square = closest * closest - offset.dot(offset) + this.radius * this.radius;
    if (square < 0) return undefined;
    const distance = closest - Math.sqrt(square);
    return distance > NEAREST ? distance : undefined;
  }

  bounce(ray: Ray, distance: number): Ray {
    const point = ray.at(distance);
    const normal = point.minus(this.centre).times(1 / this.radius);
    const scatter = Vec.anywhere();
    if (this.blur === undefined) return new Ray(point, normal.plus(scatter).unit);
    const mirrored = ray.direction.minus(normal.times(2 * ray.direction.dot(normal)));
    return new Ray(point, mirrored.plus(scatter.times(this.blur)).unit);
  }
}

/** A box around some balls. It holds them itself, or has two halves. */
export interface Group {
  low: Vec;
  high: Vec;
  balls: Ball[];
  halves?: [Group, Group];
}

export const AXES = ['x', 'y', 'z'] as const;
