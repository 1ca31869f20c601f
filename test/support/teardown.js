module.exports = async () => {
  const { devices, missing } = JSON.parse(process.env.SUPERSTEP_TEST_MACHINE);
  console.log(`\nTested on ${devices.map(({ id }) => id).join(', ')}.`);
  for (const [name, reason] of Object.entries(missing)) console.log(`Skipped ${name}: ${reason}`);
};
