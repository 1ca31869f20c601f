// Stands in for node:fs, so that imports are resolved as in the other adapters. SWC opens only the
// working directory to a plugin, and hangs on a path through a link. So links are followed here.
import { basename, dirname, isAbsolute, join, normalize, relative, resolve } from 'pathe';
import { call, fromUtf8, toUtf8 } from './host';

/** WASI's numbers. */
const [FOLDER, FILE, LINK] = [3, 4, 7];
const TYPE_OFFSET = 16;
const SIZE_OFFSET = 32;
const DIRENT = { size: 24, nameLength: 16, type: 20 };
const MAX_LINKS = 40;

let root = '/';
/** Where the working directory lies under WASI's descriptor. */
let prefix = '';
let topLevel = new Set<string>();
const entries = new Map<string, { type: number; size: number } | undefined>();

export const cwd = (): string => root;

function mountAt(place: string): boolean {
  prefix = place;
  topLevel = listRoot();
  entries.clear();
  return topLevel.size > 0;
}

/** Gives the file's path. Turbopack names a file from the root of its workspace, which may lie higher. */
export function mount(folder: string, file: string, source: string): string {
  root = resolve(folder);
  // @swc/core mounts the working directory as `cwd`; Rspack and Next mount it as the root.
  mountAt('');
  if (!existsSync(file) && !mountAt('cwd/')) mountAt('');
  const parts = normalize(file).split('/');
  const holdsSource = (path: string): boolean =>
    existsSync(path) && statSync(path).isFile() && readFileSync(path).endsWith(source);
  const found = existsSync(file)
    ? file
    : parts.map((_, i) => parts.slice(i).join('/')).find(holdsSource);
  return resolve(root, found ?? file);
}

function withPath(
  operation: 'stat' | 'readLink' | 'open',
  path: string,
  ...rest: ArrayBufferLike[]
): boolean {
  const bytes = toUtf8(join(prefix, relative(root, path)));
  return call(operation, bytes.buffer, bytes.length, ...rest) === 0;
}

/** The names in the working directory, but for links, any question about which hangs @swc/core. */
function listRoot(): Set<string> {
  const [descriptor, used] = [new Uint32Array(1), new Uint32Array(1)];
  const names = new Set<string>();
  if (!withPath('open', root, descriptor.buffer)) return names;
  let bytes = new Uint8Array(1 << 10);
  do {
    bytes = new Uint8Array(8 * bytes.length);
    if (call('list', descriptor[0], bytes.buffer, bytes.length, used.buffer) !== 0) used[0] = 0;
  } while (used[0] === bytes.length);
  call('close', descriptor[0]);
  const view = new DataView(bytes.buffer);
  for (let at = 0, length; at < used[0]; at += DIRENT.size + length) {
    length = view.getUint32(at + DIRENT.nameLength, true);
    if (bytes[at + DIRENT.type] !== LINK) names.add(fromUtf8(bytes, at + DIRENT.size, length));
  }
  return names;
}

function mayAskAbout(path: string): boolean {
  if (dirname(path) !== root) return path.startsWith(root.replace(/\/?$/, '/'));
  return topLevel.has(basename(path));
}

/** The path must have no link before its last part. */
function entryAt(path: string): { type: number; size: number } | undefined {
  if (`${root}/`.startsWith(path.replace(/\/?$/, '/'))) return { type: FOLDER, size: 0 };
  if (!entries.has(path)) {
    const stats = new DataView(new ArrayBuffer(64));
    const found = mayAskAbout(path) && withPath('stat', path, stats.buffer);
    entries.set(
      path,
      found
        ? { type: stats.getUint8(TYPE_OFFSET), size: stats.getUint32(SIZE_OFFSET, true) }
        : undefined,
    );
  }
  return entries.get(path);
}

const failure = (code: string, path: string): Error =>
  Object.assign(new Error(`${code}: ${path}`), { code });

function targetOf(link: string): string {
  const [bytes, length] = [new Uint8Array(4096), new Uint32Array(1)];
  if (!withPath('readLink', link, bytes.buffer, length.buffer)) throw failure('ENOENT', link);
  return fromUtf8(bytes, 0, length[0]);
}

export function realpathSync(given: string, links = 0): string {
  const path = resolve(root, given);
  if (dirname(path) === path) return path;
  const folder = realpathSync(dirname(path), links);
  const own = join(folder, path.slice(dirname(path).length));
  const entry = entryAt(folder)?.type === FOLDER && entryAt(own);
  if (!entry || links > MAX_LINKS) throw failure('ENOENT', path);
  if (entry.type !== LINK) return own;
  const target = targetOf(own);
  return realpathSync(isAbsolute(target) ? target : join(folder, target), links + 1);
}

export function readlinkSync(path: string): string {
  const own = join(realpathSync(dirname(path)), path.slice(dirname(path).length));
  if (entryAt(own)?.type !== LINK) throw failure('EINVAL', path);
  return realpathSync(own);
}

export function statSync(path: string): Record<'isFile' | 'isDirectory', () => boolean> {
  const { type } = entryAt(realpathSync(path))!;
  return { isFile: () => type === FILE, isDirectory: () => type === FOLDER };
}

export function existsSync(path: string): boolean {
  try {
    return !!realpathSync(path);
  } catch {
    return false;
  }
}

export function readFileSync(given: string): string {
  const path = realpathSync(given);
  const { type, size } = entryAt(path)!;
  const [descriptor, count] = [new Uint32Array(1), new Uint32Array(1)];
  // Reading a pipe would wait.
  if (type !== FILE || !withPath('open', path, descriptor.buffer)) throw failure('ENOENT', path);
  const bytes = new Uint8Array(size);
  const address = call('address', bytes.buffer);
  for (let done = 0; done < size; done += count[0]) {
    const place = Uint32Array.of(address + done, size - done);
    if (call('read', descriptor[0], place.buffer, count.buffer) !== 0 || count[0] === 0)
      throw failure('EIO', path);
  }
  call('close', descriptor[0]);
  return fromUtf8(bytes);
}

export default { existsSync, readFileSync, readlinkSync, realpathSync, statSync };
