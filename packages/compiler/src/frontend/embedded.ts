// A prebuilt module has lost its types, so it carries its source in its last comments for the kernels
// that import from it. Bundlers drop the comment.
import { digest } from '@superstep/runtime';
import { problem } from '../diagnostics/reporter';

const FORMAT = 1;
export const TAG = '//# superstepSource=';

export interface Embedded {
  source: string;
  /** Of the file that it was written in. It picks the syntax. */
  extension: string;
}

/** The comment holds no marker, nor anything that would end it. */
export function embed({ source, extension }: Embedded): string {
  const text = JSON.stringify(source).replace(
    /[@#\u2028\u2029]/g,
    (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return `${TAG}${FORMAT},${extension},${digest(text)},${text}`;
}

/** Undefined if the module is not prebuilt. */
export function embeddedIn(code: string, filename: string): Embedded | undefined {
  const start = code.lastIndexOf(`\n${TAG}`);
  if (start < 0) return undefined;
  const [, format, extension, sum, text] = /^(\d*),?(\w*),?(\d*),?(.*)/.exec(
    code.slice(start + 1 + TAG.length),
  )!;
  const place = { line: 1, column: 0, index: 0 };
  const at = { start: place, end: place };
  if (Number(format) > FORMAT) throw problem('artifact-version', at, filename, format, FORMAT);
  if (Number(format) !== FORMAT || Number(sum) !== digest(text))
    throw problem('artifact-damaged', at, filename);
  return { source: JSON.parse(text), extension };
}
