import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CATALOGUE } from '../packages/compiler/src/diagnostics/catalogue';
import { app, root } from './support/machine';

const read = (path) => readFileSync(join(root, path), 'utf8');
const pages = ['README.md', ...readdirSync(join(root, 'docs')).map((page) => `docs/${page}`)];
const samples = pages.flatMap((page) =>
  [...read(page).matchAll(/^```([jt]s)\n([^]*?)^```/gm)].map(([, language, code]) => [
    page,
    language,
    code,
  ]),
);

test.each(samples)('a sample in %s prints what it says', (_, language, code) => {
  const file = `sample.m${language}`;
  const promised = [...code.matchAll(/console\.log\(.*\); \/\/ (.*\n)/g)].map((match) => match[1]);
  expect(app({ [file]: code }).superstep('run', file)).toMatchObject({
    status: 0,
    stdout: promised.join(''),
  });
});

test('every error code is documented', () => {
  const runtime = [...read('runtime/src/errors.ts').matchAll(/^ {2}\| '(.*)'/gm)].map(
    (match) => match[1],
  );
  const documented = [...read('docs/errors.md').matchAll(/^\| `([\w-]+)`/gm)].map(
    (match) => match[1],
  );
  expect(documented.toSorted()).toEqual([...Object.keys(CATALOGUE), ...runtime].toSorted());
});
