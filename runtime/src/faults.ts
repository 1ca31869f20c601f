// What a kernel records when it fails, and the error that this becomes.
import { CUT_LOOP_SITE, type Artifact } from './artifact';
import { FAULT_BYTES } from './backend';
import { SuperstepError } from './errors';

export interface Fault {
  site: number;
  index: number;
  length: number;
}

/** What one slot of a fault buffer holds. */
export function faultIn(records: Int32Array, slot: number): Fault | undefined {
  const at = (slot * FAULT_BYTES) / 4;
  const site = records[at];
  return site ? { site, index: records[at + 1], length: records[at + 2] } : undefined;
}

/** A line for each call that led to a site, from the innermost. */
export function callsTo({ sites, calls }: Artifact, site: number): string {
  let lines = '';
  for (let at = sites[site - 1]?.call; at !== undefined; at = calls![at][2])
    lines += `\n  in ${calls![at][0]}, called at ${calls![at][1]}`;
  return lines;
}

/** `who` replaces the kernel's name, where the thread is known. */
export function faultError(artifact: Artifact, fault: Fault, who?: string): SuperstepError {
  const { code, message } = errorAtSite(artifact, fault, who);
  return new SuperstepError(code, message + callsTo(artifact, fault.site));
}

function errorAtSite(
  { name, file: own, sites }: Artifact,
  { site, index, length }: Fault,
  who = name,
): SuperstepError {
  if (site === CUT_LOOP_SITE) {
    return new SuperstepError(
      'feature-unsupported',
      `${name} loops for longer than this driver allows: lavapipe ends a thread's loops after 65,535 rounds in all. Use a later Mesa, or another device.`,
    );
  }
  const { file = own, line, column, text, reason } = sites[site - 1];
  const place = `${file}:${line}:${column}: ${who}`;
  switch (reason) {
    case 'depth':
      return new SuperstepError(
        'recursion-limit',
        `${place} went past a depth of ${length} calls in ${text}. To allow more, put /* @recursive depth=${2 * length} */ before the function.`,
      );
    case 'range':
      return new SuperstepError(
        'f32-range',
        `${place} left the range of f32 in ${text}, which changes a result. Mark the kernel f64, or keep the value in range: subtract the largest argument before Math.exp, or add logarithms in place of a product.`,
      );
    case 'capacity':
      return new SuperstepError(
        'out-of-range',
        `${place} needs ${index} elements in ${text}, and the array has room for ${length}. To give it more, put /* @capacity ${Math.max(index, 2 * length)} */ before the statement that makes it.`,
      );
    case 'length':
      return new SuperstepError(
        'out-of-range',
        `${place} replaces ${text}, which has ${length} elements, by an array of another length. An array of an argument keeps its length.`,
      );
    case 'fixed':
      return new SuperstepError(
        'out-of-range',
        `${place} would move or lengthen an array of an argument in ${text}. Copy it first, as in [...array].`,
      );
    case 'hole':
      return new SuperstepError(
        'kernel-threw',
        `${place} met a hole in ${text}, where JavaScript would skip it. Give every element a value first, as with fill.`,
      );
    case 'unset':
      return new SuperstepError(
        'data-race',
        `${place} read ${text} before this thread wrote it. Each thread has its own copy of a scratch array, so no value can come from another thread or launch.`,
      );
    case 'throw':
      return new SuperstepError('kernel-threw', `${place} ran ${text}`);
    case 'absent':
      return new SuperstepError(
        'kernel-threw',
        `${place} used ${text}, which is undefined or null there.`,
      );
    case 'wrap':
      return new SuperstepError(
        'integer-wrap',
        `${place} got a value in ${text} that its integer type cannot hold. A counter has 32 bits, as has what is declared as i32 or u32: declare it as f64, or write \`| 0\` if it should wrap.`,
      );
    case 'bigint':
      return new SuperstepError(
        'integer-wrap',
        `${place} needs a whole bigint in ${text}, and holds only 64 bits. Reduce it sooner, or use BigInt.asUintN.`,
      );
    case 'zero':
      return new SuperstepError('integer-wrap', `${place} divided by 0n in ${text}.`);
    case 'unmatched':
      return new SuperstepError(
        'kernel-threw',
        `${place} found no case for ${text}, and so no value. Add the case, or a default.`,
      );
    default:
      return new SuperstepError(
        'out-of-range',
        `${place} used ${text} at index ${index}, but the length is ${length}. Test the index first, or allow a read with \`array[i] ?? fallback\`.`,
      );
  }
}
