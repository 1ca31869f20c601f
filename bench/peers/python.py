"""The Python peers, which run after common.py. Each task checks its result, and gives the median seconds of a call."""
TILE = 16


@functools.lru_cache(maxsize=1)
def random_floats(n):
    """Uniform from -1 up to 1, on the host."""
    import numpy

    values = numpy.random.default_rng().random(n, dtype=numpy.float32)
    values *= 2
    values -= 1
    return values


def sum_tolerance(n):
    return 3e-4 * math.sqrt(n)


def torch_saxpy(n):
    x, y = torch.rand(n, device="cuda"), torch.rand(n, device="cuda")
    expected = 0.5 * x.double() + y.double()
    expect_near(y.add_(x, alpha=0.5), expected, 1e-6)
    return median_seconds(lambda: y.add_(x, alpha=0.5), torch.cuda.synchronize)


def torch_sum(n, to_host):
    x = torch_random(n)
    expect_near(x.sum(), x.double().sum(), sum_tolerance(n))
    return median_seconds((lambda: x.sum().item()) if to_host else x.sum, torch.cuda.synchronize)


def torch_scan(n):
    x, out = torch_random(n), torch.zeros(n, device="cuda")
    expect_near(torch.cumsum(x, 0, out=out), x.double().cumsum(0), sum_tolerance(n))
    return median_seconds(lambda: torch.cumsum(x, 0, out=out), torch.cuda.synchronize)


def torch_softmax(rows, columns):
    x = torch_random(rows, columns)
    powers = x.double().exp()
    expect_near(torch.softmax(x, 1), powers / powers.sum(1, keepdim=True), 1e-4 / columns)
    return median_seconds(lambda: torch.softmax(x, 1), torch.cuda.synchronize)


def torch_histogram(n, bins):
    x = torch.rand(n, device="cuda")
    expected = torch.bincount((x.double() * bins).long(), minlength=bins)
    expect_near(torch.histc(x, bins, 0, 1).double(), expected, 0)
    return median_seconds(lambda: torch.histc(x, bins, 0, 1), torch.cuda.synchronize)


def torch_matmul(n, precision, tolerance):
    dtype = {"f16": torch.float16, "f32": torch.float32, "f64": torch.float64}[precision]
    a, b, c = (torch_random(n, n).to(dtype) for _ in range(3))
    torch.matmul(a, b, out=c)
    rows = slice(None, None, max(n // 8, 1))
    expected = a[rows].double().cpu().numpy() @ b.double().cpu().numpy()
    expect_near(c[rows].double().cpu().numpy(), expected, tolerance)
    return median_seconds(lambda: torch.matmul(a, b, out=c), torch.cuda.synchronize)


def torch_train(batch, pixels, hidden, classes):
    model = torch.nn.Sequential(torch.nn.Linear(pixels, hidden), torch.nn.ReLU(), torch.nn.Linear(hidden, classes)).cuda()
    adam = torch.optim.Adam(model.parameters())
    x, labels = 255 * torch.rand(batch, pixels), torch.randint(classes, (batch,))

    def step():
        adam.zero_grad()
        loss = torch.nn.functional.cross_entropy(model(x.cuda() / 255), labels.cuda())
        loss.backward()
        adam.step()
        return loss.item()

    first, *_, last = (step() for _ in range(51))
    if not last < first / 2:
        raise WrongResult("Its loss does not fall.")
    return median_seconds(step, torch.cuda.synchronize)


def load_cupy():
    global cupy, numpy
    import cupy
    import numpy

    return cupy.__version__, cupy.get_default_memory_pool().free_all_blocks


def cupy_launch(n):
    """The time that a call takes to return."""
    source = """extern "C" __global__ void saxpy(float a, const float* x, float* y) {
        y[threadIdx.x] += a * x[threadIdx.x];
    }"""
    kernel = cupy.RawKernel(source, "saxpy")
    host = random_floats(n)
    args = (cupy.float32(0.5), cupy.asarray(host), cupy.asarray(host))
    kernel((1,), (n,), args)
    expect_near(args[2].get(), 1.5 * host, 1e-6)

    def burst():
        cupy.cuda.Device().synchronize()
        return timed(lambda: kernel((1,), (n,), args), lambda: None, 200)

    return statistics.median(burst() for _ in range(41))


def cupy_sum(n, to_host):
    host = random_floats(n)
    x = cupy.asarray(host)
    expect_near(x.sum().get(), host.sum(dtype=numpy.float64), sum_tolerance(n))
    call = (lambda: x.sum().item()) if to_host else x.sum
    return median_seconds(call, cupy.cuda.Device().synchronize)


def cupy_sort(n):
    host = numpy.random.default_rng().integers(0, 2**32, n, dtype=numpy.uint32)
    fresh, keys = cupy.asarray(host), cupy.asarray(host)
    wait = cupy.cuda.Device().synchronize

    def one_sort():
        cupy.copyto(keys, fresh)
        wait()
        return timed(keys.sort, wait, 1)

    times = [one_sort() for _ in range(2 + 21)][2:]
    if not numpy.array_equal(keys.get(), numpy.sort(host)):
        raise WrongResult("Its order is not NumPy's.")
    return statistics.median(times)


def load_numba():
    global cuda, float32, numpy
    import numpy

    # Numba's CUDA target still uses this name, which NumPy has dropped.
    numpy.row_stack = numpy.vstack
    import numba
    from numba import cuda, float32

    if not cuda.is_available():
        raise Unavailable("This Numba sees no CUDA device.")
    return numba.__version__, lambda: cuda.current_context().deallocations.clear()


def numba_saxpy(n):
    @cuda.jit
    def saxpy(a, x, y):
        i = cuda.grid(1)
        y[i] = a * x[i] + y[i]

    host = random_floats(n)
    a, x, y = numpy.float32(0.5), cuda.to_device(host), cuda.to_device(host)
    kernel = saxpy[n // 256, 256]
    kernel(a, x, y)
    sample = slice(None, None, 251)
    expect_near(y.copy_to_host()[sample], 1.5 * host[sample].astype(numpy.float64), 1e-6)
    return median_seconds(lambda: kernel(a, x, y), cuda.synchronize)


def numba_tiled_matmul(n):
    @cuda.jit
    def matmul(a, b, c):
        left = cuda.shared.array((TILE, TILE), float32)
        right = cuda.shared.array((TILE, TILE), float32)
        tx, ty = cuda.threadIdx.x, cuda.threadIdx.y
        column, row = cuda.grid(2)
        total = float32(0)
        for tile in range(a.shape[1] // TILE):
            left[ty, tx] = a[row, tile * TILE + tx]
            right[ty, tx] = b[tile * TILE + ty, column]
            cuda.syncthreads()
            for k in range(TILE):
                total += left[ty, k] * right[k, tx]
            cuda.syncthreads()
        c[row, column] = total

    first, second = random_floats(2 * n * n).reshape(2, n, n)
    a, b, c = cuda.to_device(first), cuda.to_device(second), cuda.device_array((n, n), numpy.float32)
    kernel = matmul[(n // TILE, n // TILE), (TILE, TILE)]
    kernel(a, b, c)
    rows = slice(None, None, max(n // 8, 1))
    expected = first[rows].astype(numpy.float64) @ second.astype(numpy.float64)
    expect_near(c.copy_to_host()[rows], expected, 3e-5 * math.sqrt(n))
    return median_seconds(lambda: kernel(a, b, c), cuda.synchronize)


PREFIXES = {"PyTorch": "torch", "CuPy": "cupy", "Numba": "numba"}


def answer(peer, task, args):
    prefix = PREFIXES[peer]
    version, free_memory = load(globals()[f"load_{prefix}"])
    seconds = globals()[f"{prefix}_{task}"](*args)
    try:
        free_memory()
    except Exception as error:
        print(f"{peer} kept its memory: {error}", file=sys.stderr)
    return {"seconds": seconds, "versions": versions_with(peer, version)}


serve(answer)
