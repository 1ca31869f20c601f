// Packs the package, and installs it beside the build tools, outside the checkout.
const { execSync } = require('node:child_process');
const { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

const root = join(__dirname, '../..');

/** It packs a copy, because `prepare` would rebuild dist/ under the other tests. */
function pack(folder) {
  const copy = join(folder, 'package');
  const { scripts, ...manifest } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  rmSync(copy, { recursive: true, force: true });
  for (const path of [...manifest.files, 'README.md', 'LICENSE'])
    cpSync(join(root, path), join(copy, path), { recursive: true });
  writeFileSync(
    join(copy, 'package.json'),
    JSON.stringify({ ...manifest, scripts: { ...scripts, prepare: undefined } }),
  );
  const name = execSync('npm pack --silent --pack-destination ..', { cwd: copy, encoding: 'utf8' });
  rmSync(copy, { recursive: true });
  return join(folder, name.trim());
}

/** Gives the tarball's path. */
module.exports = (folder) => {
  mkdirSync(folder, { recursive: true });
  const tarball = pack(folder);
  cpSync(join(root, 'test/apps/package.json'), join(folder, 'package.json'));
  rmSync(join(folder, 'node_modules/superstep'), { recursive: true, force: true });
  execSync(
    `npm install --no-audit --no-fund --prefer-offline --no-package-lock --loglevel=error "${tarball}"`,
    { cwd: folder, stdio: 'pipe' },
  );
  return tarball;
};
