// A second build of the output must find no marker. SWC keeps comments beside its tree, under the
// positions of the tokens around them.
import type { Comment } from '@babel/types';
import { markerWords } from '@superstep/compiler';
import { decode, encode } from './cbor';
import type { SourceFile } from './file';
import { ask, call, tell } from './host';
import type { Span } from './tree';

export function removeMarkers(comments: Comment[], file: SourceFile): void {
  const { source } = file;
  const markers = comments.filter(markerWords);
  const starts = new Set(markers.map(({ start }) => file.positionOf(start!)));
  const forwards = new Map(comments.map(({ start, end }) => [start!, end!]));
  const backwards = new Map(comments.map(({ start, end }) => [end!, start!]));

  function filter(side: 'Leading' | 'Trailing', offset: number): void {
    const position = file.positionOf(offset);
    const taken = ask(`take${side}`, position);
    const kept =
      taken &&
      (decode(taken) as [number, Span, string][]).filter(([, [start]]) => !starts.has(start));
    if (!kept?.length) return;
    tell('holdComments', encode(kept));
    call(`add${side}`, position);
  }

  for (const marker of markers) {
    let [before, after] = [marker.start!, marker.end!];
    while (forwards.has(after) || /\s/.test(source[after] ?? ''))
      after = forwards.get(after) ?? after + 1;
    while (backwards.has(before) || /\s/.test(source[before - 1] ?? ''))
      before = backwards.get(before) ?? before - 1;
    filter('Leading', after);
    filter('Trailing', before);
  }
}
