// PolyBench's solvers and dynamic programs. Loops are labelled as in products.ts.
type Matrix = Float64Array;

/** A = L U in place, with no pivoting. */
export function lu(n: number, a: Matrix): void {
  for (let k = 0; k < n; k++) {
    // serial
    for (let i = k + 1; i < n; i++) a[i * n + k] /= a[k * n + k]; // parallel
    for (let i = k + 1; i < n; i++) {
      // parallel
      for (let j = k + 1; j < n; j++) a[i * n + j] -= a[i * n + k] * a[k * n + j]; // parallel
    }
  }
}

/** A = L L' in place, column by column. */
export function cholesky(n: number, a: Matrix): void {
  for (let j = 0; j < n; j++) {
    // serial
    for (let i = j; i < n; i++) {
      // parallel
      let rest = a[i * n + j];
      for (let k = 0; k < j; k++) rest -= a[i * n + k] * a[j * n + k]; // serial
      a[i * n + j] = rest;
    }
    const root = Math.sqrt(a[j * n + j]);
    for (let i = j; i < n; i++) a[i * n + j] /= root; // parallel
  }
}

/** A = Q R, by the modified method of Gram and Schmidt. */
export function gramSchmidt(n: number, a: Matrix, q: Matrix, r: Matrix): void {
  for (let k = 0; k < n; k++) {
    // serial
    let norm = 0;
    for (let i = 0; i < n; i++) norm += a[i * n + k] * a[i * n + k]; // serial
    r[k * n + k] = Math.sqrt(norm);
    for (let i = 0; i < n; i++) q[i * n + k] = a[i * n + k] / r[k * n + k]; // parallel
    for (let j = k + 1; j < n; j++) {
      // parallel
      r[k * n + j] = 0;
      for (let i = 0; i < n; i++) r[k * n + j] += q[i * n + k] * a[i * n + j]; // serial
      for (let i = 0; i < n; i++) a[i * n + j] -= q[i * n + k] * r[k * n + j]; // parallel
    }
  }
}

/** Solves L x = b. */
export function trisolv(n: number, l: Matrix, b: Float64Array, x: Float64Array): void {
  for (let i = 0; i < n; i++) {
    // serial
    x[i] = b[i];
    for (let j = 0; j < i; j++) x[i] -= l[i * n + j] * x[j]; // serial
    x[i] /= l[i * n + i];
  }
}

/** All shortest paths, in place. Row and column k are read while others write them. */
export function floydWarshall(n: number, path: Matrix): void {
  for (let k = 0; k < n; k++) {
    // serial
    for (let i = 0; i < n; i++) {
      // serial
      for (let j = 0; j < n; j++) {
        // serial
        path[i * n + j] = Math.min(path[i * n + j], path[i * n + k] + path[k * n + j]);
      }
    }
  }
}
