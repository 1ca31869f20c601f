"""PyTorch's forms of the kernels of bench/plain. It runs after common.py. A task gives a function and its inputs."""
import os

# Several of these processes compile at once, so none needs a pool of its own.
os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"

BRIEF = {"round_seconds": 0.02, "rounds": 5}
SAMPLED = 100_000
TASKS = {}


def task(make):
    TASKS[make.__name__] = make
    return make


def whole(least, bound, *shape, dtype=None):
    return torch.randint(least, bound, shape, device="cuda", dtype=dtype or torch.float32)


def random_bytes(*shape):
    return whole(0, 256, *shape, dtype=torch.uint8)


def between(least, most, *shape):
    return torch.empty(shape, device="cuda").uniform_(least, most)


@task
def product(m, k, n):
    return lambda a, b: a @ b, torch_random(m, k), torch_random(k, n)


@task
def square_product(n):
    return product(n, n, n)


@task
def convolve(batch, channels, size):
    images, weights = torch_random(batch, channels, size, size), torch_random(channels, channels, 3, 3)
    return lambda x, w: F.conv2d(x, w, padding=1), images, weights


@task
def linear(batch, inputs, outputs):
    given = torch_random(batch, inputs), torch_random(outputs, inputs), torch_random(outputs)
    return lambda x, w, b: F.linear(x, w, b).relu_(), *given


@task
def attention_scores(heads, tokens, depth):
    queries, keys = torch_random(2, heads, tokens, depth)
    return lambda q, k: (q * depth**-0.5) @ k.mT, queries, keys


@task
def softmax(rows, columns):
    return lambda x: x.softmax(1), torch_random(rows, columns)


@task
def layer_norm(rows, width):
    given = torch_random(rows, width), torch_random(width), torch_random(width)
    return lambda x, gain, bias: F.layer_norm(x, (width,), gain, bias), *given


@task
def argmax(rows, classes):
    return lambda x: x.argmax(1), torch_random(rows, classes)


@task
def column_sums(rows, columns):
    return lambda x: x.sum(0), torch_random(rows, columns)


@task
def column_moments(rows, columns):
    return lambda x: torch.var_mean(x, 0, correction=0), torch_random(rows, columns)


@task
def total(length):
    return lambda x: x.sum(), whole(-4, 5, length)


@task
def group_sums(count, groups):
    given = whole(0, groups, count, dtype=torch.int32), whole(-4, 5, count)
    return lambda keys, amounts: amounts.new_zeros(groups).index_add_(0, keys, amounts), *given


@task
def distances(m, n, dimensions):
    return lambda a, b: torch.cdist(a, b), torch_random(m, dimensions), torch_random(n, dimensions)


@task
def nearest_centre(count, clusters, dimensions):
    def labels(points, centres):
        return torch.addmm(centres.square().sum(1), points, centres.T, alpha=-2).argmin(1)

    return labels, whole(-4, 5, count, dimensions), whole(-4, 5, clusters, dimensions)


@task
def blur(height, width):
    # Compiled, shifted views fuse into one kernel, which a grouped convolution of bytes does not.
    def blurred(image, weights):
        rows = torch.arange(-2, height + 2, device=image.device).clamp(0, height - 1)
        columns = torch.arange(-2, width + 2, device=image.device).clamp(0, width - 1)
        padded = image[rows[:, None], columns]
        taps = (weights[y, x] * padded[y : y + height, x : x + width] for y in range(5) for x in range(5))
        return sum(taps).round().to(torch.uint8)

    binomial = torch.tensor([1.0, 4, 6, 4, 1], device="cuda") / 16
    return blurred, random_bytes(height, width, 4), binomial.outer(binomial)


@task
def sobel(height, width):
    def edges(image):
        across, down = image[:, 2:] - image[:, :-2], image[2:] - image[:-2]
        gx = across[:-2] + 2 * across[1:-1] + across[2:]
        gy = down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:]
        return F.pad((gx * gx + gy * gy).sqrt(), (1, 1, 1, 1))

    return edges, torch_random(height, width)


@task
def grey(pixels):
    def greys(rgba, weights):
        return sum(weights[channel] * rgba[:, channel] for channel in range(3)).round().to(torch.uint8)

    return greys, random_bytes(pixels, 4), torch.tensor([0.299, 0.587, 0.114], device="cuda")


@task
def box_blur(height, width, radius):
    def blurred(image):
        return F.avg_pool2d(image, 2 * radius + 1, 1, radius, count_include_pad=False)

    return blurred, torch_random(1, 1, height, width)


@task
def transpose(rows, columns):
    return lambda x: x.T.contiguous(), torch_random(rows, columns)


@task
def histogram(length):
    return lambda x: torch.bincount(x, minlength=256), random_bytes(length)


@task
def heat(height, width):
    def step(u):
        around = u[1:-1, :-2] + u[1:-1, 2:] + u[:-2, 1:-1] + u[2:, 1:-1]
        return u + F.pad(0.2 * (around - 4 * u[1:-1, 1:-1]), (1, 1, 1, 1))

    return step, torch_random(height, width)


@task
def diffuse(n):
    def step(u):
        before, at, after = slice(0, -2), slice(1, -1), slice(2, None)
        around = sum(u[side, at, at] + u[at, side, at] + u[at, at, side] for side in (before, after))
        return F.pad(0.4 * u[at, at, at] + 0.1 * around, (1,) * 6)

    return step, torch_random(n, n, n)


@task
def life(height, width):
    def step(cells):
        three = cells + cells.roll(1, 0) + cells.roll(-1, 0)
        neighbours = three + three.roll(1, 1) + three.roll(-1, 1) - cells
        return ((neighbours == 3) | ((neighbours == 2) & (cells == 1))).to(torch.uint8)

    return step, (between(0, 1, height, width) < 0.35).to(torch.uint8)


@task
def gravity(n):
    def accelerations(position, mass):
        dx, dy, dz = (axis - axis[:, None] for axis in position.unbind(1))
        pull = mass * (dx * dx + dy * dy + dz * dz + 0.01).rsqrt() ** 3
        return torch.stack([(apart * pull).sum(1) for apart in (dx, dy, dz)], 1)

    return accelerations, torch_random(n, 3), between(0.5, 1.5, n)


@task
def matrix_times_vector(rows, columns):
    return lambda matrix, x: matrix @ x, torch_random(rows, columns), torch_random(columns)


@task
def sparse_times_vector(rows, mean_length):
    lengths = whole(0, 2 * mean_length + 1, rows, dtype=torch.int32)
    starts = F.pad(lengths.cumsum(0, dtype=torch.int32), (1, 0))
    count = int(starts[-1])
    columns = whole(0, rows, count, dtype=torch.int32)
    matrix = torch.sparse_csr_tensor(starts, columns, torch_random(count), (rows, rows))
    return lambda matrix, x: matrix @ x, matrix, torch_random(rows)


@task
def dot(length):
    return lambda a, b: a @ b, whole(-4, 5, length), whole(-4, 5, length)


@task
def black_scholes(options, rate=0.02, volatility=0.3):
    def prices(spot, strike, years):
        spread = volatility * years.sqrt()
        d1 = ((spot / strike).log() + (rate + 0.5 * volatility**2) * years) / spread
        return spot * torch.special.ndtr(d1) - strike * (-rate * years).exp() * torch.special.ndtr(d1 - spread)

    return prices, between(50, 150, options), between(50, 150, options), between(0.25, 2.25, options)


@task
def moving_average(days, window):
    return lambda x: F.avg_pool1d(F.pad(x, (window - 1, 0)), window, 1), between(50, 150, 1, days)


@task
def covariance(days, assets):
    def matrix(returns, means):
        excess = returns - means
        return excess.T @ excess / (days - 1)

    returns = torch_random(days, assets)
    return matrix, returns, returns.mean(0)


@task
def drawdown(paths, days):
    return lambda x: (x.cummax(1).values - x).amax(1), between(50, 150, paths, days)


@task
def running_totals(accounts, days):
    return lambda x: x.cumsum(1), whole(-4, 5, accounts, days)


def samples_of(results):
    parts = results if isinstance(results, tuple) else (results,)
    return [part.flatten()[:: part.numel() // SAMPLED | 1].clone() for part in parts]


def check(results, expected, rounds_floats):
    for found, wanted in zip(samples_of(results), expected):
        if wanted.is_floating_point():
            tolerance = 5e-5 * float(wanted.abs().max())
        else:
            tolerance = int(rounds_floats and wanted.dtype == torch.uint8)
        expect_near(found.double(), wanted.double(), tolerance)


@functools.cache
def compiled_form(name, sizes):
    """The compiled function, or else why there is none."""
    function, *inputs = TASKS[name](*sizes)
    try:
        compiled = torch.compile(function, dynamic=False)
        compiled(*inputs)
        torch.cuda.synchronize()
        return compiled, None
    except Exception as error:
        return None, f"{type(error).__name__}: {error}".splitlines()[0]


def time_forms(name, sizes):
    compiled, not_compiled = compiled_form(name, sizes)
    eager, *inputs = TASKS[name](*sizes)
    expected = samples_of(eager(*(x.double() if x.is_floating_point() else x for x in inputs)))

    def seconds_of(form):
        check(form(*inputs), expected, any(x.is_floating_point() for x in inputs))
        return median_seconds(lambda: form(*inputs), torch.cuda.synchronize, **BRIEF)

    seconds = seconds_of(eager)
    if compiled:
        try:
            seconds = min(seconds, seconds_of(compiled))
        except WrongResult as error:
            not_compiled = str(error)
    return {"seconds": seconds, "notCompiled": not_compiled}


def answer(step, task, sizes):
    global F
    version, free_memory = load(load_torch)
    F = torch.nn.functional
    torch.backends.cudnn.benchmark = True
    if step == "compile":
        compiled_form(task, tuple(sizes))
        found = {}
    else:
        found = time_forms(task, tuple(sizes))
    free_memory()
    return {**found, "versions": versions_with("PyTorch", version)}


serve(answer)
