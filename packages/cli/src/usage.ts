export const USAGE = `Usage: superstep <command>

  devices [--json]          List the devices, and say why a backend has none
  run [OPTIONS] FILE        Run a program with its kernels compiled; what follows FILE is its own
      --device ID               The device for launches that name none
      --profile                 Print the time of each kernel and copy, and write a trace
      --trace FILE              The same, with this file in place of superstep-trace.json
      --record FILE             Time each offloaded loop in every place, for the option "profile"
  check FILES               Report every error in the kernels of files or folders
  plan FILES [--json]       List every loop: whether it is offloaded and why, its copies and guards
  emit FILE --target NAME   Print a file's kernels as cuda, opencl, spirv, wgsl, wasm, js or check
      --offload marked|auto     Print those of its loops too
      --ir [--after PASS]       Print the compiler's IR instead; the target is then optional
  build FILES --out-dir DIR Write modules whose kernels need no plugin, with types and source maps
      --cuda-arch sm_80,sm_90   Add cubins and PTX, so that the target needs only the driver
      --opencl-device ID        Add the binaries of a device of this machine
      --opencl-binary FILE      Add a binary compiled from the output of emit --target opencl
      --block 256,16x16         Block sizes to add binaries for, where a marker states none
      --targets cuda,js         The sources to keep
      --format esm|cjs          The kind of module
  graph compile SPEC [-o FILE]  Write a graph's binary
      --targets cuda,wasm       The kernels to keep
      --outputs a,b             Keep only these outputs, and what they need
      --quantise                Hold the weights of matmul and conv1d in 8 bits
      --samples FILE --tolerance T [--loss NAME] [--device ID]
                                Merge and quantise only while the loss on these inputs changes by less
      --no-fuse, --no-spare     Leave out fusion, or the room for swapping params
  graph run FILE [INPUTS]   Read a JSON object of inputs from each line, and print one of outputs
  graph perf FILE [--json]  Time each kernel of a binary or a spec, and size its arena
      --device ID               The device, for run and perf
  graph show FILE [-o SVG]  Draw the graph, its schedule and its arena
  cache [clear] [--json]    Show the size of the disk cache, or empty it

run, check, plan and build also take these, which override the project's options:
      --offload marked|auto|off Which loops to offload
      --precision f32           Mark every kernel and marked loop f32; emit takes it too
      --dump-gpu-plan           Print the decision on each loop`;

export const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? '' : 's'}`;

export const size = (bytes: number): string =>
  bytes < 2 ** 20 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;

export function contentsOf(modules: { kernels: unknown[]; loops?: number }[]): string {
  const kernels = count(modules.flatMap((module) => module.kernels).length, 'kernel');
  const loops = modules.reduce((sum, module) => sum + (module.loops ?? 0), 0);
  return loops > 0 ? `${kernels} and ${count(loops, 'offloaded loop')}` : kernels;
}

/** A mistake in the command line. It is shown without a stack, and exits with 2. */
export class UsageError extends Error {}
