"""Times the Python peers. Prints the median seconds of one call."""
import statistics
import sys
import time


def median_seconds(call, wait, repeats):
    def one_round():
        start = time.perf_counter()
        for _ in range(repeats):
            call()
        issued = time.perf_counter()
        wait()
        return (issued - start) / repeats, (time.perf_counter() - start) / repeats

    rounds = [one_round() for _ in range(41)][1:]
    return [statistics.median(times) for times in zip(*rounds)]


def torch_saxpy(n):
    import torch

    x, y = torch.rand(n, device="cuda"), torch.rand(n, device="cuda")
    expected = 0.5 * x[-1000:] + y[-1000:]
    assert torch.allclose(y.add_(x, alpha=0.5)[-1000:], expected)
    return median_seconds(lambda: y.add_(x, alpha=0.5), torch.cuda.synchronize, 20)[1]


def cupy_launch(n):
    import cupy

    source = """extern "C" __global__ void saxpy(float a, const float* x, float* y) {
        y[threadIdx.x] += a * x[threadIdx.x];
    }"""
    kernel = cupy.RawKernel(source, "saxpy")
    args = (cupy.float32(0.5), cupy.random.rand(n, dtype="f"), cupy.random.rand(n, dtype="f"))
    return median_seconds(lambda: kernel((1,), (n,), args), cupy.cuda.Device().synchronize, 200)[0]


print(globals()[sys.argv[1]](int(sys.argv[2])))
