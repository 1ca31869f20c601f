// The pages of the manual, and the code in them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './machine';

export const read = (path) => readFileSync(join(root, path), 'utf8');

export const pages = [
  'README.md',
  'CONTRIBUTING.md',
  'examples/README.md',
  ...readdirSync(join(root, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

const blocks = pages.flatMap((page) =>
  [...read(page).matchAll(/^```(\w*)\n([^]*?)^```/gm)].map(([, language, code]) => ({
    page,
    language,
    code,
  })),
);

/** Whole programs. */
export const samples = blocks.filter(({ language }) => /^[jt]s$/.test(language));

/** Any other code must name its file in its first line. */
export const recipes = blocks
  .filter(({ language }) => !/^([jt]s|sh|text|http)$/.test(language))
  .map((block) => ({ ...block, file: /^\/\/ (\S+)\n/.exec(block.code)?.[1] }));
