// Deno with no permission at all, on lavapipe, whose older releases cut long loops.
import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import superstep from '../dist/esbuild.js';
import { folderWith, root, testWith, VULKAN } from './support/machine';

const DENO = process.env.SUPERSTEP_TEST_DENO;
const withDeno = DENO ? testWith('vulkan') : test.skip;

const SOURCE = `import { configure, getDevice, launch, Vector } from 'superstep';
  import { capture } from 'superstep/graph';
  /* @kernel */
  function long(n: number, o: Int32Array) {
    let s = 0;
    for (let j = 0; j < n; j++) s = (Math.imul(s, s) + j) | 0;
    o[0] = s;
  }
  async function loop(n: number) {
    const a = new Int32Array(8);
    /* @force_gpu await */
    for (let i = 0; i < a.length; i++) {
      let s = 0;
      for (let j = 0; j < n; j++) s = (Math.imul(s, s) + j) | 0;
      a[i] = s;
    }
    return a[0];
  }
  async function outcome(use) {
    const v = new Vector(Int32Array, 1);
    return use(v).then(async () => (await v.read())[0], (error) => error.code + ': ' + error.message);
  }
  // As Firefox does.
  if (Deno.args[0] === 'hidden') Object.defineProperty(GPUAdapter.prototype, 'info', { value: { vendor: '' } });
  const seen = { unnamed: await outcome((v) => launch(long, 1, 100, v)) };
  seen.cuda = await outcome(() => getDevice('cuda'));
  configure({ device: 'webgpu' });
  seen.name = (await getDevice()).name;
  for (const n of [100, 70_000]) {
    seen[n] = [
      await outcome((v) => launch(long, 1, n, v)),
      await outcome(async (v) => (await capture(() => void launch(long, 1, n, v))).run()),
      await loop(n),
    ];
  }
  console.log(JSON.stringify(seen));`;

const plain = (n) => Array.from({ length: n }).reduce((s, _, j) => (Math.imul(s, s) + j) | 0, 0);

withDeno('needs no permission, and a long loop is right or refused', async () => {
  const cwd = folderWith({ 'package.json': '{}', 'main.ts': SOURCE });
  // Deno may read a package only if it lies in node_modules, so a link will not do.
  const filter = (path) => !/dist[\\/](std|types|.*\.wasm)/.test(path);
  for (const name of ['package.json', 'dist'])
    cpSync(join(root, name), join(cwd, 'node_modules/superstep', name), {
      recursive: true,
      filter,
    });
  const plugins = [superstep()];
  await build({ absWorkingDir: cwd, entryPoints: ['main.ts'], outfile: 'main.mjs', plugins });
  const env = { ...process.env, ...VULKAN, DENO_NO_UPDATE_CHECK: '1' };
  for (const [mode, name] of [
    ['shown', /[a-z]/],
    ['hidden', /^WebGPU$/],
  ]) {
    const options = { cwd, env, encoding: 'utf8', timeout: 100_000 };
    const { stdout, stderr } = spawnSync(DENO, ['run', '--no-prompt', 'main.mjs', mode], options);
    const rightOrRefused = expect.stringMatching(
      `^${plain(70_000)}$|^feature-unsupported: .*65,535`,
    );
    const seen = JSON.parse(stdout || JSON.stringify({ stderr }));
    expect({ ...seen, 70_000: seen[70_000]?.map(String) }).toEqual({
      unnamed: plain(100),
      cuda: expect.stringMatching(/^device-unavailable: .*(--allow-|"koffi" is not installed)/),
      name: expect.stringMatching(name),
      100: Array(3).fill(plain(100)),
      70_000: [rightOrRefused, rightOrRefused, String(plain(70_000))],
    });
  }
});
