// npm run playground -- [--port N] [--out-dir DIR]
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import sirv from 'sirv';
import { buildPlayground } from './build.mjs';

const USAGE = 'Usage: npm run playground -- [--port N] [--out-dir DIR]';

/** They let the page use every core. */
function isolate(response) {
  response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
  response.setHeader('Cross-Origin-Embedder-Policy', 'require-corp');
}

function fail(message) {
  console.error(`${message}\n${USAGE}`);
  process.exit(2);
}

function readOptions() {
  try {
    const options = { port: { type: 'string', default: '4747' }, 'out-dir': { type: 'string' } };
    return parseArgs({ options }).values;
  } catch (error) {
    return fail(error.message);
  }
}

const { port, 'out-dir': outDir } = readOptions();
if (!/^\d+$/.test(port) || port > 65535) fail(`--port takes 0 to 65535, and not "${port}".`);

if (outDir !== undefined) {
  // npm runs scripts in the package's folder, and says where the user was.
  const folder = resolve(process.env.INIT_CWD ?? '.', outDir);
  await buildPlayground(folder);
  console.log(`Wrote the playground to ${folder}`);
} else {
  const folder = fileURLToPath(new URL('dist', import.meta.url));
  rmSync(folder, { recursive: true, force: true });
  await buildPlayground(folder);
  const server = createServer(sirv(folder, { dev: true, setHeaders: isolate }));
  server.on('error', (error) =>
    fail(error.code === 'EADDRINUSE' ? `Port ${port} is in use.` : error.message),
  );
  server.listen(Number(port), '127.0.0.1', () =>
    console.log(`The playground is at http://127.0.0.1:${server.address().port}/`),
  );
}
