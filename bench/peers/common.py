"""What the Python workers (see worker.ts) share. python.ts puts it before each script."""
import functools
import json
import math
import statistics
import sys
import time

ROUND_SECONDS = 0.05
ROUNDS = 9


class WrongResult(Exception):
    pass


class Unavailable(Exception):
    pass


def expect_near(found, expected, tolerance):
    error = float(abs(found - expected).max())
    if not error <= tolerance:
        raise WrongResult(f"It is off by {error:.3g}, where {tolerance:.3g} is allowed.")


def timed(call, wait, repeats):
    start = time.perf_counter()
    for _ in range(repeats):
        call()
    wait()
    return (time.perf_counter() - start) / repeats


def median_seconds(call, wait, round_seconds=ROUND_SECONDS, rounds=ROUNDS):
    timed(call, wait, 1)
    repeats = 1
    for _ in range(2):
        repeats = math.ceil(round_seconds / timed(call, wait, repeats))
    return statistics.median(timed(call, wait, repeats) for _ in range(rounds))


def load(library):
    try:
        return library()
    except ImportError as error:
        raise Unavailable(f"python3 cannot import it ({error}).") from error


def versions_with(peer, version):
    return {peer: str(version), "Python": sys.version.split()[0]}


def load_torch():
    global torch
    import torch

    if not torch.cuda.is_available():
        raise Unavailable("This PyTorch sees no CUDA device.")
    torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False
    return torch.__version__, torch.cuda.empty_cache


def torch_random(*shape):
    return torch.rand(*shape, device="cuda").mul_(2).sub_(1)


def serve(answer):
    for line in sys.stdin:
        try:
            reply = {"answer": answer(**json.loads(line))}
        except Unavailable as error:
            reply = {"unavailable": str(error)}
        except WrongResult as error:
            reply = {"wrong": str(error)}
        except Exception as error:
            reply = {"error": f"{type(error).__name__}: {error}"}
        print(f"\nreply {json.dumps(reply)}", flush=True)
