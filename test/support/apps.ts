// Apps that use the packed package, and the real build tools.
import { spawn, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import install from './install';
import { root, TOOLS } from './machine';
import once from './once';

/** What test/apps/project prints, by plain JavaScript. */
export const shaded = (steepness = 3) =>
  [1, 20, -7, 70001].map((x) => ((x * x * steepness) % 1000) + 54321).join();

export const tarball = () => once(TOOLS, 'install', () => install(TOOLS));

beforeAll(() => {
  tarball();
  mkdirSync(join(TOOLS, 'apps'), { recursive: true });
}, 600_000);

const servers = [];
afterEach(() => servers.splice(0).forEach(({ pid }) => process.kill(-pid)));

/** A copy of test/apps/project, with other folders of test/apps and then `files` laid over it. */
export const project = (files = {}, ...overlays) =>
  appOf(
    ['project', ...overlays].map((name) => `test/apps/${name}`),
    files,
  );

/** Gives an app this checkout as `npm install` does for `file:../..`, and `npm link`: through a link. */
export function linked(app) {
  mkdirSync(join(app.cwd, 'node_modules'), { recursive: true });
  symlinkSync(root, join(app.cwd, 'node_modules/superstep'), 'junction');
  mkdirSync(join(app.cwd, 'node_modules/.bin'));
  symlinkSync('../superstep/dist/cli.js', join(app.cwd, 'node_modules/.bin/superstep'));
  return app;
}

export const example = (name) => linked(appOf([`examples/${name}`], {}));

export function appOf(folders, files) {
  const cwd = mkdtempSync(join(TOOLS, 'apps/app-'));
  const filter = (path) => !/[\\/](node_modules|dist)$/.test(path);
  for (const folder of folders) cpSync(join(root, folder), cwd, { recursive: true, filter });
  const settings = (env) => ({
    cwd,
    shell: true,
    env: {
      ...process.env,
      PATH: [
        ...[cwd, TOOLS].map((folder) => join(folder, 'node_modules/.bin')),
        process.env.PATH,
      ].join(delimiter),
      ...{
        NODE_ENV: undefined,
        JEST_WORKER_ID: undefined,
        NO_COLOR: '1',
        FORCE_COLOR: undefined,
        NEXT_TELEMETRY_DISABLED: '1',
      },
      SUPERSTEP_DEVICE: 'native',
      ...env,
    },
  });
  const app = {
    cwd,
    read: (name) => readFileSync(join(cwd, name), 'utf8'),
    write(name, text) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), text);
    },
    edit: (name, from, to) => app.write(name, app.read(name).replace(from, to)),
    /** Gives the status, and all that it printed. */
    run(command, env) {
      const { status, stdout, stderr } = spawnSync(command, {
        ...settings(env),
        encoding: 'utf8',
        timeout: 300_000,
      });
      return { status, output: stdout + stderr };
    },
    /** Gives what it printed. It must succeed. */
    sh(command, env) {
      const { status, output } = app.run(command, env);
      if (status !== 0) throw new Error(`${command} exited with ${status}:\n${output}`);
      return output;
    },
    /** Starts a command that lasts until the test ends. The result gives what it has printed so far. */
    start(command, env) {
      const server = spawn(command, { ...settings(env), detached: true });
      servers.push(server);
      let output = '';
      for (const stream of [server.stdout, server.stderr])
        stream.on('data', (data) => (output += data));
      return () => output;
    },
    /** Starts a server, and gives its address. */
    async serve(command, env) {
      const output = app.start(command, env);
      return eventually(() => {
        expect(output()).toMatch(/http:\/\/127\.0\.0\.1:\d+/);
        return /http:\/\/127\.0\.0\.1:\d+/.exec(output())[0];
      });
    },
  };
  for (const [name, text] of Object.entries(files)) app.write(name, text);
  return app;
}

/** Repeats a check until it passes, for up to 40 seconds. */
export async function eventually(check) {
  for (let left = 200; ; left--) {
    try {
      return await check();
    } catch (error) {
      if (left === 0) throw error;
    }
    await setTimeout(200);
  }
}
