"""Where kernels are tried: on a device, or only through the compiler and NVIDIA's assembler."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import os
import signal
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
                 or run_tool("ptxas", "-arch", "sm_90", ptx, "-o", ptx.with_suffix(".cubin")))
        return [self.check([kernel])[0] for kernel in kernels] if fault and kernels[1:] else [fault] * len(kernels)


class Connection:
    """One job's pipes to a launcher."""

    def __init__(self, launcher, requests, answers):
        self.launcher, self.requests, self.answers = launcher, open(requests, "wb"), open(answers, "rb")
        greeting = self.answers.readline().decode().strip()
        if not greeting.startswith("ready on "):
            raise RuntimeError(f"the launcher did not start: {greeting}")
        self.device = greeting.removeprefix("ready on ")

    def ask(self, request, size, timeout):
        """The buffer, or a Fault."""
        watchdog = threading.Timer(timeout, os.kill, [self.launcher.pid, signal.SIGKILL])
        watchdog.start()
        with suppress(BrokenPipeError):
            self.requests.write(request)
            self.requests.flush()
        kind, _, message = self.answers.readline().decode(errors="replace").strip().partition(": ")
        buffer = self.answers.read(size) if kind == "ok" else b""
        watchdog.cancel()
        if len(buffer) == size:
            return buffer
        return Fault(kind, brief(message)) if message else Fault("stopped", "the launcher crashed or hung")


def connect(count):
    """Starts a launcher, and returns that many connections to it."""
    pipes = [(os.pipe(), os.pipe()) for _ in range(count)]
    its_ends = [end for requests, answers in pipes for end in (requests[0], answers[1])]
    launcher = subprocess.Popen(["work-group-launcher", *(f"/dev/fd/{end}" for end in its_ends)], pass_fds=its_ends)
    for end in its_ends:
        os.close(end)
    return [Connection(launcher, requests[1], answers[0]) for requests, answers in pipes]


def stop(launcher):
    launcher.kill()
    launcher.wait()


class Device(Target):
    """Starts on a launcher that it shares with other jobs. After any trouble there, it starts its own and tries again."""

    def __init__(self, work, timeout, shared):
        super().__init__(work)
        self.timeout, self.shared, self.connection, self.name = timeout, shared, shared, shared.device

    def close(self):
        if self.connection is not self.shared:
            stop(self.connection.launcher)

    def check_module(self, module, kernels):
        return [self.check_kernel(module, kernel) for kernel in kernels]

    def check_kernel(self, module, kernel):
        before, wanted, mask = kernel.reference()
        launch, structure = kernel.launch, kernel.structure
        words = [module, kernel.name, launch.dimensions, *launch.sizes, *launch.local, *launch.offsets, kernel.argument,
                 len(structure), kernel.local_size, len(before)]
        answer = self.connection.ask(" ".join(map(str, words)).encode() + b"\n" + structure + before, len(before), self.timeout)
        if not isinstance(answer, Fault):
            return difference(kernel, answer, wanted, mask)
        # Another job's kernel may have spoilt a shared launcher, and then builds fail too.
        was_shared = self.connection is self.shared
        if was_shared or answer.kind != "refused":
            self.close()
            [self.connection] = connect(1)
        return self.check_kernel(module, kernel) if was_shared else answer
