// Finds out which drivers this machine has.
const { execFileSync, spawnSync } = require('node:child_process');
const { existsSync, mkdtempSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const setEnvironment = require('./environment');

const OCLGRIND = '/usr/lib/oclgrind/liboclgrind-rt.so';
const VALIDATION = '/usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json';
const CHROMIUM = process.env.CHROMIUM ?? '/usr/bin/chromium';
const FASHION = '/usr/share/datasets/fashion-mnist';
const DENO = process.env.SUPERSTEP_TEST_DENO;
const root = join(__dirname, '../..');
const node = (args, variables) =>
  spawnSync(process.execPath, args, {
    cwd: root,
    encoding: 'utf8',
    env: { ...process.env, ...variables },
  });

/** Only the machine's own drivers. Lavapipe would take minutes to optimise some kernels. */
const VULKAN = { GALLIVM_PERF: 'nopt', VK_ADD_DRIVER_FILES: '' };

function findDevices() {
  const lists = [
    { SUPERSTEP_DISABLE: 'vulkan' },
    { SUPERSTEP_DISABLE: 'cuda,opencl,webgpu,wasm,native,check', ...VULKAN },
  ].map((variables) => node(['dist/cli.js', 'devices', '--json'], variables));
  const reasons = lists.flatMap(({ stderr }) => [
    ...stderr.matchAll(/^(\w+) is unavailable\. (?!It is disabled)(.*)$/gm),
  ]);
  return {
    devices: lists.flatMap(({ stdout }) => JSON.parse(stdout)),
    missing: Object.fromEntries(reasons.map((match) => match.slice(1))),
  };
}

module.exports = async () => {
  setEnvironment();
  const { devices, missing } = findDevices();
  if (spawnSync('spirv-val', ['--version']).status !== 0)
    missing['spirv-val'] = 'spirv-val was not found (Debian and Ubuntu: spirv-tools).';
  if (!existsSync(VALIDATION))
    missing.validation = `${VALIDATION} was not found (Debian and Ubuntu: vulkan-validationlayers).`;
  execFileSync(process.execPath, ['scripts/bundle.mjs', '--only', 'nvrtc'], { cwd: root });
  const nvrtc = node(['.bundle/nvrtc.cjs']);
  if (nvrtc.status !== 0) missing.nvrtc = nvrtc.stderr.trim();
  if (!existsSync(OCLGRIND))
    missing.oclgrind = `${OCLGRIND} was not found (Debian and Ubuntu: oclgrind).`;
  if (!existsSync(CHROMIUM))
    missing.chromium = `${CHROMIUM} was not found. Install Chromium, or set CHROMIUM.`;
  if (!existsSync(FASHION))
    missing.fashion = `${FASHION} was not found (Debian and Ubuntu: dataset-fashion-mnist).`;
  if (!DENO || !existsSync(DENO))
    missing.deno = 'SUPERSTEP_TEST_DENO does not name a Deno, whose WebGPU is naga and wgpu.';
  else if ('vulkan' in missing) missing.deno = "Deno's WebGPU needs a Vulkan driver.";
  process.env.SUPERSTEP_TEST_MACHINE = JSON.stringify({
    devices,
    missing,
    VULKAN,
    OCLGRIND,
    CHROMIUM,
    DENO,
    TOOLS: mkdtempSync(join(tmpdir(), 'superstep-tools-')),
  });

  const required = process.env.SUPERSTEP_REQUIRE?.split(',') ?? [];
  const lacking = required.filter((name) => name in missing);
  if (lacking.length > 0)
    throw new Error(lacking.map((name) => `${name} is required. ${missing[name]}`).join('\n'));
};
