"""Checks the hardware-thread promise as a plain CUDA program sees it, on PTX from spirv-to-ptx.

usage: hardware_threads.py THREADS.spv

Nothing can make a GPU move a warp on request. So besides the PTX as it is, this runs copies in which the registers lie:
they give several warps one place, as a move would.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import ctypes
import re
import subprocess
import sys

ROOM, BLOCKS = 1 << 18, 40_000
LIES = {
    "as compiled": ("", ""),
    "two warps in each place": (r"mov\.u32 (%r\d+), %warpid;", r"\g<0> and.b32 \1, \1, 62;"),
    "eight warps in each place": (r"mov\.u32 (%r\d+), %warpid;", r"\g<0> and.b32 \1, \1, 7;"),
    "moved just after asking": (r"(?s)mov\.u32 (%r\d+), %smid;(?=(?:(?!%smid).)*%warpid)", r"\g<0> xor.b32 \1, \1, 1;"),
}
driver = ctypes.CDLL("libcuda.so.1")


def call(name, *arguments):
    if status := getattr(driver, "cu" + name)(*arguments):
        sys.exit(f"cu{name} failed with status {status}")


def make(name, *arguments):
    handle = ctypes.c_void_p()
    call(name, ctypes.byref(handle), *arguments)
    return handle


def download(memory):
    words = (ctypes.c_uint32 * ROOM)()
    call("MemcpyDtoH_v2", words, memory, ctypes.c_size_t(4 * ROOM))
    return words


def failures(module, size, streams, buffers):
    """Launches on several streams at once, with whole and short warps, and all into one scratch memory."""
    kernel = make("ModuleGetFunction", module, f"hold_{size}".encode())
    for memory in buffers:
        call("MemsetD32_v2", memory, 0, ctypes.c_size_t(ROOM))
    call("CtxSynchronize")
    items = 0
    for stream, block in zip(streams * 2, [(256, 1), (33, 1), (7, 9), (64, 2), (1, 1), (100, 3)]):
        parameters = (ctypes.c_void_p * 2)(*map(ctypes.addressof, buffers))
        call("LaunchKernel", kernel, BLOCKS, 1, 1, *block, 1, 0, stream, parameters, None)
        items += BLOCKS * 3 // 4 * block[0] * block[1]
    call("CtxSynchronize")
    state, sums = map(download, buffers)
    print(f"  size {size}: {state[0]} broken promises, {sum(map(bool, sums))} of {state[1]} slots used, "
          f"{sum(sums)} of {items} work-items counted")
    return state[0] != 0 or sum(sums) != items


def main():
    ptx = subprocess.check_output(["spirv-to-ptx", sys.argv[1], "-o", "-"], text=True)
    call("Init", 0)
    call("CtxSetCurrent", make("DevicePrimaryCtxRetain", 0))
    streams = [make("StreamCreate", 1) for _ in range(3)]
    buffers = [make("MemAlloc_v2", ctypes.c_size_t(4 * ROOM)) for _ in range(2)]
    failed = False
    for name, (pattern, lie) in LIES.items():
        print(name)
        text, count = re.subn(pattern, lie, ptx)
        if not count:
            sys.exit(f"the PTX has no {pattern}")
        module = make("ModuleLoadData", text.encode())
        for size in [32, 16, 8]:
            failed |= failures(module, size, streams, buffers)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
