import type { ProgramSpec } from '../backend';

export interface Held<Module> {
  module: Module;
  release(): void;
}

/** Compiled code that several programs share. It is unloaded with the last of them. */
export class Modules<Module> {
  private readonly known = new Map<unknown, { loading: Promise<Module>; users: number }>();

  constructor(private readonly unload?: (module: Module) => void) {}

  /** Gives what `use` makes of the module. If the module was there already, `spec` is told so. */
  async use<Program>(
    key: unknown,
    spec: Pick<ProgramSpec, 'cached'>,
    load: () => Promise<Module>,
    use: (held: Held<Module>) => Program,
  ): Promise<Awaited<Program>> {
    spec.cached = this.known.has(key);
    const entry = this.known.get(key) ?? { loading: load(), users: 0 };
    this.known.set(key, entry);
    entry.users++;
    let module: Module | undefined;
    const release = (): void => {
      if (--entry.users > 0) return;
      this.known.delete(key);
      if (module !== undefined) this.unload?.(module);
    };
    try {
      module = await entry.loading;
      return await use({ module, release });
    } catch (error) {
      release();
      throw error;
    }
  }
}
