import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pages, read, samples } from '../support/docs';
import { app, missing, node, root } from '../support/machine';
import requireOutside from '../support/outside';

const ts = requireOutside('typescript');

const canRun = ({ code }) => !(/device: '(\w+)'/.exec(code)?.[1] in missing);

test.each(samples.filter(canRun))('a sample in $page prints what it says', ({ language, code }) => {
  const file = `sample.m${language}`;
  const promised = [...code.matchAll(/console\.log\(.*\); \/\/ (.*\n)/g)].map((match) => match[1]);
  expect(app({ [file]: code }).superstep('run', file)).toMatchObject({
    status: 0,
    stdout: promised.join(''),
  });
});

test.each(['errors', 'chart'])('what scripts/%s.mjs writes is up to date', (name) => {
  expect(node([`scripts/${name}.mjs`, '--check'])).toMatchObject({ stderr: '', status: 0 });
});

test.each(pages)('each link in %s leads somewhere', (page) => {
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const prose = read(page).replace(/^```[^]*?^```|`[^`]*`/gm, '');
  const broken = [...prose.matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].filter(
    ([, file, anchor]) => {
      const path = file ? join(dirname(page), file) : page;
      return !existsSync(join(root, path)) || (anchor && !anchorsOf(path).includes(anchor));
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

describe('with the types that are shipped,', () => {
  const entries = Object.keys(JSON.parse(read('package.json')).exports)
    .filter((entry) => !/package\.json|register|\/(swc|internal)$/.test(entry))
    .map(
      (entry) =>
        `export import m${entry.replace(/\W/g, '_')} = require('superstep${entry.slice(1)}');`,
    );
  const typed = samples.filter(({ language }) => language === 'ts');
  const files = {
    'entries.cts': entries.join('\n'),
    ...Object.fromEntries(
      typed.map(({ page, code }, i) => [`${page.replace(/\W/g, '-')}-${i}.mts`, code]),
    ),
  };
  let [program, cwd] = [];
  beforeAll(() => {
    ({ cwd } = app(files));
    const options = {
      strict: true,
      skipLibCheck: true,
      module: ts.ModuleKind.NodeNext,
      target: ts.ScriptTarget.ESNext,
      types: [],
    };
    program = ts.createProgram(
      Object.keys(files).map((name) => join(cwd, name)),
      options,
    );
  });

  test('every sample passes tsc', () => {
    const errors = ts
      .getPreEmitDiagnostics(program)
      .map(
        ({ file, messageText }) =>
          `${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`,
      );
    expect(errors).toEqual([]);
  });

  test('every export has a doc comment', () => {
    const checker = program.getTypeChecker();
    const resolved = (symbol) =>
      symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    const exportsOf = (symbol) => checker.getExportsOfModule(symbol).map(resolved);
    const all = exportsOf(
      checker.getSymbolAtLocation(program.getSourceFile(join(cwd, 'entries.cts'))),
    ).flatMap((module) => (module.flags & ts.SymbolFlags.Module ? exportsOf(module) : [module]));
    expect(all.length).toBeGreaterThan(150);
    expect(
      all
        .filter((symbol) => symbol.getDocumentationComment(checker).length === 0)
        .map(({ name }) => name),
    ).toEqual([]);
  });
});
