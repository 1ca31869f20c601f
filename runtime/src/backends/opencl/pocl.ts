// PoCL's default way of running a block's threads in loops gives wrong results around barriers in
// release 7. Its other way, by continuations, does not, and only an environment variable selects it.
import { environment } from '../../config';
import { setVariable } from '../ffi';

const METHOD = 'POCL_WORK_GROUP_METHOD';
const FIRST_RELEASE = 7;

export function avoidPoclLoops(platformVersion: string): void {
  const release = Number(/\bPoCL (\d+)/i.exec(platformVersion)?.[1]);
  if (release >= FIRST_RELEASE && !environment(METHOD)) setVariable(METHOD, 'cbs');
}
