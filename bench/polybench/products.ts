// PolyBench's matrix products, from their definitions. Matrices are n by n, row by row.
// Each loop ends in a model-labelled word: whether its iterations are independent while the outer loops stand still.
type Matrix = Float64Array;

/** C = alpha A B + beta C */
export function gemm(n: number, a: Matrix, b: Matrix, c: Matrix, alpha = 1.5, beta = 1.2): void {
  for (let i = 0; i < n; i++) {
    // parallel
    for (let j = 0; j < n; j++) c[i * n + j] *= beta; // parallel
    for (let k = 0; k < n; k++) {
      // serial
      for (let j = 0; j < n; j++) c[i * n + j] += alpha * a[i * n + k] * b[k * n + j]; // parallel
    }
  }
}

/** D = alpha A B C + beta D */
export function twoProducts(
  n: number,
  a: Matrix,
  b: Matrix,
  c: Matrix,
  d: Matrix,
  ab: Matrix,
  alpha = 1.5,
  beta = 1.2,
): void {
  for (let i = 0; i < n; i++) {
    // parallel
    for (let j = 0; j < n; j++) {
      // parallel
      let sum = 0;
      for (let k = 0; k < n; k++) sum += alpha * a[i * n + k] * b[k * n + j]; // serial
      ab[i * n + j] = sum;
    }
  }
  for (let i = 0; i < n; i++) {
    // parallel
    for (let j = 0; j < n; j++) {
      // parallel
      let sum = beta * d[i * n + j];
      for (let k = 0; k < n; k++) sum += ab[i * n + k] * c[k * n + j]; // serial
      d[i * n + j] = sum;
    }
  }
}

function multiply(n: number, a: Matrix, b: Matrix, product: Matrix): void {
  for (let i = 0; i < n; i++) {
    // parallel
    for (let j = 0; j < n; j++) {
      // parallel
      product[i * n + j] = 0;
      for (let k = 0; k < n; k++) product[i * n + j] += a[i * n + k] * b[k * n + j]; // serial
    }
  }
}

/** G = (A B) (C D) */
export function threeProducts(
  n: number,
  a: Matrix,
  b: Matrix,
  c: Matrix,
  d: Matrix,
  ab: Matrix,
  cd: Matrix,
  g: Matrix,
): void {
  multiply(n, a, b, ab);
  multiply(n, c, d, cd);
  multiply(n, ab, cd, g);
}

/** The lower half of C = alpha A A' + beta C */
export function syrk(n: number, a: Matrix, c: Matrix, alpha = 1.5, beta = 1.2): void {
  for (let i = 0; i < n; i++) {
    // parallel
    for (let j = 0; j <= i; j++) c[i * n + j] *= beta; // parallel
    for (let k = 0; k < n; k++) {
      // serial
      for (let j = 0; j <= i; j++) c[i * n + j] += alpha * a[i * n + k] * a[j * n + k]; // parallel
    }
  }
}

/** The lower half of C = alpha (A B' + B A') + beta C */
export function syr2k(n: number, a: Matrix, b: Matrix, c: Matrix, alpha = 1.5, beta = 1.2): void {
  for (let i = 0; i < n; i++) {
    // parallel
    for (let j = 0; j <= i; j++) c[i * n + j] *= beta; // parallel
    for (let k = 0; k < n; k++) {
      // serial
      for (let j = 0; j <= i; j++) {
        // parallel
        c[i * n + j] += alpha * (a[j * n + k] * b[i * n + k] + b[j * n + k] * a[i * n + k]);
      }
    }
  }
}

/** B = alpha A' B, for a lower triangular A with ones on its diagonal */
export function trmm(n: number, a: Matrix, b: Matrix, alpha = 1.5): void {
  for (let i = 0; i < n; i++) {
    // serial
    for (let j = 0; j < n; j++) {
      // parallel
      for (let k = i + 1; k < n; k++) b[i * n + j] += a[k * n + i] * b[k * n + j]; // serial
      b[i * n + j] *= alpha;
    }
  }
}

/** C = alpha A B + beta C, for a symmetric A of which the lower half is stored */
export function symm(n: number, a: Matrix, b: Matrix, c: Matrix, alpha = 1.5, beta = 1.2): void {
  for (let i = 0; i < n; i++) {
    // parallel
    for (let j = 0; j < n; j++) {
      // parallel
      let sum = 0;
      for (let k = 0; k <= i; k++) sum += a[i * n + k] * b[k * n + j]; // serial
      for (let k = i + 1; k < n; k++) sum += a[k * n + i] * b[k * n + j]; // serial
      c[i * n + j] = alpha * sum + beta * c[i * n + j];
    }
  }
}

/** Multiplies the last axis of an n by n by n tensor with C. */
export function doitgen(n: number, a: Float64Array, c: Matrix, result: Float64Array): void {
  for (let r = 0; r < n; r++) {
    // parallel
    for (let q = 0; q < n; q++) {
      // parallel
      for (let p = 0; p < n; p++) {
        // parallel
        let sum = 0;
        for (let s = 0; s < n; s++) sum += a[(r * n + q) * n + s] * c[s * n + p]; // serial
        result[(r * n + q) * n + p] = sum;
      }
    }
  }
}

/** y = A' (A x) */
export function atax(
  n: number,
  a: Matrix,
  x: Float64Array,
  y: Float64Array,
  ax: Float64Array,
): void {
  for (let i = 0; i < n; i++) y[i] = 0; // parallel
  for (let i = 0; i < n; i++) {
    // serial
    ax[i] = 0;
    for (let j = 0; j < n; j++) ax[i] += a[i * n + j] * x[j]; // serial
    for (let j = 0; j < n; j++) y[j] += a[i * n + j] * ax[i]; // parallel
  }
}

/** x1 += A y1, and x2 += A' y2 */
export function mvt(
  n: number,
  a: Matrix,
  x1: Float64Array,
  x2: Float64Array,
  y1: Float64Array,
  y2: Float64Array,
): void {
  for (let i = 0; i < n; i++) {
    // parallel
    for (let j = 0; j < n; j++) x1[i] += a[i * n + j] * y1[j]; // serial
  }
  for (let i = 0; i < n; i++) {
    // parallel
    for (let j = 0; j < n; j++) x2[i] += a[j * n + i] * y2[j]; // serial
  }
}
