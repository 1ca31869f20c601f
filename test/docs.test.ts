import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import { app, node, root } from './support/machine';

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

test('the page of errors is up to date', () => {
  expect(node(['scripts/errors.mjs', '--check'])).toMatchObject({ stderr: '', status: 0 });
});
