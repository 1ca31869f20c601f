// The algorithms of ../kernels.ts as plain loops. They are the peers on the CPU, and the judges of
// every result. Each computes the outputs of rows, or of threads, `first` to `end`.

export function saxpy(
  first: number,
  end: number,
  a: number,
  x: Float32Array,
  y: Float32Array,
): void {
  for (let i = first; i < end; i++) y[i] = a * x[i] + y[i];
}

export function matmul(
  first: number,
  end: number,
  a: Float32Array,
  b: Float32Array,
  c: Float32Array,
  n: number,
): void {
  for (let row = first; row < end; row++) {
    for (let column = 0; column < n; column++) {
      let sum = 0;
      for (let k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
      c[row * n + column] = sum;
    }
  }
}

export function stencil(
  first: number,
  end: number,
  from: Float32Array,
  to: Float32Array,
  width: number,
  height: number,
): void {
  for (let y = Math.max(first, 1); y < Math.min(end, height - 1); y++) {
    for (let x = 1; x < width - 1; x++) {
      const i = y * width + x;
      to[i] = 0.2 * (from[i] + from[i - 1] + from[i + 1] + from[i - width] + from[i + width]);
    }
  }
}

export function mandelbrot(
  first: number,
  end: number,
  counts: Int32Array,
  size: number,
  limit: number,
  left: number,
  step: number,
): void {
  for (let y = first; y < end; y++) {
    for (let x = 0; x < size; x++) {
      const cr = left + x * step;
      const ci = -1.5 + y * step;
      let zr = 0;
      let zi = 0;
      let count = 0;
      while (count < limit && zr * zr + zi * zi <= 4) {
        const next = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = next;
        count++;
      }
      counts[y * size + x] = count;
    }
  }
}

export function nBody(
  first: number,
  end: number,
  bodies: Float32Array,
  forces: Float32Array,
  n: number,
): void {
  for (let i = first; i < end; i++) {
    const x = bodies[4 * i];
    const y = bodies[4 * i + 1];
    const z = bodies[4 * i + 2];
    let fx = 0;
    let fy = 0;
    let fz = 0;
    for (let j = 0; j < n; j++) {
      const dx = bodies[4 * j] - x;
      const dy = bodies[4 * j + 1] - y;
      const dz = bodies[4 * j + 2] - z;
      const inverse = 1 / Math.sqrt(dx * dx + dy * dy + dz * dz + 0.01);
      const pull = bodies[4 * j + 3] * inverse * inverse * inverse;
      fx += dx * pull;
      fy += dy * pull;
      fz += dz * pull;
    }
    forces[3 * i] = fx;
    forces[3 * i + 1] = fy;
    forces[3 * i + 2] = fz;
  }
}

export function blockSums(first: number, end: number, x: Float32Array, sums: Float32Array): void {
  const tile = new Float32Array(256);
  for (let block = first; block < end; block++) {
    for (let t = 0; t < 256; t++) tile[t] = x[block * 256 + t];
    for (let step = 128; step > 0; step >>= 1)
      for (let t = 0; t < step; t++) tile[t] += tile[t + step];
    sums[block] = tile[0];
  }
}

function normal(d: number): number {
  const k = 1 / (1 + 0.2316419 * Math.abs(d));
  const series =
    0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429)));
  const tail = 0.3989422804 * Math.exp(-0.5 * d * d) * k * series;
  return d > 0 ? 1 - tail : tail;
}

export function blackScholes(
  first: number,
  end: number,
  spots: Float32Array,
  strikes: Float32Array,
  years: Float32Array,
  calls: Float32Array,
  rate: number,
  volatility: number,
): void {
  for (let i = first; i < end; i++) {
    const spread = volatility * Math.sqrt(years[i]);
    const d =
      (Math.log(spots[i] / strikes[i]) + (rate + 0.5 * volatility * volatility) * years[i]) /
      spread;
    calls[i] = spots[i] * normal(d) - strikes[i] * Math.exp(-rate * years[i]) * normal(d - spread);
  }
}

// The library's sum and scan, over whole arrays. A total is stored, so that the engine must compute it.

export function sum(x: Float32Array, result: Float64Array): void {
  let total = 0;
  for (let i = 0; i < x.length; i++) total += x[i];
  result[0] = total;
}

export function scan(x: Float32Array, out: Float32Array): void {
  let total = 0;
  for (let i = 0; i < x.length; i++) out[i] = total += x[i];
}
