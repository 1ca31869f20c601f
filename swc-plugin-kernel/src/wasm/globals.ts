// What the bundled libraries read of Node's globals.
import { cwd } from './fs';

export const process = { env: {}, versions: { node: '20.0.0' }, platform: 'linux', cwd };
export const console = {};
export class URL {}
