// Makes a kernel's source runnable both ways.
import { transformSync } from '@babel/core';
import plain from '../fixtures/harness/plain.mjs';
import * as reference from '../fixtures/harness/reference';
import { compile } from '../packages/compiler/src';
import { printArtifact } from '../packages/compiler/src/artifact/print';
import { defineKernel } from '../runtime/src';
import { copy } from './inputs';
import instrument from './instrument';
import { objectsIn } from './moves';
import { DISCARD, watcher } from './watch';

const TARGETS = {
  native: ['js'],
  wasm: ['wasm'],
  vulkan: ['spirv'],
  webgpu: ['wgsl'],
  check: ['check', 'js'],
};
const BUILT_INS = Object.keys(reference).filter((name) => !['launch', 'Vector'].includes(name));

export const switches = { verify: true, forceCalls: false };

export function compiled(source, { backend }) {
  const { kernels, diagnostics } = compile(`import { ${BUILT_INS} } from 'superstep';${source}`, {
    filename: 'fuzz.ts',
    ...switches,
    targets: TARGETS[backend] ?? [backend],
  });
  if (diagnostics.length > 0) return { diagnostics };
  const tables = source.match(/^const ([A-Z]+|spare) = .*/gm)?.join('') ?? '';
  const versions = new Function(`${tables};return [${kernels[0].artifacts.map(printArtifact)}];`)();
  return { versions, kernel: defineKernel(...versions) };
}

/** Gives a function that runs the source as plain JavaScript, or gives undefined for a discard. */
export function interpreted({ source, plain: exact, watched, profile }) {
  const untyped = source.replace(/: (\w+\d\dArray|[iuf]32|number)(?=[,)])/g, '');
  const code =
    exact ??
    (watched ? [plain] : [instrument, plain]).reduce(
      (text, plugin) =>
        transformSync(text, { configFile: false, babelrc: false, plugins: [plugin] }).code,
      watched ?? untyped,
    );
  const make = new Function('$', ...BUILT_INS, `${code}\nreturn kernel;`);
  return async (input) => {
    const watch = watcher(profile);
    const args = copy(input.args);
    const held = profile.moves && objectsIn(args);
    const kernel = make(watch, ...BUILT_INS.map((name) => reference[name]));
    try {
      await reference.launch(kernel, input.shape, ...args);
    } catch (error) {
      if (error === DISCARD) return undefined;
      throw error;
    }
    return { ...watch, args, held };
  };
}
