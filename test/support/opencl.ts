// Compiles an OpenCL file to a binary, as a vendor's offline compiler does.
import { readFileSync, writeFileSync } from 'node:fs';
import { findAdapter } from '../../runtime/src/devices';
import { awaiting } from '../../runtime/src/backends/work';

async function main(input, output) {
  const { programs } = await (await findAdapter('opencl')).open();
  writeFileSync(output, await awaiting(programs.binaryOf(readFileSync(input, 'utf8'), input, [])));
}

void main(...process.argv.slice(2));
