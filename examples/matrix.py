"""Checks and times kernels of matrix.cl."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import argparse
from pathlib import Path

import numpy as np
import pyopencl as cl

SIZE = 2048

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--options", default="", help="OpenCL's build options")
parser.add_argument("kernels", nargs="+")
arguments = parser.parse_args()

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
# OpenCL takes source as a string, so only #line gives it a name in messages.
source = '#line 1 "matrix.cl"\n' + Path(__file__).with_suffix(".cl").read_text()
program = cl.Program(context, source).build(arguments.options.split())

numbers = np.arange(SIZE * SIZE, dtype=np.float32)
given = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=numbers)
for name in arguments.kernels:
    kernel = cl.Kernel(program, name)
    result = np.zeros_like(numbers)
    doubled = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=result)
    for _ in range(2):  # The first launch also loads the code.
        launch = kernel(queue, numbers.shape, None, given, doubled, np.int32(SIZE))
        launch.wait()
    cl.enqueue_copy(queue, result, doubled)
    verdict = "right" if np.array_equal(result, 2 * numbers) else "wrong"
    print(f"{name}: {verdict}, {(launch.profile.end - launch.profile.start) / 1e6:.3f} ms")
