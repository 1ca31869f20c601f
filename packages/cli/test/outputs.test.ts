// No command destroys what it reads, and each writes through what it is given.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { writeSafetensors } from 'superstep/graph';
import { app } from '../../../test/support/machine';

const WEIGHTS = Buffer.from(writeSafetensors({ w: { shape: [2], data: [1, 2] } }));
const FILES = {
  'model.graph': 'input x: f32[2]\nparam w: f32[2] = load("model.bin")\noutput y = add(x, w)\n',
  'model.bin': WEIGHTS,
  'samples.jsonl': '{ "x": [1, 2] }\n',
  'own.graph': 'import { own } from "./own.ts"\ninput x: f32[2]\noutput y = own(x)\n',
  'own.ts': `import { globalIdx } from 'superstep'; import { GAIN } from './gain';
    /* @kernel */ export function own(x: Float32Array, y: Float32Array) { y[globalIdx.x] = GAIN * x[globalIdx.x]; }`,
  'gain.ts': 'export const GAIN = 2;',
  'empty.js': '',
  'old.json': '{"traceEvents":[]}',
  'data.json': '{"format":"csv"}',
};

function project() {
  const made = app(FILES);
  const at = (name) => join(made.cwd, name);
  fs.symlinkSync('model.bin', at('soft'));
  fs.linkSync(at('model.bin'), at('hard'));
  fs.symlinkSync('data.json', at('superstep-trace.json'));
  fs.mkdirSync(at('out'));
  fs.linkSync(at('gain.ts'), at('out/own.js'));
  return { ...made, at, sh: (command) => made.superstep(...command.split(' ')) };
}

test.each([
  'graph compile model.graph',
  'graph compile model.graph -o soft',
  'graph compile model.graph -o new/../hard',
  'graph compile model.graph --samples samples.jsonl --tolerance 1 -o ./samples.jsonl',
  'graph show model.graph -o soft',
  'graph compile own.graph -o gain.ts',
  'build own.ts --out-dir out --targets js',
  'run --profile empty.js',
  'run --record data.json empty.js',
  'run --trace old.json empty.js old.json',
  'run --trace both.json --record ./both.json empty.js',
])('%s is refused', (command) => {
  const { sh, at } = project();
  expect(sh(command)).toMatchObject({ status: 2, stderr: expect.stringMatching(/written/) });
  for (const [name, contents] of Object.entries(FILES))
    expect(fs.readFileSync(at(name))).toEqual(Buffer.from(contents));
});

describe('an output', () => {
  const trace = ({ sh }, path) => expect(sh(`run --trace ${path} empty.js`).status).toBe(0);
  const TRACE = /^{"traceEvents"/;

  test('keeps its mode and its links', () => {
    const made = project();
    const { at } = made;
    fs.writeFileSync(at('target'), '');
    fs.chmodSync(at('target'), 0o660);
    fs.symlinkSync('target', at('link'));
    fs.symlinkSync('unborn', at('dangling'));
    fs.writeFileSync(at('first'), '');
    fs.linkSync(at('first'), at('second'));
    for (const name of ['link', 'dangling', 'second']) trace(made, name);
    for (const name of ['target', 'unborn', 'first'])
      expect(fs.readFileSync(at(name), 'utf8')).toMatch(TRACE);
    expect(fs.statSync(at('target')).mode & 0o777).toBe(0o660);
    expect([fs.readlinkSync(at('link')), fs.readlinkSync(at('dangling'))]).toEqual([
      'target',
      'unborn',
    ]);
  });

  test('may be a pipe', () => {
    const made = project();
    execFileSync('mkfifo', [made.at('pipe')]);
    const reader = fs.openSync(made.at('pipe'), fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    trace(made, 'pipe');
    expect(fs.readFileSync(reader, 'utf8')).toMatch(TRACE);
    fs.closeSync(reader);
    expect(fs.statSync(made.at('pipe')).isFIFO()).toBe(true);
  });

  test('may be standard output, which then holds nothing else', () => {
    expect(project().sh('graph show model.graph -o /dev/fd/1').stdout).toMatch(
      /^<svg[^]*<\/svg>\s*$/,
    );
  });
});
