export const USAGE = `Usage: superstep <command>

  devices [--json]          List the devices, and say why a backend has none
  run [--device ID] FILE    Run a program with its kernels compiled; what follows FILE is its own
  check FILES               Report every error in the kernels of files or folders
  emit FILE --target NAME   Print a file's kernels as cuda, opencl, wgsl, js or check`;

/** A mistake in the command line. It is shown without a stack, and exits with 2. */
export class UsageError extends Error {}
