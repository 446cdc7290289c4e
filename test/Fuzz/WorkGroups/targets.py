"""Where kernels are tried: on a device, or only through the compiler and NVIDIA's assembler."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import os
import subprocess
import threading
from collections import namedtuple
from contextlib import suppress

from kernel import module_text

EXTENSIONS = "--spirv-ext=" + ",".join("+SPV_" + name for name in [
    "EXT_shader_atomic_float_add", "EXT_shader_atomic_float_min_max", "INTEL_subgroups", "KHR_subgroup_rotate",
    "KHR_uniform_group_instructions"])
#: The kind is "wrong", "refused", "failed" or "stopped".
Fault = namedtuple("Fault", "kind message")


def brief(text):
    """A driver's log has the cause at either end."""
    text = " ".join(text.split())
    return text if len(text) < 400 else f"{text[:200]} ... {text[-200:]}"


def run_tool(*command, given=None):
    done = subprocess.run(command, input=given, capture_output=True, text=True, errors="replace")
    return Fault("refused", f"{command[0]} ended with {done.returncode}: {brief(done.stderr)}") if done.returncode else None


def difference(kernel, got, wanted, mask):
    differing = (int.from_bytes(got, "little") ^ int.from_bytes(wanted, "little")) & int.from_bytes(mask, "little")
    if not differing:
        return None
    place, span = kernel.describe(((differing & -differing).bit_length() - 1) // 8)
    return Fault("wrong", f"{place}: the device has {got[span].hex()}, the reference {wanted[span].hex()}")


class Target:
    def __init__(self, work):
        self.work, self.modules = work, 0

    def check(self, kernels):
        """A Fault or None for each kernel. They share a module, unless that cannot be translated."""
        self.modules += 1
        module = self.work / f"{os.getpid()}-{self.modules}.spv"
        if fault := run_tool("llvm-spirv", EXTENSIONS, "-", "-o", module, given=module_text(kernels)):
            return [fault] if len(kernels) == 1 else [self.check([kernel])[0] for kernel in kernels]
        faults = self.check_module(module, kernels)
        module.unlink()
        return faults

    def close(self):
        pass


class Assembler(Target):
    name = "ptxas, which runs nothing"

    def check_module(self, module, kernels):
        ptx = self.work / f"{os.getpid()}.ptx"
        fault = (run_tool("spirv-val", module) or run_tool("spirv-to-ptx", module, "--arch", "sm_90", "-o", ptx)
                 or run_tool("ptxas", "-O0", "-arch", "sm_90", ptx, "-o", ptx.with_suffix(".cubin")))
        return [self.check([kernel])[0] for kernel in kernels] if fault and kernels[1:] else [fault] * len(kernels)


class Device(Target):
    """Keeps one launcher running, as a driver takes far longer to start than a kernel to compile."""

    def __init__(self, work, timeout):
        super().__init__(work)
        self.timeout = timeout
        self.start()

    def start(self):
        self.launcher = subprocess.Popen(["work-group-launcher"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        greeting = self.launcher.stdout.readline().decode().strip()
        if not greeting.startswith("ready on "):
            raise RuntimeError(f"the launcher did not start: {greeting}")
        self.name = greeting.removeprefix("ready on ")

    def close(self):
        self.launcher.kill()
        with suppress(BrokenPipeError):
            self.launcher.stdin.close()
        self.launcher.wait()

    def check_module(self, module, kernels):
        return [self.check_kernel(module, kernel) for kernel in kernels]

    def check_kernel(self, module, kernel):
        before, wanted, mask = kernel.reference()
        launch, structure = kernel.launch, kernel.structure
        words = [module, kernel.name, launch.dimensions, *launch.sizes, *launch.local, *launch.offsets, kernel.argument,
                 len(structure), kernel.local_size, len(before)]
        watchdog = threading.Timer(self.timeout, self.launcher.kill)
        watchdog.start()
        self.launcher.stdin.write(" ".join(map(str, words)).encode() + b"\n" + structure + before)
        self.launcher.stdin.flush()
        answer = self.launcher.stdout.readline().decode(errors="replace").strip()
        got = self.launcher.stdout.read(len(before)) if answer == "ok" else b""
        watchdog.cancel()
        if len(got) == len(before):
            return difference(kernel, got, wanted, mask)
        if answer.startswith("refused: "):
            return Fault("refused", brief(answer.removeprefix("refused: ")))
        self.close()
        status = self.launcher.returncode
        self.start()
        if answer.startswith("failed: "):
            return Fault("failed", brief(answer.removeprefix("failed: ")))
        return Fault("stopped", f"the launcher crashed or hung, and ended with {status}")
