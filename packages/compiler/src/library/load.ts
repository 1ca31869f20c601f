// The support library is written in the kernel language, so one text serves every target. A routine
// named `rem_i32` or `convert_f32_i32` stands in for that operation. `real` is either float type,
// and names that start with `$` are primitives.
import type * as t from '@babel/types';
import { formatDiagnostics } from '../diagnostics/format';
import { Reporter } from '../diagnostics/reporter';
import { excerpt, lastDeclaration } from '../frontend/library';
import { Site } from '../frontend/outer';
import { spanOf } from '../frontend/parse';
import { functionOf } from '../frontend/syntax/index';
import { assign, read, variable } from '../ir/build';
import type { Annotation, FloatType, Routine, Span, Type, Variable } from '../ir/nodes';
import { OPS, type OpName } from '../ir/ops';
import { valuesBySlot } from '../ir/walk';
import { numeric } from '../lower/builtins/intrinsics';
import { newFrame, Outside } from '../lower/context';
import { elaborate } from '../lower/numbers/elaborate';
import { Inference } from '../lower/numbers/infer';
import { asScalar } from '../lower/scalars';
import { declareName } from '../lower/specialise/bindings';
import { Specialiser } from '../lower/specialise/index';
import { runBody } from '../lower/specialise/instances';
import type { Value } from '../lower/values';
import { tidy } from '../optimise/tidy';
import { dropCuts } from '../represent/bigints/index';
import { representAlone } from '../represent/index';
import { holdWideAs } from '../represent/wide';
import { BIGINTS } from './bigints';
import { CPU } from './cpu';
import { doubles } from './doubles';
import { INTEGERS } from './integers';
import { MATH } from './math';
import { NARROW } from './narrow';
import { SOFT_DOUBLES } from './soft/doubles';
import { SOFT_INTEGERS } from './soft/integers';
import { softMath } from './soft/math';
import { softPrimitive } from './soft/primitives';
import { straighten } from './soft/straighten';

const PRIMITIVES: Record<string, [OpName, Type, plain?: boolean]> = {
  $plainRem: ['rem', 'any', true],
  $plainDiv: ['divTrunc', 'any', true],
  $truncateI32: ['truncate', 'i32'],
  $truncateU32: ['truncate', 'u32'],
  $floatBits: ['floatBits', 'u32'],
  $bitsFloat: ['bitsFloat', 'f32'],
  $high: ['high', 'u32'],
  $low: ['low', 'u32'],
  $lowWord: ['truncate', 'i32'],
  $fromHigh: ['fromHigh', 'f64'],
  $mulHigh: ['mulHigh', 'u32'],
  $fma: ['fma', 'any'],
  $roundEven: ['roundEven', 'any'],
  $rawPow: ['rawPow', 'any'],
  $loosePow: ['loosePow', 'any'],
  $rawExp: ['rawExp', 'any'],
};

function primitive(name: string): Value | undefined {
  if (!Object.hasOwn(PRIMITIVES, name)) return softPrimitive(name, libraryRoutine);
  const [op, type, plain] = PRIMITIVES[name];
  const signature = numeric(OPS[op].arity, (args) => ({ kind: 'op', op, type, args, plain }));
  return { kind: 'intrinsic', name, signature };
}

function compileRoutine(source: string, precision: FloatType): Routine {
  const path = lastDeclaration(source);
  const reporter = new Reporter('library.ts', source);
  const options = {
    f32: precision === 'f32',
    f64: precision === 'f64',
    unchecked: true,
    wraps: true,
    fastmath: false,
    strict: false,
  };
  const cx = new Specialiser({
    reporter,
    options,
    outside: new Outside(new Site(path)),
    extraGlobal: primitive,
  });
  const typed = (name: string, annotation: t.Node): Variable => {
    const written = reporter.text(spanOf(annotation)).slice(': '.length);
    return { ...variable(name, 'any'), annotation: written as Annotation };
  };
  const result = typed('result', path.node.returnType!);
  const params: Variable[] = [];
  const exit = { name: 'exit' };
  const at = spanOf(path.node);
  const deliver = (value: Value, from: Span): void =>
    cx.emit(assign(result, asScalar(cx, value, from)));
  const frame = newFrame({ function: functionOf(path), exit, deliver });
  const last = runBody(cx, frame, (code) =>
    code.params.forEach(({ names: [name] }, i) => {
      const param = typed(name.name, (path.node.params[i] as t.Identifier).typeAnnotation!);
      params.push(param);
      cx.fixed.set(param, undefined);
      if (!name.reassigned) frame.meanings.set(name, read(param));
      else
        (declareName(cx, name, undefined, read(param)) as Variable).annotation = param.annotation;
    }),
  );
  if (last.kind !== 'never') deliver(last, at);
  const body = [...cx.outside.tableStatements, ...cx.statements];
  const untyped: Routine = { name: path.node.id!.name, params, results: [result], exit, body };
  const kinds = new Inference(valuesBySlot(untyped.body), new Map());
  const spelled = elaborate(untyped, kinds, options, reporter, at);
  if (reporter.count > 0) throw new Error(formatDiagnostics(reporter.diagnostics()));
  return tidy(holdWideAs(representAlone(tidy(dropCuts(spelled)), options), 'i64'));
}

const routines = new Map<string, Routine | undefined>();
let doublesTexts: string[] | undefined;

function sourceOf(name: string, precision: FloatType): string | undefined {
  const find = (texts: string[]): string | undefined =>
    texts
      .map((text) => text.replace(/(?<![a-zA-Z])real(?![a-zA-Z])/g, precision))
      .find((text) => text.includes(`function ${name}(`));
  const text =
    find([INTEGERS, MATH, NARROW, BIGINTS, CPU, SOFT_INTEGERS, SOFT_DOUBLES]) ??
    find((doublesTexts ??= [doubles(), softMath()]));
  return text && `import { i32, u32, i64, u64, f32, f64 } from 'superstep';${excerpt(text, name)}`;
}

export function libraryRoutine(name: string): Routine | undefined {
  if (!routines.has(name)) {
    const precision = /^(?!soft_).*f64|^cpu.*wide/.test(name) ? 'f64' : 'f32';
    const source = sourceOf(name, precision);
    const routine = source ? compileRoutine(source, precision) : undefined;
    routines.set(name, routine && name.startsWith('soft_') ? straighten(routine) : routine);
  }
  return routines.get(name);
}
