// A recording on WebGPU, which cannot submit a command buffer twice. Its arguments and bind groups are made once, so a run only encodes.
import type { RecordedDispatch, Recording } from '../../backend';
import { refuseOffsets } from '../external';
import { ArgumentBlock } from '../scalars';
import { alignedWords, bindGroupOf, writeArguments } from './arguments';
import type { WebGpuDriver } from './driver';
import type { WebGpuProgram } from './program';
import { USAGE } from './usage';

export function recordPass(
  driver: WebGpuDriver,
  dispatches: RecordedDispatch<GPUBuffer, WebGpuProgram>[],
): Recording {
  const { device } = driver;
  for (const { program, dispatch } of dispatches)
    if (program.spec.artifact.external) refuseOffsets(program.spec.artifact, dispatch);
  const block = new ArgumentBlock(
    dispatches.reduce((words, { program }) => words + alignedWords(program), 4),
  );
  const buffer = device.createBuffer({
    size: block.words.byteLength,
    usage: USAGE.uniform | USAGE.copyTarget,
  });
  let word = 0;
  const prepared = dispatches.map(({ program, dispatch }) => {
    const offsets = program.argumentWords > 0 ? [4 * word] : [];
    writeArguments(block, word, program, dispatch);
    word += alignedWords(program);
    const group = bindGroupOf(device, program, dispatch, buffer);
    return { pipeline: program.pipeline, group, offsets, groups: dispatch.groups };
  });
  device.queue.writeBuffer(buffer, 0, block.words);
  return {
    run: (_, times) =>
      driver.encode('running a graph', (encoder) => {
        const pass = encoder.beginComputePass();
        while (times-- > 0) {
          for (const { pipeline, group, offsets, groups } of prepared) {
            pass.setPipeline(pipeline);
            pass.setBindGroup(0, group, offsets);
            pass.dispatchWorkgroups(...groups);
          }
        }
        pass.end();
      }),
    release: () => buffer.destroy(),
  };
}
