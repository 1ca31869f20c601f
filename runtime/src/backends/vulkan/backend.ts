import type { Adapter } from '../../backend';
import { debug, environment } from '../../config';
import { messageOf } from '../../errors';
import { doubleSlowdowns } from '../cards';
import { cStringArray, offThread, setVariable } from '../ffi';
import { keepLibraryOf } from '../system';
import { Teardown } from '../teardown';
import {
  check,
  extensionsOf,
  INCOMPATIBLE_DRIVER,
  INSTALL_ADVICE,
  struct,
  vulkan,
  type Handle,
} from './bindings';
import { VulkanDriver } from './driver';
import { Objects } from './objects';
import { describe, VERSION_1_2, type Physical } from './physical';
import { awaiting, blocking, opening, type Work } from '../work';

/** Each costs time when the device opens. Streams take them in turn. */
const MAX_QUEUES = 4;
const MAX_DEVICES = 64;
/** Without it and its flag, the loader hides MoltenVK. */
const PORTABILITY = 'VK_KHR_portability_enumeration';
const ENUMERATE_PORTABILITY = 1;

function* open(physical: Physical): Work<VulkanDriver> {
  const { handle, family, features, extensions } = physical;
  const count = Math.min(family.queues, MAX_QUEUES);
  const queues = struct('deviceQueue', [0, family.index, count, new Float32Array(count).fill(1)]);
  const members = [0, 1, queues, 0, null, extensions.length, cStringArray(extensions)];
  const info = struct('device', members, features.bytes());
  const [api, teardown] = [vulkan(), new Teardown()];
  const device = yield* teardown.addMade(api.vkDestroyDevice, [], function* (made) {
    check(yield* offThread(api.vkCreateDevice, handle, info, 0, made), 'opening a device');
  });
  teardown.prepare(api.vkDeviceWaitIdle, device);
  // The loader unloads a driver with the last instance, and Mesa's leak then. NVIDIA's must be free to
  // unload its parts at exit, or the pool's threads crash in them as they end.
  if (physical.isMesa) keepLibraryOf(BigInt(api.vkGetDeviceProcAddr(device, 'vkCmdDispatch')));
  return new VulkanDriver(physical, new Objects(device, teardown), count);
}

const noDevice = (why?: string): Error =>
  new Error(`${why || 'The Vulkan loader found no device.'} ${INSTALL_ADVICE}`);

function* physicalDevices(): Work<Handle[]> {
  const api = vulkan();
  // Mesa's layer that orders the devices looks for a display, and prints errors if there is none.
  if (process.platform === 'linux' && !environment('XDG_RUNTIME_DIR'))
    setVariable('NODEVICE_SELECT', '1');
  const application = struct('application', [null, 0, null, 0, VERSION_1_2]);
  const isPortable =
    process.platform === 'darwin' &&
    extensionsOf(api.vkEnumerateInstanceExtensionProperties, 0).includes(PORTABILITY);
  const members = isPortable
    ? [ENUMERATE_PORTABILITY, application, 0, null, 1, cStringArray([PORTABILITY])]
    : [0, application];
  const instance = yield* new Teardown().addMade(api.vkDestroyInstance, [], function* (made) {
    const result = yield* offThread(api.vkCreateInstance, struct('instance', members), 0, made);
    if (result === INCOMPATIBLE_DRIVER) throw noDevice();
    check(result, 'starting');
  });
  const [found, count] = [new BigUint64Array(MAX_DEVICES), Uint32Array.of(MAX_DEVICES)];
  const listed = yield* offThread(api.vkEnumeratePhysicalDevices, instance, count, found);
  return listed < 0 ? [] : [...found.subarray(0, count[0])];
}

function* search(): Work<Adapter[]> {
  const problems: string[] = [];
  const adapters = (yield* physicalDevices()).flatMap((handle, index): Adapter[] => {
    try {
      const physical = describe(handle);
      const { info, card, limits } = physical;
      const device = { id: `vulkan:${index}`, backend: 'vulkan', ...info };
      return [
        {
          device,
          card,
          target: 'spirv',
          canEmulate: true,
          limits,
          get doubleSlowdown() {
            return doubleSlowdowns.get(card);
          },
          watchdog: info.kind !== 'software',
          ...opening(() => open(physical)),
        },
      ];
    } catch (error) {
      debug(`vulkan:${index} is left out. ${messageOf(error)}`);
      problems.push(messageOf(error));
      return [];
    }
  });
  if (adapters.length > 0) return adapters;
  throw noDevice(problems.join(' '));
}

export const probe = (): Promise<Adapter[]> => awaiting(search());
export const probeNow = (): Adapter[] => blocking(search());
