// saxpy in OpenCL C, launched straight through the API.
import { cStringArray, koffi } from '../../runtime/src/backends/ffi';
import {
  check,
  create,
  DEVICE_TYPE_ALL,
  MEM_READ_WRITE,
  opencl,
} from '../../runtime/src/backends/opencl/bindings';
import type { RawLaunch } from './raw';

const DOING = 'running the hand-written peer';

export function rawOpenClSaxpy(
  id: string,
  lanes: 1 | 4,
  a: number,
  x: Float32Array,
  y: Float32Array,
): RawLaunch {
  const api = opencl();
  const [platform, position] = id.split(/[:.]/).slice(1).map(Number);
  const handles = new BigUint64Array(16);
  check(api.clGetPlatformIDs(handles.length, handles, null), DOING);
  check(
    api.clGetDeviceIDs(handles[platform], DEVICE_TYPE_ALL, handles.length, handles, null),
    DOING,
  );
  const device = handles.slice(position, position + 1);
  const context = create(api.clCreateContext, DOING, 0, 1, device, 0, 0);
  const queue = create(api.clCreateCommandQueue, DOING, context, device[0], 0);

  const type = lanes === 4 ? 'float4' : 'float';
  const source = `__kernel void saxpy(float a, __global const ${type}* restrict x, __global ${type}* restrict y) {
    int i = get_global_id(0);
    y[i] = a * x[i] + y[i];
  }`;
  const program = create(
    api.clCreateProgramWithSource,
    DOING,
    context,
    1,
    cStringArray([source]),
    0,
  );
  check(api.clBuildProgram(program, 1, device, '', 0, 0), DOING);
  const kernel = create(api.clCreateKernel, DOING, program, 'saxpy');
  const buffers = [x, y].map((data) => {
    const buffer = create(api.clCreateBuffer, DOING, context, MEM_READ_WRITE, data.byteLength, 0);
    check(api.clEnqueueWriteBuffer(queue, buffer, 1, 0, data.byteLength, data, 0, 0, 0), DOING);
    return buffer;
  });
  [Float32Array.of(a), ...buffers.map((buffer) => BigUint64Array.of(BigInt(buffer)))].forEach(
    (arg, i) =>
      check(api.clSetKernelArg(kernel, i, arg.byteLength, koffi.address(arg.buffer)), DOING),
  );
  const [threads, block] = [x.length / lanes, 256].map((size) => BigUint64Array.of(BigInt(size)));
  const read = async (into: ArrayBufferView): Promise<void> =>
    check(api.clEnqueueReadBuffer(queue, buffers[1], 1, 0, into.byteLength, into, 0, 0, 0), DOING);
  return {
    launch: () =>
      check(api.clEnqueueNDRangeKernel(queue, kernel, 1, 0, threads, block, 0, 0, 0), DOING),
    finish: () => read(new Float32Array(1)),
    read,
    free: () => buffers.forEach((buffer) => api.clReleaseMemObject(buffer)),
  };
}
