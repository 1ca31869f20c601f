// PoCL's default way of running a block's threads in loops gives wrong results around barriers in
// release 7. Its other way, by continuations, does not, and only an environment variable selects it.
import { environment } from '../../config';
import { koffi } from '../ffi';

const METHOD = 'POCL_WORK_GROUP_METHOD';
const FIRST_RELEASE = 7;

export function avoidPoclLoops(platformVersion: string): void {
  const release = Number(/\bPoCL (\d+)/i.exec(platformVersion)?.[1]);
  if (!(release >= FIRST_RELEASE) || environment(METHOD)) return;
  // In a worker and under Jest, `process.env` is a copy that the driver does not see.
  if (process.platform === 'win32') {
    koffi.load('ucrtbase.dll').func('_putenv_s', 'int', ['str', 'str'])(METHOD, 'cbs');
  } else {
    koffi.load(null).func('setenv', 'int', ['str', 'str', 'int'])(METHOD, 'cbs', 0);
  }
}
