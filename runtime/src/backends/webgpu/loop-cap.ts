// Older lavapipes end a thread's loops after 65,535 rounds in all, and every later loop after one.
// On such a device a kernel ends with a short loop, and records a fault if that is cut.
import { CUT_LOOP_SITE } from '../../artifact';
import { FAULTS_BINDING } from './arguments';
import type { WebGpuDriver } from './driver';

const TRIAL_ROUNDS = 65_600;
/** The bound comes from memory and the rounds depend on each other, so no compiler can skip them. */
const TRIAL = `@group(0) @binding(0) var<storage, read_write> n: vec2u;
@compute @workgroup_size(1) fn trial() {
  var at = vec2u();
  for (let due = n.x; at.x < due; at.x++) { at.y = at.y * at.y + at.x; }
  n = at;
}`;

export class LoopCap {
  private isCapped?: Promise<boolean>;

  constructor(private readonly driver: WebGpuDriver) {}

  /** The device is tried once, when the first kernel with a loop comes. */
  threatens(source: string): Promise<boolean> | false {
    if (!/\b(for|while|loop)\b/.test(source)) return false;
    return (this.isCapped ??= this.trial().catch((error) => {
      this.isCapped = undefined;
      throw error;
    }));
  }

  private async trial(): Promise<boolean> {
    const { driver } = this;
    const { device } = driver;
    const pipeline = await device.createComputePipelineAsync({
      layout: 'auto',
      compute: { module: device.createShaderModule({ code: TRIAL }) },
    });
    const buffer = await driver.allocate(16);
    const rounds = Uint32Array.of(TRIAL_ROUNDS);
    try {
      device.queue.writeBuffer(buffer, 0, rounds);
      driver.encode('trying a long loop', (encoder) => {
        const pass = encoder.beginComputePass();
        const layout = pipeline.getBindGroupLayout(0);
        pass.setPipeline(pipeline);
        pass.setBindGroup(
          0,
          device.createBindGroup({ layout, entries: [{ binding: 0, resource: { buffer } }] }),
        );
        pass.dispatchWorkgroups(1);
        pass.end();
      });
      await driver.download(buffer, 0, new Uint8Array(rounds.buffer));
      return rounds[0] !== TRIAL_ROUNDS;
    } finally {
      driver.free(buffer);
    }
  }
}

/** Makes the entry point a function, and calls it from a new one. A slot is never negative, which the driver cannot know. */
export function watchingLoops(source: string, entry: string): string {
  const faults = source.includes(' ss_faults:')
    ? ''
    : `@group(0) @binding(${FAULTS_BINDING}) var<storage, read_write> ss_faults: array<atomic<i32>>;`;
  return source.replace(
    new RegExp(`@compute.*\nfn ${entry}\\(.*`),
    (head) => `${faults}
${head}
  ss_watched(${head.match(/\w+(?=: vec3u)/g)});
  let ss_due = 4 + (ss_arguments.slot >> 31u);
  var ss_rounds = 0;
  while (ss_rounds < ss_due) { ss_rounds++; }
  let ss_record = 4 * ss_arguments.slot;
  if (ss_rounds != ss_due && atomicExchange(&ss_faults[ss_record + 3], 1) == 0) {
    atomicStore(&ss_faults[ss_record], ${CUT_LOOP_SITE});
  }
}
fn ss_watched(${head.match(/\w+: vec3u/g)}) {`,
  );
}
