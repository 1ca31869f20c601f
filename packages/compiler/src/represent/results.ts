// What a kernel no longer needs once its numbers are represented.
import { usageOf } from '../analysis/usage';
import { isOp } from '../ir/build';
import type { ArrayVariable, Kernel, Op, Parameter, Store } from '../ir/nodes';
import { statementsIn } from '../ir/uses';
import { rewriteStatements } from '../ir/walk';

/** Gives each buffer of `anyType` the type of what all these forms of a kernel store in it. */
export function narrowResults(forms: Kernel[]): Kernel[] {
  const [{ params, boundary }] = forms;
  const open = params.filter((param) => param.kind === 'array' && param.anyType);
  if (open.length === 0) return forms;
  const stores = forms
    .flatMap(({ body }) => statementsIn(body))
    .filter((stmt): stmt is Store => stmt.kind === 'store');
  const narrowed = new Map<Parameter, ArrayVariable>();
  for (const buffer of open as ArrayVariable[]) {
    const [element, ...others] = new Set(
      stores
        .filter(({ array }) => array === buffer)
        .map(({ value }) => (isOp(value, 'convert') ? value.args[0] : value).type),
    );
    if (others.length === 0 && ['i32', 'u32', 'f32'].includes(element))
      narrowed.set(buffer, { ...buffer, element });
  }
  const own = (param: Parameter): Parameter => narrowed.get(param) ?? param;
  const inputs = new Map([...boundary.inputs].map(([param, input]) => [own(param), input]));
  return forms.map((form) => ({
    ...form,
    params: params.map(own),
    boundary: { ...boundary, inputs },
    body: rewriteStatements(form.body, (stmt) =>
      stmt.kind === 'store' && narrowed.has(stmt.array)
        ? { ...stmt, array: narrowed.get(stmt.array)!, value: (stmt.value as Op).args[0] }
        : stmt,
    ),
  }));
}

/** Where all is in doubles and none is left, a single only estimates an index. So `strict` has nothing to do. */
export function relaxed(forms: Kernel[]): Kernel[] {
  const [{ options, params }] = forms;
  const isOfIntegers =
    options.f64 &&
    options.strict &&
    !params.some(
      (param) => param.kind === 'array' && (param.element === 'f32' || param.narrow === 'f16'),
    ) &&
    !forms.some((form) => usageOf(form).types.has('f64'));
  return isOfIntegers
    ? forms.map((form) => ({ ...form, options: { ...options, strict: false } }))
    : forms;
}
