// Creates and destroys one device's objects. A worker's end destroys those that are left.
import type { Teardown } from '../teardown';
import { produce, vulkan, type Api, type Handle } from './bindings';

type KindOf<Name> = Name extends `vkCreate${infer Kind}` ? Kind : never;
type Kind = Exclude<KindOf<keyof Api>, 'Instance' | 'Device' | 'ComputePipelines'>;

export class Objects {
  private readonly api = vulkan();

  constructor(
    readonly device: Handle,
    readonly teardown: Teardown,
  ) {}

  create(kind: Kind, doing: string, info: Uint8Array): Handle {
    const handle = produce(this.api[`vkCreate${kind}`], doing, this.device, info, 0);
    this.teardown.add(this.api[`vkDestroy${kind}`], this.device, handle, 0);
    return handle;
  }

  destroy(kind: Kind | 'Pipeline', handle: Handle): void {
    this.teardown.run(this.api[`vkDestroy${kind}`], this.device, handle, 0);
  }
}
