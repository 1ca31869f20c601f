// Compiles each source that it is sent, away from the editor's thread.
import { problemOfError } from './problems';
import { compileProgram } from './program';

onmessage = async ({ data: source }: MessageEvent<string>) =>
  postMessage(
    await compileProgram(source).catch((error) => ({ problems: [problemOfError(error)] })),
  );
