// WGSL's `i32` wraps, but Safari hands it to Metal as it is, where signed overflow is undefined. So
// what is not proved to fit is done in `u32`. The conversions keep the bits, and cost nothing.
import type { Expr } from '../../ir/nodes';
import { atom, call, infix, type Code } from './code';
import { each, fn, symbolic, type Rule, type Rules } from './dialect';

/** For an `i32` that was computed as a `u32`. A chain of operations then converts once, and nests no deeper. */
const unsignedForms = new WeakMap<Code, Code>();

function signed(bits: Code): Code {
  const code = call('i32', bits);
  unsignedForms.set(code, bits);
  return code;
}

const unsigned = (code: Code, expr: Expr): Code =>
  expr.kind === 'const'
    ? atom(`${expr.value >>> 0}u`)
    : expr.type === 'u32'
      ? code
      : (unsignedForms.get(code) ?? call('u32', code));

const wrapping =
  (rule: Rule): Rule =>
  (args, expr) =>
    signed(
      rule(
        args.map((arg, i) => unsigned(arg, expr.args[i])),
        expr,
      ),
    );

/** For an operation that gives the same bits in either type. */
const either =
  (rule: Rule): Rule =>
  (args, expr) =>
    (args.some((arg) => unsignedForms.has(arg)) ? wrapping(rule) : rule)(args, expr);

const negate: Rule = ([x]) => infix(atom('0u'), '-', x);
const shiftLeft: Rule = ([value, count]) => infix(value, '<<', count);

export const INTEGER_RULES: Rules = {
  ...each(['add', 'sub', 'mul'], '.i32', (name) => wrapping(symbolic(name))),
  ...each(['bitAnd', 'bitOr', 'bitXor'], '.i32', (name) => either(symbolic(name))),
  'neg.u32': negate,
  'neg.i32': wrapping(negate),
  'abs.i32': fn('ss_abs'),
  'shl.u32': ([value, count], { args }) => infix(value, '<<', unsigned(count, args[1])),
  'shl.i32': wrapping(shiftLeft),
  // A bare number on the left would have no type.
  shr: ([value, count], { args }) =>
    infix(
      args[0].kind === 'const' ? call(args[0].type, value) : value,
      '>>',
      unsigned(count, args[1]),
    ),
  within: ([index, length], { args }) =>
    infix(unsigned(index, args[0]), '<', unsigned(length, args[1])),
  'convert.i32.u32': ([x], { args }) => unsigned(x, args[0]),
  'convert.u32.i32': ([x]) => signed(x),
};

export const ABS = 'fn ss_abs(x: i32) -> i32 { return max(x, i32(0u - u32(x))); }';
