// Turns what `run --record` saw into a profile.
import { realpathSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { PROFILE_FORMAT, type Profile } from '@superstep/compiler';
import { RECORDING_VARIABLE, type Observation, type SeenCallee } from '@superstep/runtime';
import { checkWritable, writeWhole } from './output';
import { gathered, type Start } from './threads';
import { count } from './usage';

type Line = Observation | SeenCallee;

function profileOf(threads: Line[][], folder: string): Profile {
  const files: Profile['files'] = {};
  const entryOf = ([path, digest]: Line['origin']): Profile['files'][string] =>
    (files[relative(folder, path).replaceAll('\\', '/')] ??= { digest, loops: [] });
  for (const { origin, callee } of threads.flat().filter((line) => 'callee' in line)) {
    const functions = (entryOf(origin).functions ??= []);
    if (!functions.some((one) => isDeepStrictEqual(one, callee))) functions.push(callee);
  }
  // A thread's later line about a size replaces its earlier ones.
  const latest = threads.flatMap((lines) => [
    ...new Map(
      lines.filter((line) => 'work' in line).map((line) => [`${line.origin} ${line.work}`, line]),
    ).values(),
  ]);
  for (const { origin, line, types, ...size } of latest.sort(
    (a, b) => a.line - b.line || a.work - b.work,
  )) {
    const [{ loops }, offset] = [entryOf(origin), origin[2]];
    const loop =
      loops.find((one) => one.offset === offset) ??
      loops[loops.push({ line, offset, types, sizes: [] }) - 1];
    for (const name in loop.types) if (loop.types[name] !== types[name]) delete loop.types[name];
    loop.sizes.push(size);
  }
  return { format: PROFILE_FORMAT, files };
}

export async function recorded(path: string, start: Start): Promise<number> {
  checkWritable(path, 'The profile');
  const { code, threads } = await gathered<Line>(RECORDING_VARIABLE, start);
  if (code !== 0) {
    console.error(`The program failed, so ${path} was not written.`);
    return code;
  }
  const profile = profileOf(threads, realpathSync(dirname(path)));
  writeWhole(path, `${JSON.stringify(profile, undefined, 2)}\n`);
  const loops = Object.values(profile.files).flatMap((file) => file.loops);
  const functions = Object.values(profile.files).flatMap((file) => file.functions ?? []);
  const more =
    functions.length > 0 ? `, and the text of ${count(functions.length, 'function')}` : '';
  console.error(
    `${path} has the times of ${count(loops.length, 'loop')}${more}. Name it in the option "profile".`,
  );
  return code;
}
