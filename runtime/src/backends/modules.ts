import type { ProgramSpec } from '../backend';
import { awaiting, blocking, slowly, type Work } from './work';

export interface Held<Module> {
  module: Module;
  release(): void;
}

/** Compiled code that several programs share. It is unloaded with the last of them. */
export class Modules<Module> {
  private readonly known = new Map<
    unknown,
    { loading?: Promise<Module>; module?: Module; users: number }
  >();

  constructor(private readonly unload?: (module: Module) => void) {}

  /** Gives what `use` makes of the module. If the module was there already, `spec` is told so. */
  *use<Program>(
    key: unknown,
    spec: Pick<ProgramSpec, 'cached'>,
    load: () => Work<Module>,
    use: (held: Held<Module>) => Program,
  ): Work<Program> {
    spec.cached = this.known.has(key);
    const entry = this.known.get(key) ?? { users: 0 };
    this.known.set(key, entry);
    entry.users++;

    const release = (): void => {
      if (--entry.users > 0) return;
      this.known.delete(key);
      if (entry.module !== undefined) this.unload?.(entry.module);
    };
    try {
      entry.module ??= yield* slowly(
        () => blocking(load()),
        () => (entry.loading ??= awaiting(load())),
      );
      return use({ module: entry.module!, release });
    } catch (error) {
      release();
      throw error;
    }
  }
}
