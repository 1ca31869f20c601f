const { rmSync } = require('node:fs');

module.exports = async () => {
  const { devices, missing, TOOLS } = JSON.parse(process.env.SUPERSTEP_TEST_MACHINE);
  rmSync(TOOLS, { recursive: true, force: true });
  console.log(`\nTested on ${devices.map(({ id }) => id).join(', ')}.`);
  for (const [name, reason] of Object.entries(missing)) console.log(`Skipped ${name}: ${reason}`);
};
