// PolyBench's stencils. Grids have n points along each axis. Loops are labelled as in products.ts.
type Grid = Float64Array;

export function jacobi1d(n: number, a: Grid, b: Grid, steps = 50): void {
  for (let t = 0; t < steps; t++) {
    // serial
    for (let i = 1; i < n - 1; i++) b[i] = (a[i - 1] + a[i] + a[i + 1]) / 3; // parallel
    for (let i = 1; i < n - 1; i++) a[i] = (b[i - 1] + b[i] + b[i + 1]) / 3; // parallel
  }
}

export function jacobi2d(n: number, a: Grid, b: Grid, steps = 100): void {
  for (let t = 0; t < steps; t++) {
    // serial
    for (let i = 1; i < n - 1; i++) {
      // parallel
      for (let j = 1; j < n - 1; j++) {
        // parallel
        const at = i * n + j;
        b[at] = 0.2 * (a[at] + a[at - 1] + a[at + 1] + a[at + n] + a[at - n]);
      }
    }
    for (let i = 1; i < n - 1; i++) {
      // parallel
      for (let j = 1; j < n - 1; j++) {
        // parallel
        const at = i * n + j;
        a[at] = 0.2 * (b[at] + b[at - 1] + b[at + 1] + b[at + n] + b[at - n]);
      }
    }
  }
}

export function heat3d(n: number, a: Grid, b: Grid, steps = 100): void {
  const plane = n * n;
  for (let t = 0; t < steps; t++) {
    // serial
    for (let i = 1; i < n - 1; i++) {
      // parallel
      for (let j = 1; j < n - 1; j++) {
        // parallel
        for (let k = 1; k < n - 1; k++) {
          // parallel
          const at = i * plane + j * n + k;
          const around =
            a[at + plane] + a[at - plane] + a[at + n] + a[at - n] + a[at + 1] + a[at - 1];
          b[at] = a[at] + 0.125 * (around - 6 * a[at]);
        }
      }
    }
    [a, b] = [b, a];
  }
}

/** Maxwell's equations on a Yee grid, with a source along the first row. */
export function fdtd2d(n: number, ex: Grid, ey: Grid, hz: Grid, steps = 100): void {
  for (let t = 0; t < steps; t++) {
    // serial
    for (let j = 0; j < n; j++) ey[j] = t; // parallel
    for (let i = 1; i < n; i++) {
      // parallel
      for (let j = 0; j < n; j++) ey[i * n + j] -= 0.5 * (hz[i * n + j] - hz[(i - 1) * n + j]); // parallel
    }
    for (let i = 0; i < n; i++) {
      // parallel
      for (let j = 1; j < n; j++) ex[i * n + j] -= 0.5 * (hz[i * n + j] - hz[i * n + j - 1]); // parallel
    }
    for (let i = 0; i < n - 1; i++) {
      // parallel
      for (let j = 0; j < n - 1; j++) {
        // parallel
        const at = i * n + j;
        hz[at] -= 0.7 * (ex[at + 1] - ex[at] + ey[at + n] - ey[at]);
      }
    }
  }
}

/** Diffusion by alternating directions: a tridiagonal solve down each column, and then along each row. */
export function adi(n: number, u: Grid, v: Grid, p: Grid, q: Grid, steps = 20, r = 0.4): void {
  for (let t = 0; t < steps; t++) {
    // serial
    for (let i = 1; i < n - 1; i++) {
      // parallel
      p[i * n] = 0;
      q[i * n] = v[i] = v[(n - 1) * n + i] = 1;
      for (let j = 1; j < n - 1; j++) {
        // serial
        const pivot = 1 + 2 * r - r * p[i * n + j - 1];
        const right = r * u[j * n + i - 1] + (1 - 2 * r) * u[j * n + i] + r * u[j * n + i + 1];
        p[i * n + j] = r / pivot;
        q[i * n + j] = (right + r * q[i * n + j - 1]) / pivot;
      }
      for (let j = n - 2; j >= 1; j--)
        v[j * n + i] = p[i * n + j] * v[(j + 1) * n + i] + q[i * n + j]; // serial
    }
    for (let i = 1; i < n - 1; i++) {
      // parallel
      p[i * n] = 0;
      q[i * n] = u[i * n] = u[i * n + n - 1] = 1;
      for (let j = 1; j < n - 1; j++) {
        // serial
        const pivot = 1 + 2 * r - r * p[i * n + j - 1];
        const right = r * v[(i - 1) * n + j] + (1 - 2 * r) * v[i * n + j] + r * v[(i + 1) * n + j];
        p[i * n + j] = r / pivot;
        q[i * n + j] = (right + r * q[i * n + j - 1]) / pivot;
      }
      for (let j = n - 2; j >= 1; j--)
        u[i * n + j] = p[i * n + j] * u[i * n + j + 1] + q[i * n + j]; // serial
    }
  }
}

export function seidel2d(n: number, a: Grid, steps = 10): void {
  for (let t = 0; t < steps; t++) {
    // serial
    for (let i = 1; i < n - 1; i++) {
      // serial
      for (let j = 1; j < n - 1; j++) {
        // serial
        const at = i * n + j;
        const above = a[at - n - 1] + a[at - n] + a[at - n + 1];
        const below = a[at + n - 1] + a[at + n] + a[at + n + 1];
        a[at] = (above + a[at - 1] + a[at] + a[at + 1] + below) / 9;
      }
    }
  }
}
