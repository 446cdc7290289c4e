"""Makes BUILD/gpu-kit: the tests and benchmarks that need an NVIDIA GPU, in a folder
that can be copied to a machine without LLVM. Its run.py runs them.

usage: gpu_kit.py BUILD_FOLDER CACHE_FOLDER
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import os
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INPUTS, BENCH = ROOT / "test/CUDA/Inputs", ROOT / "bench/gpu"
WARPS = INPUTS / "warps"
NATIVE = "--spirv-ext=+SPV_INTEL_hw_thread_queries"


def main():
    build, cache = (Path(argument).resolve() for argument in sys.argv[1:])
    kit, icpx = build / "gpu-kit", cache / "dpcpp/bin/icpx"
    if not icpx.exists():
        sys.exit(f"the kit's SYCL modules need {icpx}")
    shutil.rmtree(kit, ignore_errors=True)
    shutil.copytree(ROOT / "include/spirv-bridge/runtime", kit / "include/spirv-bridge/runtime")
    for folder, files in {
        "bin": [build / "bin" / name for name in ["llvm-spirv", "spirv-device", "spirv-to-ptx", "example-scratch"]]
        + [build / "test/CUDA/bin" / name for name in ["gpu-test", "gpu-kernel-test", "work-group-launcher"]],
        "generator": ROOT.glob("test/Fuzz/WorkGroups/*.py"),
        "lib": [file for name in ["runtime", "ptx", "opencl", "opencl-c"]
                for file in build.glob(f"lib/libspirv-bridge-{name}.so*")],
        "bench": [*BENCH.glob("*.*"), ROOT / "examples/scratch.h"],
    }.items():
        (kit / folder).mkdir(exist_ok=True)
        for file in files:
            shutil.copy(file, kit / folder, follow_symlinks=False)
    shutil.copy(INPUTS / "run_on_gpu.py", kit / "run.py")
    subprocess.run([sys.executable, INPUTS / "launch_cases.py", kit / "launches"], check=True,
                   env={**os.environ, "PATH": f"{build / 'bin'}{os.pathsep}{os.environ['PATH']}"})

    def module(name, compiler, source, *options):
        bitcode = subprocess.check_output(["clang", *compiler, "-c", "-emit-llvm", source, "-o", "-"])
        subprocess.run([build / "bin/llvm-spirv", "-", "-o", kit / f"{name}.spv", *options],
                       input=bitcode, check=True)

    opencl = ["-x", "cl", "-cl-std=CL2.0", "--target=spir64"]
    sycl = ["-fsycl", "-fsycl-device-only", "-O2"]
    module("bench-kernels", [*opencl, "-O3"], BENCH / "kernels.cl")
    for name, source in runpy.run_path(BENCH / "programs.py")["PROGRAMS"].items():
        (kit / f"bench/{name}.txt").write_text(source)
        module(f"bench/{name}", [*opencl, "-O2"], kit / f"bench/{name}.txt")
    for name in ["opencl_pairs", "builds"]:
        subprocess.run(["clang++", "-std=c++20", "-O2", BENCH / f"{name}.cpp", "-lOpenCL", "-o", kit / "bin" / name],
                       check=True)
    for name in ["tuned", "untuned"]:
        subprocess.run([icpx, "-fsycl", "-std=c++20", "-O3", BENCH / f"{name}.cpp", "-o", kit / "bin" / name], check=True)
    module("bench-threads", [*opencl, "-O3"], BENCH / "threads.cl", NATIVE)
    module("native", sycl, ROOT / "examples/scratch_kernels.cpp", NATIVE)
    module("portable", sycl, ROOT / "examples/scratch_kernels.cpp", "--spirv-hw-threads=portable")
    shutil.copy(WARPS / "hardware_threads.py", kit)
    (kit / "gotos.cl").write_bytes(subprocess.check_output([sys.executable, WARPS / "gotos.py", "1", "100"]))
    for level in ["O0", "O2"]:
        for name in ["groups", "memory", "numbers", "launches", "merging"]:
            module(f"{name}-{level}", [*opencl, f"-{level}"], INPUTS / f"{name}.cl",
                   "--spirv-ext=+SPV_KHR_subgroup_rotate")
        module(f"forms-{level}", [*opencl, f"-{level}"], INPUTS / "forms.cl", "--spirv-ext=+SPV_INTEL_function_pointers")
        for name in ["paths", "operations", "atomics", "threads"]:
            module(f"{name}-{level}", [*opencl, f"-{level}"], WARPS / f"{name}.cl", "--spirv-ext=+all")
        module(f"gotos-{level}", [*opencl, f"-{level}", f"-I{WARPS}"], kit / "gotos.cl")
        subprocess.run([icpx, "-fsycl", "-w", f"-{level}", "-fsycl-device-only", "-fsycl-device-obj=spirv",
                        WARPS / "parts.cpp", "-o", kit / f"parts-{level}.spv"], check=True)
        with tempfile.TemporaryDirectory() as work:
            subprocess.run([icpx, "-fsycl", "-w", f"-{level}", "-B", build / "bin", "-fsycl-device-code-split=off",
                            "-fno-sycl-dead-args-optimization", f"-fsycl-dump-device-code={work}",
                            INPUTS / "sycl.cpp"], cwd=work, check=True)
            image, = Path(work).glob("*.spv")
            shutil.copy(image, kit / f"sycl-{level}.spv")
    print(f"copy {kit} to a machine with an NVIDIA GPU, and run its run.py")


if __name__ == "__main__":
    main()
