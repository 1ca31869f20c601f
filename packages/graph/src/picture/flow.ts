// What a plan's kernels read and write, and when.
import { dependencesOf, overlaps, type Extent } from 'superstep/internal';
import type { Place, Plan } from '../format/plan';
import { showShape } from '../tensors';

export type Kind = 'input' | 'param' | 'state' | 'kernel' | 'output';

/** A value in the arena, or the kernel that computes it. */
export interface Box extends Extent {
  kind: Kind;
  label: string;
  /** A kernel's wave, counted from 1. What is there before the tick stands just above its first reader. */
  row: number;
  /** The row of its last reader. */
  last: number;
  sources: Box[];
}

const extentOf = ({ at, bytes }: Place): Extent => ({ begin: at, end: at + bytes });

export function boxesOf({ inputs, params, states, outputs, steps, kernels }: Plan): Box[] {
  const given = Object.entries({ input: inputs, state: states, param: params }).flatMap(
    ([kind, entries]) =>
      entries.map((entry): Box => {
        const type =
          'scales' in entry ? showShape(entry.shape).replace('f32', 'i8') : showShape(entry.shape);
        return {
          kind: kind as Kind,
          label: `${entry.name}: ${type}`,
          row: 0,
          last: 0,
          sources: [],
          ...extentOf(entry.place),
        };
      }),
  );
  const accesses = steps.map(({ args, forms }) =>
    kernels[Object.values(forms)[0].kernel].params.flatMap((param, i) =>
      param.array && (param.reads || param.writes)
        ? [{ memory: 0, ...extentOf(args[i] as Place), ...param }]
        : [],
    ),
  );
  const boxes = [...given];
  dependencesOf(accesses).forEach(({ wave }, i) => {
    const written = accesses[i].filter(({ writes }) => writes);
    const [begin, end] = [
      Math.min(...written.map((one) => one.begin)),
      Math.max(...written.map((one) => one.end)),
    ];
    const sources = [
      ...new Set(
        accesses[i].flatMap(
          (access) => (access.reads && boxes.findLast((box) => overlaps(box, access))) || [],
        ),
      ),
    ];
    for (const source of sources) source.last = Math.max(source.last, wave + 1);
    const isResult =
      outputs.some(({ place }) => place.at === begin) ||
      states.some(({ place }) => place.at + place.flip! === begin);
    boxes.push({
      kind: isResult ? 'output' : 'kernel',
      label: steps[i].label,
      row: wave + 1,
      last: wave + 1,
      sources,
      begin,
      end,
    });
  });
  for (const box of given)
    box.row =
      (boxes.filter(({ sources }) => sources.includes(box)).sort((a, b) => a.row - b.row)[0]?.row ??
        1) - 1;
  return boxes;
}
