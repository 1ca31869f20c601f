// For kernels of format 1, whose integers wrap on a device. Here they keep JavaScript's value, and these
// methods report where a device's would differ.
import { Threads } from './threads';

/** As the compiler numbers them. */
const TYPES = ['an i32', 'a u32', 'an i64', 'a u64'];
const I32 = 0;
const I64 = 2;
const MAX_SHIFT = 1024n;

type Integer = number | bigint;

function compare(kind: number, a: Integer, b: Integer): boolean {
  if (kind < 2) return kind === 0 ? a < b : a <= b;
  if (kind < 4) return kind === 2 ? a > b : a >= b;
  return (a === b) === (kind === 4);
}

export class Wraps extends Threads {
  /** Where this thread's arithmetic last left its type. */
  private origin = 0;

  private wrapped(value: Integer, held: Integer, type: number, site: number): never {
    const { origin } = this;
    const start =
      origin && origin !== site
        ? ` It left that range in ${this.textOf(origin)}, at ${this.placeOf(origin)}.`
        : '';
    const advice =
      type < I64
        ? 'Use f64 or a bigint, or write `| 0` if the wrap is meant.'
        : 'Use BigInt.asIntN or asUintN if the wrap is meant.';
    return this.report(
      'integer-wrap',
      `${this.placeOf(site)}: in ${this.who()}, ${this.textOf(site)} needs ${value}, which does not fit ${TYPES[type]} and wraps to ${held}.${start} ${advice}`,
      site,
    );
  }

  /** `result` is JavaScript's, and `low` has the bits that a device computes. */
  private rounded(result: number, low: number, site: number): number {
    if ((result | 0) === (low | 0)) return result;
    return this.report(
      'integer-wrap',
      this.tooLarge(site, ` Its low 32 bits are then ${result | 0}, and on a device ${low | 0}.`),
      site,
    );
  }

  private tooLarge(site: number, outcome: string): string {
    return `${this.placeOf(site)}: in ${this.who()}, ${this.textOf(site)} passes 2^53, where JavaScript rounds it and a device wraps.${outcome} Use Math.imul, or keep it smaller with \`| 0\`.`;
  }

  /** Takes a sum or a difference that has left its type. */
  grown(result: number, site: number): number {
    this.origin = site;
    return Math.abs(result) > 2 ** 53
      ? this.report('integer-wrap', this.tooLarge(site, ''), site)
      : result;
  }

  neg(a: number): number {
    return 0 - a;
  }

  abs(a: number): number {
    return Math.abs(a);
  }

  addLow(a: number, b: number, _: number, site: number): number {
    return this.rounded(a + b, (a | 0) + (b | 0), site);
  }

  subLow(a: number, b: number, _: number, site: number): number {
    return this.rounded(a - b, (a | 0) - (b | 0), site);
  }

  mulLow(a: number, b: number, _: number, site: number): number {
    return this.rounded(a * b, Math.imul(a, b), site);
  }

  private cut(value: number, type: number): number {
    return type === I32 ? value | 0 : value >>> 0;
  }

  fit(value: number, type: number, site: number): number {
    const held = this.cut(value, type);
    return held === value ? held : this.wrapped(value, held, type, site);
  }

  index(value: number, length: number, type: number, site: number): number {
    const held = value | 0;
    if (held === value) return held;
    return held >>> 0 < length ? this.wrapped(value, held, type, site) : -1;
  }

  compare(kind: number, a: number, b: number, type: number, site: number): boolean {
    const result = compare(kind, a, b);
    const x = this.cut(a, type);
    const y = this.cut(b, type);
    if ((x === a && y === b) || compare(kind, x, y) === result) return result;
    return x === a ? this.wrapped(b, y, type, site) : this.wrapped(a, x, type, site);
  }

  cutBig(value: bigint, type: number): bigint {
    return type === I64 ? BigInt.asIntN(64, value) : BigInt.asUintN(64, value);
  }

  fitBig(value: bigint, type: number, site: number): bigint {
    const held = this.cutBig(value, type);
    return held === value ? held : this.wrapped(value, held, type, site);
  }

  compareBig(kind: number, a: bigint, b: bigint, type: number, site: number): boolean {
    const [result, x, y] = [compare(kind, a, b), this.cutBig(a, type), this.cutBig(b, type)];
    if (compare(kind, x, y) === result) return result;
    return x === a ? this.wrapped(b, y, type, site) : this.wrapped(a, x, type, site);
  }

  private grownBig(result: bigint, a: bigint, type: number, site: number): bigint {
    if (this.cutBig(result, type) !== result && this.cutBig(a, type) === a) this.origin = site;
    return result;
  }

  addBig(a: bigint, b: bigint, type: number, site: number): bigint {
    return this.grownBig(a + b, a, type, site);
  }

  subBig(a: bigint, b: bigint, type: number, site: number): bigint {
    return this.grownBig(a - b, a, type, site);
  }

  mulBig(a: bigint, b: bigint, type: number, site: number): bigint {
    return this.grownBig(a * b, a, type, site);
  }

  negBig(a: bigint, _: bigint, type: number, site: number): bigint {
    return this.grownBig(-a, a, type, site);
  }

  shlBig(a: bigint, count: bigint, type: number, site: number): bigint {
    return count < 0n
      ? this.fitBig(a, type, site) << count
      : this.grownBig(a << (count > MAX_SHIFT ? MAX_SHIFT : count), a, type, site);
  }

  bitAndBig(a: bigint, b: bigint): bigint {
    return a & b;
  }

  bitOrBig(a: bigint, b: bigint): bigint {
    return a | b;
  }

  bitXorBig(a: bigint, b: bigint): bigint {
    return a ^ b;
  }

  bitNotBig(a: bigint): bigint {
    return ~a;
  }
}
