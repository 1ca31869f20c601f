// What every test starts with, whatever the user's shell has set.
module.exports = () => {
  // The tests name their devices.
  delete process.env.SUPERSTEP_DEVICE;
  process.env.SUPERSTEP_CACHE_DIR = 'false';
};
