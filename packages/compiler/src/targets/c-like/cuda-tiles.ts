// How CUDA multiplies tiles. The instructions and layouts are those of the PTX manual.
import { PANEL, suitsWarpGroups, swizzledIn, tilesOf } from '../../analysis/tiles';
import type { ArrayVariable, Const, Expr, Load, Multiply } from '../../ir/nodes';
import { someStatement } from '../../ir/walk';
import { atom, type Code } from './code';
import { INLINE } from './cuda-packets';
import type { Printer } from './printer';

/** The runtime compiles for `sm_90a` when a source asks for this. */
const ON_HOPPER = '#ifdef __CUDA_ARCH_FEAT_SM90_ALL';

/** One step of 16 for a group of four warps. A strip's sums are its upper 8 rows, then its lower. */
function groupStep(width: number): [string, string] {
  const sums = Array.from(
    { length: width / 2 },
    (_, i) => 2 * (i >> 2) + (i & 1) + (i & 2 ? width / 4 : 0),
  );
  return [
    `ss_step_${width}`,
    `struct ss_step_${width} {
  ${INLINE}void run(float* sums, unsigned long long a, unsigned long long b) {
${ON_HOPPER}
    asm volatile("wgmma.mma_async.sync.aligned.m64n${width}k16.f32.f16.f16 {${sums.map((_, i) => `%${i}`)}}, %${sums.length}, %${sums.length + 1}, 1, 1, 1, 0, 1;"
        : ${sums.map((at) => `"+f"(sums[${at}])`).join(', ')}
        : "l"(a), "l"(b) : "memory");
#endif
  }
};`,
  ];
}

export const TILE_PRELUDE = {
  ss_tile: `// Where an element of a tile is. With a STRIDE, its ROWS are held in swizzled panels of ${PANEL} columns.
template <unsigned STRIDE, unsigned ROWS> struct ss_tile {
  enum { rows = ROWS, stride = STRIDE ? STRIDE : 1 };
  ${INLINE}unsigned at(unsigned index) {
    const unsigned row = index / stride, column = index % stride;
    return STRIDE ? (column / ${PANEL} * ROWS + row) * ${PANEL} + (column % ${PANEL} ^ row % 8 * 8) : index;
  }
};`,
  ss_mma: `// Adds the product of 16 by 16 and 16 by 8 halves to the upper and lower 8 rows of sums.
${INLINE}void ss_mma(float* upper, float* lower, const unsigned* a, const unsigned* b) {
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
template <typename A, typename B, int HEIGHT, int WIDTH, int ACROSS, int DEPTH>
${INLINE}void ss_multiply(float* sums, const unsigned short* a, int a_start, int a_stride,
    const unsigned short* b, int b_start, int b_stride, unsigned thread) {
  const unsigned top = thread / 32 / ACROSS * HEIGHT, left = thread / 32 % ACROSS * WIDTH;
#if __CUDA_ARCH__ >= 750
  const unsigned from_a = a_start + (top + thread % 16) * a_stride + thread / 16 % 2 * 8;
  const unsigned from_b = b_start + thread % 16 * b_stride + left + thread / 16 % 2 * 8;
#pragma unroll
  for (int k = 0; k < DEPTH; k += 16) {
    unsigned x[HEIGHT / 16][4], y[4];
#pragma unroll
    for (int i = 0; i < HEIGHT / 16; i++)
      asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
          : "=r"(x[i][0]), "=r"(x[i][1]), "=r"(x[i][2]), "=r"(x[i][3])
          : "r"((unsigned)__cvta_generic_to_shared(a) + 2 * A::at(from_a + 16 * i * a_stride + k)) : "memory");
#pragma unroll
    for (int j = 0; j < WIDTH / 8; j++) {
      if (j % 2 == 0)
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
            : "=r"(y[0]), "=r"(y[1]), "=r"(y[2]), "=r"(y[3])
            : "r"((unsigned)__cvta_generic_to_shared(b) + 2 * B::at(from_b + k * b_stride + 8 * j)) : "memory");
#pragma unroll
      for (int i = 0; i < HEIGHT / 16; i++)
        ss_mma(sums + i * WIDTH / 2 + 2 * j, sums + i * WIDTH / 2 + WIDTH / 4 + 2 * j, x[i], y + j % 2 * 2);
    }
  }
#else
  for (int k = 0; k < DEPTH; k++)
#pragma unroll
    for (int e = 0; e < HEIGHT * WIDTH / 32; e++) {
      const unsigned row = top + e / (WIDTH / 4) * 8 + thread % 32 / 4;
      const unsigned column = left + e % (WIDTH / 4) / 2 * 8 + thread % 4 * 2 + e % 2;
      sums[e] += ss_half_value(a[A::at(a_start + row * a_stride + k)]) * ss_half_value(b[B::at(b_start + k * b_stride + column)]);
    }
#endif
}`,
  ...Object.fromEntries([64, 128, 192, 256].map(groupStep)),
  ss_hold: `// Keeps the compiler from moving a use of the sums past this point.
template <int COUNT> ${INLINE}void ss_hold(float* sums) {
#pragma unroll
  for (int i = 0; i < COUNT; i++) asm volatile("" : "+f"(sums[i]) :: "memory");
}`,
  ss_multiply_strips: `// Each warp has 16 whole rows. On Hopper, four warps multiply together, straight from shared memory.
template <typename A, typename B, int WIDTH, int DEPTH, typename Step>
${INLINE}void ss_multiply_strips(float* sums, const unsigned short* a, int a_start, int a_stride,
    const unsigned short* b, int b_start, int b_stride, unsigned thread) {
${ON_HOPPER}
  // A descriptor has the address, the distance between panels and that between eights of rows, in 16 bytes.
  const unsigned long long swizzled = 1ull << 62 | 64ull << 32;
  const unsigned first_a = (unsigned)__cvta_generic_to_shared(a) / 16 + (a_start / a_stride + thread / 128 * 64) * 8;
  const unsigned first_b = (unsigned)__cvta_generic_to_shared(b) / 16 + b_start / b_stride * 8;
  ss_hold<WIDTH / 2>(sums);
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
  for (int k = 0; k < DEPTH; k += 16)
    Step::run(sums, swizzled | 1 << 16 | (first_a + k / ${PANEL} * A::rows * 8 + k % ${PANEL} / 8) & 0x3fff,
        swizzled | B::rows * 8 << 16 | (first_b + k * 8) & 0x3fff);
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
  ss_hold<WIDTH / 2>(sums);
#else
  ss_multiply<A, B, 16, WIDTH, 1, DEPTH>(sums, a, a_start, a_stride, b, b_start, b_stride, thread);
#endif
}`,
  ss_show_tiles: `// Lets Hopper's tensor cores see this thread's writes after the next barrier.
${INLINE}void ss_show_tiles() {
${ON_HOPPER}
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
}`,
};

const lengthOf = ({ length }: ArrayVariable): number => (length as Const).value;

function layoutOf({ routine }: Printer, array: ArrayVariable): string {
  const stride = swizzledIn(routine).get(array) ?? 0;
  return `ss_tile<${stride}, ${stride && lengthOf(array) / stride}>`;
}

/** Undefined unless the array is swizzled. */
export function tileElement(printer: Printer, array: ArrayVariable, index: Expr): Code | undefined {
  if (array.space !== 'shared' || !swizzledIn(printer.routine).has(array)) return undefined;
  return atom(`${printer.name(array)}[${layoutOf(printer, array)}::at(${printer.text(index)})]`);
}

export function multiply(printer: Printer, stmt: Multiply): string {
  const { args, tiling, depth } = stmt;
  const tiles = tilesOf(stmt);
  const given = [
    printer.name((args[0] as Load).array),
    ...tiles.flatMap(({ array, start, stride }) => [
      printer.name(array),
      printer.text(start),
      printer.text(stride),
    ]),
    printer.text(args.at(-1)!),
  ].join(', ');
  const layouts = tiles.map(({ array }) => layoutOf(printer, array)).join(', ');
  const { height, width, across } = tiling;
  return suitsWarpGroups(printer.routine, stmt)
    ? `ss_multiply_strips<${layouts}, ${width}, ${depth}, ss_step_${width}>(${given});`
    : `ss_multiply<${layouts}, ${height}, ${width}, ${across}, ${depth}>(${given});`;
}

/** What comes before each barrier. */
export const beforeBarrier = ({ routine }: Printer): string[] =>
  someStatement(routine.body, (stmt) => stmt.kind === 'multiply' && suitsWarpGroups(routine, stmt))
    ? ['ss_show_tiles();']
    : [];
