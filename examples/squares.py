"""A plain PyOpenCL program: nothing in it knows of spirv-bridge."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import numpy as np
import pyopencl as cl
import pyopencl.array

context = cl.create_some_context(interactive=False)
numbers = pyopencl.array.arange(cl.CommandQueue(context), 8, dtype=np.int32)
print("device:", context.devices[0].name)
print("squares:", *(numbers * numbers).get())
