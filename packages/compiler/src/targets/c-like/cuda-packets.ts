// How CUDA moves packets.
import { elementBytes } from '../../ir/layout';
import type { ArrayVariable, Packet } from '../../ir/nodes';
import { widthOf } from '../../schedule/packets';
import { elementType, type CTypes } from './c-memory';
import type { Printer } from './printer';

export const INLINE = 'static __device__ __forceinline__ ';

export const PACKET_PRELUDE = {
  ss_packet: `// Elements that are aligned, so that they move in accesses of up to 16 bytes.
template <typename T, int N> struct alignas(N * sizeof(T) < 16 ? N * sizeof(T) : 16) ss_packet {
  T lanes[N];
  __device__ __forceinline__ T& operator[](int lane) { return lanes[lane]; }
};`,
  ss_start_copy: `// Starts a copy of 16 bytes to shared memory.
${INLINE}void ss_start_copy(void* to, const void* from) {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;"
      :: "r"((unsigned)__cvta_generic_to_shared(to)), "l"(__cvta_generic_to_global(from)) : "memory");
#else
  *(uint4*)to = *(const uint4*)from;
#endif
}`,
  ss_await_copies: `${INLINE}void ss_await_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}`,
};

export const packetType = (printer: Printer, types: CTypes, lanes: ArrayVariable): string =>
  `ss_packet<${elementType(printer, types, lanes)}, ${widthOf(lanes)}>`;

const addressOf = (printer: Printer, { array, index }: Packet): string =>
  `&${printer.element(array, index, false).text}`;

export function packet(printer: Printer, types: CTypes, stmt: Packet): string {
  const { direction, lanes, source } = stmt;
  const address = addressOf(printer, stmt);
  if (source) return `ss_start_copy(${address}, ${addressOf(printer, source)});`;
  const type = packetType(printer, types, lanes);
  // Copied as a struct, each byte that is used would be a load of its own.
  if (direction === 'load' && widthOf(lanes) === 4 && elementBytes(stmt.array) === 1)
    return `*(unsigned*)&${printer.name(lanes)} = *(const unsigned*)${address};`;
  return direction === 'load'
    ? `${printer.name(lanes)} = *(const ${type}*)${address};`
    : `*(${type}*)${address} = ${printer.name(lanes)};`;
}
