// Work that several test files need, done by the first of Jest's workers that asks for it.
const { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

const sleep = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

/** Gives what `work` gave, or throws what it threw. `folder` lasts for one run of the tests. */
module.exports = function once(folder, name, work) {
  const outcome = join(folder, `${name}.json`);
  if (mkdirSync(join(folder, `${name}.claimed`), { recursive: true })) {
    let result;
    try {
      result = { value: work() };
    } catch (error) {
      result = { error: error.message };
    }
    writeFileSync(`${outcome}.part`, JSON.stringify(result));
    renameSync(`${outcome}.part`, outcome);
  }
  while (!existsSync(outcome)) sleep(100);
  const { value, error } = JSON.parse(readFileSync(outcome, 'utf8'));
  if (error) throw new Error(error);
  return value;
};
