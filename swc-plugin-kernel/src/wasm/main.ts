// The plugin's work on a file that holds a marker. It runs in QuickJS, started by shim.wat.
import { resolve } from 'node:path';
import {
  analyse,
  assemble,
  checkOptions,
  forEnvironment,
  formatDiagnostics,
  formatPlan,
} from '@superstep/compiler';
import { messageOf } from '@superstep/runtime';
import { needsCompiling, optionsFor, readModule, readProfile } from '@superstep/unplugin-kernel';
import { decode, encode, Tagged, type Item } from './cbor';
import { removeMarkers } from './comments';
import { SourceFile } from './file';
import { mount } from './fs';
import { ask, call, connect, print, tell, type HostFunction, type Operation } from './host';
import { overflowed } from './parse';
import { Splicer } from './splice';
import { fieldsOf, isSpan, tag, UnknownTree } from './tree';

const CONTEXT = { filename: 1, environment: 2, folder: 3 };
const LEVELS = { error: 4, warning: 5 };
const NO_STYLE = 11;

const LOADER = "'superstep/loader', or `transform` of 'superstep/swc/transform'";
const UNREADABLE = `SWC lets a plugin read only files under the working directory, and follow no link that lies directly in it. If the module lies elsewhere, or behind a bundler's alias, use ${LOADER}.`;

const TOO_DEEP = `SWC gives a plugin a small stack, and this file nests too deeply for it. Use ${LOADER}.`;

function report(message: string, level = LEVELS.error): void {
  tell('report', encode([level, [[message, tag(NO_STYLE, [])]], [], [[], []], [], []]));
}

/** @swc/core shows only what is printed, and Rspack only what is reported. */
function warn(message: string): void {
  print(message);
  report(message, LEVELS.warning);
}

function textOf(operation: Operation, about?: number): string | undefined {
  const bytes = ask(operation, about);
  return bytes && (decode(bytes) as string);
}

function programIn(bytes: Uint8Array): Tagged {
  let program: Item;
  try {
    program = decode(bytes);
  } catch (error) {
    throw overflowed(error) ? error : new UnknownTree(messageOf(error));
  }
  if (
    program instanceof Tagged &&
    isSpan(fieldsOf(program)[0]) &&
    Array.isArray(fieldsOf(program)[1])
  )
    return program;
  throw new UnknownTree('the program has other fields than in SWC 1.15 and 1.16');
}

/** Undefined if the tree is to stay as it is. */
function transform(
  bytes: Uint8Array,
  unresolvedMark: number,
  hasComments: boolean,
): Tagged | undefined {
  const given = checkOptions(JSON.parse(textOf('options') ?? '{}') ?? {}, "SWC's configuration");
  const options = forEnvironment(given, {
    production: textOf('context', CONTEXT.environment) === 'production',
  });
  const program = programIn(bytes);
  const file = new SourceFile((fieldsOf(program)[0] as number[])[0]);
  const filename = textOf('context', CONTEXT.filename) ?? 'input.ts';
  if (!needsCompiling(file.source, filename, options)) return undefined;
  const folder = textOf('context', CONTEXT.folder) ?? '/';
  const path = mount(folder, filename, file.source);

  const unread = new Set<string>();
  const analysed = analyse(file.source, {
    ...optionsFor(filename, options),
    filename,
    readFile: (profile) => readProfile(resolve(folder, profile)),
    readModule(specifier, importer, wanted) {
      try {
        const found = readModule(specifier, importer === filename ? path : importer, wanted);
        if (found) return found;
      } catch (error) {
        unread.add(messageOf(error));
      }
      unread.add(UNREADABLE);
      return undefined;
    },
  });
  const result = assemble(file.source, analysed, options.targets!);
  for (const warning of result.warnings) warn(`superstep: ${warning}`);
  if (options.dumpGpuPlan && result.plan.length > 0) warn(formatPlan(result.plan));
  if (result.diagnostics.length > 0)
    throw new Error(
      [
        'Superstep cannot compile this file.',
        formatDiagnostics(result.diagnostics),
        ...unread,
        ...(result.diagnostics.some(({ code }) => code === 'too-complex') ? [TOO_DEEP] : []),
      ].join('\n\n'),
    );
  if (!result.prologue) return undefined;
  new Splicer(program, file, call('applyMark', unresolvedMark)).apply(result, analysed);
  if (hasComments) removeMarkers(analysed.ast!.comments!, file);
  return program;
}

export function main(
  host: HostFunction,
  tree: ArrayBuffer,
  unresolvedMark: number,
  comments: number,
): void {
  connect(host);
  let bytes: Uint8Array = new Uint8Array(tree);
  try {
    const changed = transform(bytes, unresolvedMark, comments !== 0);
    if (changed) bytes = encode(changed);
  } catch (error) {
    report(
      error instanceof UnknownTree
        ? `Superstep does not know this SWC's syntax tree: ${error.message}. Update superstep, or use ${LOADER}.`
        : overflowed(error)
          ? TOO_DEEP
          : messageOf(error),
    );
  }
  tell('setResult', bytes);
}
