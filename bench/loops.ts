// Ordinary loops, from bound by memory to bound by arithmetic.

export function add(n: number, x: Float32Array, y: Float32Array): void {
  for (let i = 0; i < n; i++) y[i] = x[i] + 1;
}

export function count(n: number, x: Float32Array, y: Float32Array): void {
  let found = 0;
  for (let i = 0; i < n; i++) if (x[i] > 0.99) found++;
  y[0] = found;
}

export function distance(n: number, x: Float32Array, y: Float32Array): void {
  for (let i = 0; i < n; i++) y[i] = Math.sqrt(x[i] * x[i] + 1) / (x[i] + 2);
}

export function wave(n: number, x: Float32Array, y: Float32Array): void {
  for (let i = 0; i < n; i++) y[i] = Math.exp(-x[i]) * Math.sin(x[i]);
}
