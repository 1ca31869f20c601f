// How CUDA moves packets and multiplies tiles. The instructions are those of the PTX manual.
import type { ArrayVariable, Load, Multiply, Packet } from '../ir/nodes';
import { widthOf } from '../transform/packets';
import { elementType, type CTypes } from './c-memory';
import type { Printer } from './printer';

const INLINE = 'static __device__ __forceinline__';

export const TILE_PRELUDE = {
  ss_packet: `// Elements that are aligned, so that they move in accesses of up to 16 bytes.
template <typename T, int N> struct alignas(N * sizeof(T) < 16 ? N * sizeof(T) : 16) ss_packet {
  T lanes[N];
  __device__ __forceinline__ T& operator[](int lane) { return lanes[lane]; }
};`,
  ss_start_copy: `// Starts a copy of 16 bytes to shared memory.
${INLINE} void ss_start_copy(void* to, const void* from) {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;"
      :: "r"((unsigned)__cvta_generic_to_shared(to)), "l"(__cvta_generic_to_global(from)) : "memory");
#else
  *(uint4*)to = *(const uint4*)from;
#endif
}`,
  ss_await_copies: `${INLINE} void ss_await_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}`,
  ss_mma: `// Adds the product of 16 by 16 and 16 by 8 halves to the upper and lower 8 rows of sums.
${INLINE} void ss_mma(float* upper, float* lower, const unsigned* a, const unsigned* b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(upper[0]), "+f"(upper[1]), "+f"(lower[0]), "+f"(lower[1])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#elif __CUDA_ARCH__ >= 750
  for (int half = 0; half < 2; half++)
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
        : "+f"(upper[0]), "+f"(upper[1]), "+f"(lower[0]), "+f"(lower[1])
        : "r"(a[2 * half]), "r"(a[2 * half + 1]), "r"(b[half]));
#endif
}`,
  ss_multiply: `// Each warp multiplies its HEIGHT by WIDTH part. The block's warps lie in rows of ACROSS.
template <int HEIGHT, int WIDTH, int ACROSS, int DEPTH>
${INLINE} void ss_multiply(float* sums, const unsigned short* a, int a_stride,
    const unsigned short* b, int b_stride, unsigned thread) {
  a += thread / 32 / ACROSS * HEIGHT * a_stride;
  b += thread / 32 % ACROSS * WIDTH;
#if __CUDA_ARCH__ >= 750
  const unsigned row = thread % 16, column = thread / 16 % 2 * 8;
  const unsigned from_a = (unsigned)__cvta_generic_to_shared(a + row * a_stride + column);
  const unsigned from_b = (unsigned)__cvta_generic_to_shared(b + row * b_stride + column);
#pragma unroll
  for (int k = 0; k < DEPTH; k += 16) {
    unsigned x[HEIGHT / 16][4], y[WIDTH / 16][4];
#pragma unroll
    for (int i = 0; i < HEIGHT / 16; i++)
      asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
          : "=r"(x[i][0]), "=r"(x[i][1]), "=r"(x[i][2]), "=r"(x[i][3])
          : "r"(from_a + 2 * (16 * i * a_stride + k)) : "memory");
#pragma unroll
    for (int j = 0; j < WIDTH / 16; j++)
      asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
          : "=r"(y[j][0]), "=r"(y[j][1]), "=r"(y[j][2]), "=r"(y[j][3])
          : "r"(from_b + 2 * (k * b_stride + 16 * j)) : "memory");
#pragma unroll
    for (int j = 0; j < WIDTH / 8; j++)
#pragma unroll
      for (int i = 0; i < HEIGHT / 16; i++)
        ss_mma(sums + i * WIDTH / 2 + 2 * j, sums + i * WIDTH / 2 + WIDTH / 4 + 2 * j, x[i], y[j / 2] + j % 2 * 2);
  }
#else
  for (int k = 0; k < DEPTH; k++)
#pragma unroll
    for (int e = 0; e < HEIGHT * WIDTH / 32; e++)
      sums[e] += ss_half_value(a[(e / (WIDTH / 4) * 8 + thread % 32 / 4) * a_stride + k]) *
          ss_half_value(b[k * b_stride + e % (WIDTH / 4) / 2 * 8 + thread % 4 * 2 + e % 2]);
#endif
}`,
};

export const packetType = (printer: Printer, types: CTypes, lanes: ArrayVariable): string =>
  `ss_packet<${elementType(printer, types, lanes)}, ${widthOf(lanes)}>`;

const addressOf = (printer: Printer, { array, index }: Packet | Load): string =>
  `&${printer.element(array, index, false).text}`;

export function packet(printer: Printer, types: CTypes, stmt: Packet): string {
  const { direction, lanes, source } = stmt;
  const address = addressOf(printer, stmt);
  if (source) return `ss_start_copy(${address}, ${addressOf(printer, source)});`;
  const type = packetType(printer, types, lanes);
  return direction === 'load'
    ? `${printer.name(lanes)} = *(const ${type}*)${address};`
    : `*(${type}*)${address} = ${printer.name(lanes)};`;
}

export function multiply(printer: Printer, { args, tiling, depth }: Multiply): string {
  const given = args.map((arg, i) =>
    [0, 1, 3].includes(i) ? addressOf(printer, arg as Load) : printer.text(arg),
  );
  const shape = [tiling.height, tiling.width, tiling.across, depth];
  return `ss_multiply<${shape.join(', ')}>(${given.join(', ')});`;
}
