// The places at which a kernel can fail, and the calls that lead to them.
import type { Artifact, HelperCall } from '@superstep/runtime';
import type { Reporter } from '../diagnostics/reporter';
import type { CallChain, Span } from '../ir/nodes';
import type { Sites } from '../targets/legalise/guards';

const MAX_SITE_TEXT = 120;
const MAX_CALLERS = 4;

/** The whole path would leak into bundles, and make builds differ between machines. */
export const baseName = (path: string): string => path.replace(/^.*[\\/]/, '');

export function sitesOf({ all }: Sites, reporter: Reporter): Pick<Artifact, 'sites' | 'calls'> {
  const calls: HelperCall[] = [];
  const numbers = new Map<CallChain, number>();
  const placeOf = ({ filename = reporter.file, start }: Span): string =>
    `${baseName(filename)}:${start.line}:${start.column + 1}`;

  function numberOf(call?: CallChain): number | undefined {
    if (!call || numbers.has(call)) return call && numbers.get(call);
    const places = [...new Set(call.from.map(placeOf))];
    const isOne = call.from.every((at) => at.call === call.from[0].call);
    const caller = isOne ? numberOf(call.from[0]?.call) : undefined;
    const shown =
      places.length > MAX_CALLERS ? [...places.slice(0, MAX_CALLERS), 'elsewhere'] : places;
    numbers.set(
      call,
      calls.push([
        call.name,
        shown.join(' or '),
        ...(caller === undefined ? [] : [caller]),
      ] as HelperCall) - 1,
    );
    return calls.length - 1;
  }

  const sites = all.map(({ at, reason }) => ({
    file: at.filename && baseName(at.filename),
    reason,
    line: at.start.line,
    column: at.start.column + 1,
    text: reporter.text(at).slice(0, MAX_SITE_TEXT),
    call: numberOf(at.call),
  }));
  return { sites, calls: calls.length > 0 ? calls : undefined };
}
