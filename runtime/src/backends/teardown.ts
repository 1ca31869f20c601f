// Frees what a worker thread holds of a driver when the thread ends. After `worker.terminate()` none of
// its JavaScript runs, so the calls are kept ready in a list in native memory, which Node's clean-up
// hook walks. Each change to the list is one store, so it is whole wherever the thread is stopped.
import { isMainThread } from 'node:worker_threads';
import { koffi, once, system, type Native } from './system';
import type { Work } from './work';

type Word = number | bigint;

const WINDOWS = process.platform === 'win32';

/**
 * The hook. Node passes it one argument, and Vulkan's destructors take three:
 *
 *     for (; call; call = call->next) call->fn(call->a, call->b, call->c, 0, 0, 0);
 *
 * It reads `next` before a call, and jumps to the last one, so those may free the list and this code.
 */
const WALKER: string | undefined = {
  x64: WINDOWS
    ? '534883ec304889cb' + // push rbx; sub rsp, 48; mov rbx, rcx
      '488b4308488b4b10488b53184c8b4320' + // next: load rax, rcx, rdx and r8 from [rbx + 8]
      '4531c94c894c24204c894c2428' + // zero r9, [rsp + 32] and [rsp + 40]
      '488b1b4885db7404ffd0ebd7' + // mov rbx, [rbx]; test rbx, rbx; jz last; call rax; jmp next
      '4883c4305bffe0' // last: add rsp, 48; pop rbx; jmp rax
    : '534889fb' + // push rbx; mov rbx, rdi
      '488b4308488b7b10488b7318488b5320' + // next: load rax, rdi, rsi and rdx from [rbx + 8]
      '31c94531c04531c9' + // zero rcx, r8 and r9
      '488b1b4885db7404ffd0ebdc' + // mov rbx, [rbx]; test rbx, rbx; jz last; call rax; jmp next
      '5bffe0', // last: pop rbx; jmp rax
  arm64:
    'f37bbfa9f30300aa' + // stp x19, x30, [sp, -16]!; mov x19, x0
    '708240a9618a41a9' + // next: load x16, x0, x1 and x2 from [x19 + 8]
    '030080d2040080d2050080d2' + // zero x3, x4 and x5
    '730240f9730000b400023fd6f8ffff17' + // ldr x19, [x19]; cbz x19, last; blr x16; b next
    'f37bc1a800021fd6', // last: ldp x19, x30, [sp], 16; br x16
}[process.arch as string];

/** The end of the process frees what the main thread holds. */
const IS_NEEDED = !isMainThread && !!WALKER;

const CHUNK_BYTES = 1 << 16;
const CALL_WORDS = 5;

interface Chunks {
  /** Zeroed, and not for the collector to free. */
  map(): bigint;
  makeExecutable(chunk: bigint): number;
  /** The words of the call that frees one. */
  unmapping(chunk: bigint): Word[];
  /** A function that does nothing. */
  idle: Native;
}

function windowsChunks(): Chunks {
  const api = system(
    { VirtualAlloc: 'hzuu:q', VirtualProtect: 'qzup', VirtualFree: '', GetCurrentProcessId: '' },
    'kernel32.dll',
  );
  const [commit, release, readWrite, readExecute] = [0x3000, 0x8000, 0x04, 0x20];
  return {
    map: () => BigInt(api.VirtualAlloc(0, CHUNK_BYTES, commit, readWrite)),
    makeExecutable: (chunk) =>
      api.VirtualProtect(chunk, CHUNK_BYTES, readExecute, new Uint32Array(1)) ? 0 : -1,
    unmapping: (chunk) => [api.VirtualFree.address(), chunk, 0, release],
    idle: api.GetCurrentProcessId,
  };
}

function posixChunks(): Chunks {
  const api = system({ mmap: 'hziiiq:q', mprotect: 'qzi', munmap: '', getpid: '' });
  const [readWrite, readExecute] = [3, 5];
  const anonymous = process.platform === 'linux' ? 0x22 : 0x1002;
  return {
    map: () => BigInt(api.mmap(0, CHUNK_BYTES, readWrite, anonymous, -1, 0)),
    makeExecutable: (chunk) => api.mprotect(chunk, CHUNK_BYTES, readExecute),
    unmapping: (chunk) => [api.munmap.address(), chunk, CHUNK_BYTES],
    idle: api.getpid,
  };
}

interface Call {
  address: bigint;
  /** The next call's address, the function, and three arguments. */
  words: BigUint64Array;
  previous?: Call;
  next?: Call;
}

class CallList {
  private readonly chunks = WINDOWS ? windowsChunks() : posixChunks();
  private readonly spare: Call[] = [];
  readonly head: Call;
  /** Those that free the chunks follow it, and the one that frees the walker is the last. */
  private readonly tail: Call;

  constructor() {
    const code = this.map();
    const last = this.callsIn(code).at(-1)!;
    new Uint8Array(last.words.buffer).set(Buffer.from(WALKER!, 'hex'));
    last.words.set(this.chunks.unmapping(code).map(BigInt), 1);
    if (this.chunks.makeExecutable(code) !== 0) throw new Error('The system runs no new code.');

    const chunk = this.map();
    const [head, tail, unmap] = this.callsIn(chunk);
    head.words.set([last.address, this.chunks.idle.address()]);
    this.head = head;
    this.tail = this.link(tail, head, [this.chunks.idle.address()]);
    this.link(unmap, tail, this.chunks.unmapping(chunk));
    const { napi_add_env_cleanup_hook: addHook } = system({ napi_add_env_cleanup_hook: 'pqq' });
    addHook(koffi.node.env, code, head.address);
  }

  private map(): bigint {
    const chunk = this.chunks.map();
    if (BigInt.asIntN(64, chunk) <= 0n) throw new RangeError('The host is out of memory.');
    return chunk;
  }

  private callsIn(chunk: bigint): Call[] {
    const memory = koffi.view(chunk, CHUNK_BYTES);
    const bytes = 8 * CALL_WORDS;
    return Array.from({ length: CHUNK_BYTES / bytes }, (_, i) => ({
      address: chunk + BigInt(i * bytes),
      words: new BigUint64Array(memory, i * bytes, CALL_WORDS),
    }));
  }

  private link(call: Call, previous: Call, words: Word[]): Call {
    call.words[0] = previous.words[0];
    for (let i = 1; i < CALL_WORDS; i++) call.words[i] = BigInt(words[i - 1] ?? 0);
    previous.words[0] = call.address;
    [call.previous, call.next] = [previous, previous.next];
    if (call.next) call.next.previous = call;
    return (previous.next = call);
  }

  insert(previous: Call, fn = this.chunks.idle, args: Word[] = []): Call {
    if (this.spare.length === 0) {
      const chunk = this.map();
      const [unmap, ...rest] = this.callsIn(chunk);
      this.link(unmap, this.tail, this.chunks.unmapping(chunk));
      this.spare.push(...rest);
    }
    return this.link(this.spare.pop()!, previous, [fn.address(), ...args]);
  }

  remove(call: Call): void {
    const { previous, next } = call;
    previous!.words[0] = call.words[0];
    [previous!.next, next!.previous] = [next, previous];
    this.spare.push(call);
  }
}

const list = once(() => new CallList());

const keyOf = (fn: Native, args: Word[]): string => `${fn.address()} ${args}`;

/**
 * The calls that undo one device. The newest `Teardown` runs first, and in each the newest call.
 * Arguments past the third must be 0.
 */
export class Teardown {
  private start = IS_NEEDED ? list().insert(list().head) : undefined;
  private readonly calls = new Map<string, Call>();

  /** Adds a call that comes before those of `add`, such as one that waits for the device. These keep their order. */
  prepare(fn: Native, ...args: Word[]): void {
    this.start &&= list().insert(this.start, fn, args);
  }

  add(fn: Native, ...args: Word[]): void {
    if (this.start) this.calls.set(keyOf(fn, args), list().insert(this.start, fn, args));
  }

  /** Makes a call that was added, now and not at the end. */
  run(fn: Native, ...args: Word[]): number {
    if (this.start) {
      const key = keyOf(fn, args);
      const call = this.calls.get(key);
      if (call) list().remove(call);
      this.calls.delete(key);
    }
    return fn(...args);
  }

  /**
   * Adds `fn(...args, handle, 0)` for a handle that a slow call makes, and gives that. The driver writes it
   * straight into the list, since the thread may be stopped meanwhile. `fn` must accept a null handle.
   */
  *addMade(fn: Native, args: Word[], make: (handle: BigUint64Array) => Work<void>): Work<bigint> {
    const call = this.start && list().insert(this.start, fn, args);
    const handle = call?.words.subarray(2 + args.length) ?? new BigUint64Array(1);
    try {
      yield* make(handle);
    } catch (error) {
      if (call) list().remove(call);
      throw error;
    }
    if (call) this.calls.set(keyOf(fn, [...args, handle[0], 0]), call);
    return handle[0];
  }
}
