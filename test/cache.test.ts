// The disk cache, and `superstep cache`.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { bundled, devices, folderWith, node, root, variablesFor } from './support/machine';

const [HIT, MISS] = ['[1,0]\n', '[0,1]\n'];
const stored = devices.filter(({ backend }) => ['cuda', 'vulkan', 'opencl'].includes(backend));
const inFolder = (folder, more) => ({
  env: { ...process.env, SUPERSTEP_CACHE_DIR: folder, ...more },
});
const entriesIn = (folder) => readdirSync(folder).map((name) => join(folder, name));
const fakeEntry = (digit) => `${digit.repeat(64)}.kernel`;

describe.each(stored.map(({ id }) => id))('%s', (id) => {
  const args = [bundled('processes'), 'cache', id];
  const run = (folder, more) => node(args, inFolder(folder, more)).stdout;
  const options = (folder) => ({ cwd: root, ...inFolder(folder, variablesFor(args)) });

  test('processes that start together leave one entry, which the next one uses', async () => {
    const folder = join(folderWith({}), 'not', 'there');
    const children = [1, 2, 3].map(() => spawn(process.execPath, args, options(folder)));
    const codes = await Promise.all(children.map(async (child) => (await once(child, 'exit'))[0]));
    expect([codes, entriesIn(folder).length, run(folder)]).toEqual([[0, 0, 0], 1, HIT]);
  });

  test('a damaged entry is replaced', () => {
    const folder = folderWith({});
    expect(run(folder)).toBe(MISS);
    const [path] = entriesIn(folder);
    const whole = readFileSync(path);
    const flipped = whole.map((byte, i) => (i === whole.length - 9 ? ~byte : byte));
    for (const damaged of [whole.subarray(0, -10), flipped, '']) {
      writeFileSync(path, damaged);
      expect(run(folder)).toBe(MISS);
    }
    expect(run(folder)).toBe(HIT);
  });

  test('a folder that cannot be written costs only the compilation', () => {
    const file = join(folderWith({ file: '' }), 'file');
    for (const folder of [file, join(file, 'below'), '/proc/superstep', 'false'])
      expect(run(folder)).toBe(MISS);
    expect(existsSync(join(root, 'false'))).toBe(false);
  });

  test('old entries and the parts that a killed process left are removed, and nothing else', () => {
    const [old, recent, part] = [fakeEntry('a'), fakeEntry('b'), `${fakeEntry('c')}.0-1.part`];
    const megabyte = 'x'.repeat(2 ** 20);
    const folder = folderWith({
      [old]: megabyte,
      [recent]: megabyte,
      [part]: 'x',
      'notes.txt': megabyte,
    });
    for (const name of [old, part, 'notes.txt']) utimesSync(join(folder, name), 1, 1);
    expect(run(folder, { SUPERSTEP_CACHE_BYTES: '2M' })).toBe(MISS);
    expect(readdirSync(folder)).toHaveLength(3);
    expect(readdirSync(folder)).toEqual(expect.arrayContaining([recent, 'notes.txt']));
  });

  // The other drivers write files of their own, and fail when they cannot.
  (id.startsWith('vulkan') ? test : test.skip)('a write that is cut short leaves no entry', () => {
    const folder = folderWith({});
    const command = ['-c', 'trap "" XFSZ; ulimit -f 0; exec "$@"', 'sh', process.execPath, ...args];
    const { env, cwd } = options(folder);
    const limited = spawnSync('bash', command, {
      cwd,
      env: { ...env, MESA_SHADER_CACHE_DISABLE: '1' },
    });
    expect([String(limited.stdout), entriesIn(folder)]).toEqual([MISS, []]);
  });
});

test('the command shows and clears the cache', () => {
  const folder = folderWith({ [fakeEntry('a')]: 'x'.repeat(3072), 'notes.txt': 'mine' });
  const cache = (...args) => node(['dist/cli.js', 'cache', ...args], inFolder(folder)).stdout;
  expect(cache()).toBe(`${folder} holds 1 file (3.0 KiB). Its limit is 256.0 MiB.\n`);
  expect(JSON.parse(cache('--json'))).toEqual({ folder, entries: 1, bytes: 3072, limit: 2 ** 28 });
  expect(cache('clear')).toMatch(/^Removed 1 file/);
  expect([readdirSync(folder), statSync(join(folder, 'notes.txt')).size]).toEqual([
    ['notes.txt'],
    4,
  ]);
});

test("the default folder is the system's", () => {
  const env = { ...process.env, SUPERSTEP_CACHE_DIR: '', XDG_CACHE_HOME: '/nowhere' };
  expect(node(['dist/cli.js', 'cache'], { env }).stdout).toMatch(/^\/nowhere\/superstep holds 0 /);
});
