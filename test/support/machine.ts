import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import once from './once';

export const root = join(__dirname, '../..');
/** A unit test has none of these. */
export const { devices, missing, OCLGRIND, CHROMIUM, DENO, TOOLS, VULKAN } = JSON.parse(
  process.env.SUPERSTEP_TEST_MACHINE ?? '{}',
);

/** Adds the slow tests that repeat others with one thing changed. */
export const THOROUGH = !!process.env.SUPERSTEP_TEST_THOROUGH;

export const testThoroughly = THOROUGH ? test : test.skip;

/** The folders of other releases of Node, which `.ci/run` names. */
export const OTHER_NODES = process.env.SUPERSTEP_TEST_NODES?.split(delimiter) ?? [];

export const testWith = (driver) => (driver in missing ? test.skip : test);

/** What a command that names a Vulkan device needs. */
export const variablesFor = (args) => (args.some((arg) => /^vulkan\b/.test(arg)) ? VULKAN : {});

/** The path of a program of `scripts/bundle.mjs`, which is bundled when a test first asks for it. */
export function bundled(name) {
  once(TOOLS, `bundle-${name}`, () => {
    execFileSync(process.execPath, ['scripts/bundle.mjs', '--only', name], { cwd: root });
  });
  return join(root, `.bundle/${name}.cjs`);
}

/** Node's options for a program that runs many kernels on a device. */
export const optionsFor = (device) =>
  device === 'webgpu' ? ['--require', join(__dirname, 'calm-dawn.js')] : [];

/** Runs Node to its end, on `.bundle/NAME.cjs` too. A process that does not exit by itself has the status null. */
export const node = (args, { env = process.env, ...options } = {}) =>
  spawnSync(
    process.execPath,
    args.map((arg) => String(arg).replace(/^\.bundle\/([\w-]+)\.cjs$/, (_, name) => bundled(name))),
    {
      cwd: root,
      encoding: 'utf8',
      timeout: 100_000,
      maxBuffer: 2 ** 28,
      env: { ...env, ...variablesFor(args) },
      ...options,
    },
  );

const folders = [];
afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), 'superstep-'));
  folders.push(folder);
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** An app with these files, and this checkout as its `superstep`. */
export function app(files) {
  const cwd = folderWith({ 'package.json': '{}', ...files });
  mkdirSync(join(cwd, 'node_modules'), { recursive: true });
  symlinkSync(root, join(cwd, 'node_modules/superstep'), 'junction');
  return {
    cwd,
    node: (...args) => node(args, { cwd }),
    superstep: (...args) => node([join(root, 'dist/cli.js'), ...args], { cwd }),
  };
}
