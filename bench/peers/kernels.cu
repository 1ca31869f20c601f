// The algorithms of ../kernels.ts, with no bounds guards.
#define KERNEL extern "C" __global__ void
typedef const float* __restrict__ In;
typedef float* __restrict__ Out;

KERNEL saxpy(float a, In x, Out y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = a * x[i] + y[i];
}

KERNEL naiveMatmul(In a, In b, Out c, int n) {
  int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

KERNEL tiledMatmul(In a, In b, Out c, int n) {
  __shared__ float left[16][16], right[16][16];
  int tx = threadIdx.x, ty = threadIdx.y;
  int column = blockIdx.x * 16 + tx, row = blockIdx.y * 16 + ty;
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    left[ty][tx] = a[row * n + start + tx];
    right[ty][tx] = b[(start + ty) * n + column];
    __syncthreads();
    for (int k = 0; k < 16; k++) sum += left[ty][k] * right[k][tx];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

KERNEL stencil(In from, Out to, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
  int i = y * width + x;
  to[i] = 0.2f * (from[i] + from[i - 1] + from[i + 1] + from[i - width] + from[i + width]);
}

KERNEL mandelbrot(int* __restrict__ counts, int size, int limit, float left, float step) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float cr = left + x * step, ci = -1.5f + y * step, zr = 0, zi = 0;
  int count = 0;
  while (count < limit && zr * zr + zi * zi <= 4) {
    float next = zr * zr - zi * zi + cr;
    zi = 2 * zr * zi + ci;
    zr = next;
    count++;
  }
  counts[y * size + x] = count;
}

KERNEL nBody(In bodies, Out forces, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = bodies[4 * i], y = bodies[4 * i + 1], z = bodies[4 * i + 2], fx = 0, fy = 0, fz = 0;
  for (int j = 0; j < n; j++) {
    float dx = bodies[4 * j] - x, dy = bodies[4 * j + 1] - y, dz = bodies[4 * j + 2] - z;
    float inverse = 1 / sqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
    float pull = bodies[4 * j + 3] * inverse * inverse * inverse;
    fx += dx * pull;
    fy += dy * pull;
    fz += dz * pull;
  }
  forces[3 * i] = fx;
  forces[3 * i + 1] = fy;
  forces[3 * i + 2] = fz;
}

KERNEL blockSums(In x, Out sums) {
  __shared__ float tile[256];
  int t = threadIdx.x;
  tile[t] = x[blockIdx.x * 256 + t];
  __syncthreads();
  for (int step = 128; step > 0; step >>= 1) {
    if (t < step) tile[t] += tile[t + step];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = tile[0];
}

// Aligned, so that it moves in 16-byte accesses.
struct __align__(16) Particle {
  float x, y, z, vx, vy, vz, age;
  unsigned bounces;
};

extern "C" __global__ void particleStep(Particle* __restrict__ particles, float dt) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  Particle p = particles[i];
  p.vy -= 9.8f * dt;
  p.x += p.vx * dt;
  p.y += p.vy * dt;
  p.z += p.vz * dt;
  p.age += dt;
  if (p.y < 0) {
    p.y = -p.y;
    p.vy *= -0.9f;
    p.bounces++;
  }
  particles[i] = p;
}

// The algorithms of ../suites/numbers.ts.
KERNEL wideSums(const int* __restrict__ values, double* __restrict__ sums, int length) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  long long sum = 0;
  for (int i = first; i < length; i += gridDim.x * blockDim.x) sum += values[i];
  sums[first] = sum;
}

KERNEL hashes(const unsigned* __restrict__ keys, unsigned* __restrict__ out, int) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned hash = keys[i];
  for (int round = 0; round < 64; round++) {
    hash = (hash ^ (hash >> 16)) * 0x21f0aaadu + round;
    hash ^= hash >> 15;
  }
  out[i] = hash;
}

KERNEL shuffledCube(const int* __restrict__ cube, const int* __restrict__ rows, int side, int* __restrict__ out, int) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = i % side, y = i / side % side, z = i / (side * side);
  out[i] = cube[(rows[y] * side + z) * side + x];
}
