import { AXES, Ball, Vec, type Group } from './geometry';

const MOST_IN_A_LEAF = 3;

function grouped(balls: Ball[]): Group {
  const corner = (pick: typeof Math.min, side: number): Vec => {
    const [x, y, z] = AXES.map((axis) =>
      pick(...balls.map(({ centre, radius }) => centre[axis] + side * radius)),
    );
    return new Vec(x, y, z);
  };
  const [low, high] = [corner(Math.min, -1), corner(Math.max, 1)];
  if (balls.length <= MOST_IN_A_LEAF) return { low, high, balls };
  const size = high.minus(low);
  const longest = AXES.reduce((a, b) => (size[b] > size[a] ? b : a));
  const sorted = balls.toSorted((a, b) => a.centre[longest] - b.centre[longest]);
  const half = balls.length >> 1;
  return {
    low,
    high,
    balls: [],
    halves: [grouped(sorted.slice(0, half)), grouped(sorted.slice(half))],
  };
}

/** A spiral of small balls around a large mirror, on a ball that is the ground. */
export function makeScene(count = 200): Group {
  const small = Array.from({ length: count }, (_, i) => {
    const [angle, reach] = [2.4 * i, 1.2 + 0.3 * Math.sqrt(i)];
    const [r, g, b] = [0, 2, 4].map((shift) => 0.55 + 0.4 * Math.cos(0.37 * i + shift));
    const centre = new Vec(
      reach * Math.cos(angle),
      0.18 - reach ** 2 / 120,
      reach * Math.sin(angle),
    );
    return new Ball(centre, 0.18, new Vec(r, g, b), i % 4 === 0 ? 0.2 : undefined);
  });
  const mirror = new Ball(new Vec(0, 0.9, 0), 0.9, new Vec(0.9, 0.9, 0.85), 0);
  const ground = grouped([new Ball(new Vec(0, -60, 0), 60, new Vec(0.5, 0.5, 0.5))]);
  const all = new Vec(99, 199, 99);
  return {
    low: all.times(-1),
    high: all,
    balls: [],
    halves: [ground, grouped([mirror, ...small])],
  };
}
