// Bundles the fixtures, and finds out which drivers this machine has.
const { execFileSync, spawnSync } = require('node:child_process');
const { existsSync, mkdtempSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

const OCLGRIND = '/usr/lib/oclgrind/liboclgrind-rt.so';
const CHROMIUM = process.env.CHROMIUM ?? '/usr/bin/chromium';
const root = join(__dirname, '../..');
const node = (...args) => spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' });

module.exports = async () => {
  execFileSync(process.execPath, ['scripts/bundle.mjs'], { cwd: root, stdio: 'inherit' });
  // The tests name their devices.
  delete process.env.SUPERSTEP_DEVICE;
  const { stdout, stderr } = node('dist/cli.js', 'devices', '--json');
  const missing = Object.fromEntries(
    [...stderr.matchAll(/^(\w+) is unavailable\. (.*)$/gm)].map((match) => match.slice(1)),
  );
  const nvrtc = node('.bundle/nvrtc.cjs');
  if (nvrtc.status !== 0) missing.nvrtc = nvrtc.stderr.trim();
  if (!existsSync(OCLGRIND))
    missing.oclgrind = `${OCLGRIND} was not found (Debian and Ubuntu: oclgrind).`;
  if (!existsSync(CHROMIUM))
    missing.chromium = `${CHROMIUM} was not found. Install Chromium, or set CHROMIUM.`;
  process.env.SUPERSTEP_TEST_MACHINE = JSON.stringify({
    devices: JSON.parse(stdout),
    missing,
    OCLGRIND,
    CHROMIUM,
    TOOLS: mkdtempSync(join(tmpdir(), 'superstep-tools-')),
  });

  const required = process.env.SUPERSTEP_REQUIRE?.split(',') ?? [];
  const lacking = required.filter((name) => name in missing);
  if (lacking.length > 0)
    throw new Error(lacking.map((name) => `${name} is required. ${missing[name]}`).join('\n'));
};
