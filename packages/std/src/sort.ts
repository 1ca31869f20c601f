import { Call, type CallOptions } from './call';
import type { Data, Operand } from './operands';
import { chooseSort, issueSort, type Column, type Variant } from './sorting';

/** Options of `sort`. */
export interface SortOptions extends CallOptions {
  /** They are moved with their keys. */
  values?: Data | undefined;
}

const partsOf = ({ size }: Operand): number => (size < 4 ? size : size / 4);

function columnOf(operand: Operand): Column {
  const type = operand.size < 4 ? 'u8' : 'u32';
  return { vector: operand.as(type), type, parts: partsOf(operand) };
}

/** Sorts in place as `TypedArray.prototype.sort` does. Equal keys keep their order. */
export async function sort(keys: Data, options?: SortOptions): Promise<void> {
  const call = new Call('sort', options, ['values']);
  const sorted = call.array('keys', keys, 'changes');
  const given = call.options.values;
  const values = given === undefined ? undefined : call.array('values', given, 'changes');
  if (values) call.checkLength(values, sorted.length, 'as keys has');
  for (const one of values ? [sorted, values] : [sorted]) call.checkParts(one, partsOf(one));
  const inWords = sorted.size === 4 && (!values || values.size >= 4);
  return call.run(
    (batch, variant: Variant) => {
      if (sorted.length > 1)
        issueSort(batch, variant, sorted.type, columnOf(sorted), values && columnOf(values));
    },
    { choose: (device) => chooseSort(device, sorted.length, !!values, inWords) },
  );
}
