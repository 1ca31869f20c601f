// PolyBench's data mining. The data has n rows of n columns. Loops are labelled as in products.ts.

export function covariance(
  n: number,
  data: Float64Array,
  result: Float64Array,
  mean: Float64Array,
): void {
  for (let j = 0; j < n; j++) {
    // parallel
    let sum = 0;
    for (let i = 0; i < n; i++) sum += data[i * n + j]; // serial
    mean[j] = sum / n;
  }
  for (let i = 0; i < n; i++) {
    // parallel
    for (let j = 0; j < n; j++) data[i * n + j] -= mean[j]; // parallel
  }
  for (let i = 0; i < n; i++) {
    // parallel
    for (let j = i; j < n; j++) {
      // parallel
      let sum = 0;
      for (let k = 0; k < n; k++) sum += data[k * n + i] * data[k * n + j]; // serial
      result[i * n + j] = result[j * n + i] = sum / (n - 1);
    }
  }
}

export function correlation(
  n: number,
  data: Float64Array,
  result: Float64Array,
  mean: Float64Array,
  deviation: Float64Array,
): void {
  for (let j = 0; j < n; j++) {
    // parallel
    mean[j] = 0;
    for (let i = 0; i < n; i++) mean[j] += data[i * n + j]; // serial
    mean[j] /= n;
  }
  for (let j = 0; j < n; j++) {
    // parallel
    let sum = 0;
    for (let i = 0; i < n; i++) sum += (data[i * n + j] - mean[j]) * (data[i * n + j] - mean[j]); // serial
    const spread = Math.sqrt(sum / n);
    deviation[j] = spread <= 0.1 ? 1 : spread;
  }
  for (let i = 0; i < n; i++) {
    // parallel
    for (let j = 0; j < n; j++) {
      // parallel
      data[i * n + j] = (data[i * n + j] - mean[j]) / (Math.sqrt(n) * deviation[j]);
    }
  }
  for (let i = 0; i < n; i++) {
    // parallel
    result[i * n + i] = 1;
    for (let j = i + 1; j < n; j++) {
      // parallel
      result[i * n + j] = 0;
      for (let k = 0; k < n; k++) result[i * n + j] += data[k * n + i] * data[k * n + j]; // serial
      result[j * n + i] = result[i * n + j];
    }
  }
}
