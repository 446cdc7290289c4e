"""The lit suite. Run it with `./dev test`, or `lit -sv build/test/<folder>`.

PoCL and DPC++ are looked for in the folder that `./dev` installs them in. With
`--param quick`, tests that need DPC++ or build the project again are skipped.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import os
import shutil
from pathlib import Path

import lit.formats

config.name = "spirv-bridge"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".ll", ".cl", ".cpp", ".hip", ".spt", ".spvasm", ".test"]
config.excludes = ["Inputs", "Fuzz"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.build_dir, "test")

bin_dir = os.path.join(config.build_dir, "bin")
# Where conda-forge keeps FileCheck.
llvm_test_tools = os.path.join(os.path.dirname(config.llvm_bin), "libexec/llvm")
path = os.pathsep.join([bin_dir, config.spirv_tools_bin, config.llvm_bin, llvm_test_tools,
                        os.environ["PATH"]])
config.environment["PATH"] = path
# With ccache, a test that builds the project again is slow only the first time.
config.environment["CMAKE_CXX_COMPILER_LAUNCHER"] = config.launcher
for name in ["HOME", "SPIRV_BRIDGE_CACHE", "CCACHE_DIR", "CCACHE_SLOPPINESS"]:
    if name in os.environ:
        config.environment[name] = os.environ[name]

cache = Path(os.environ.get("SPIRV_BRIDGE_CACHE") or Path.home() / ".cache/spirv-bridge")
dpcpp = cache / "dpcpp"
pocl_vendors = cache / "pocl/etc/OpenCL/vendors"
intel_vendors = dpcpp / "etc/OpenCL/vendors"
everything = "quick" not in lit_config.params

for feature, present in {
    "all": everything,
    "asserts": config.build_type in ("None", "Debug"),
    "pocl": any(pocl_vendors.glob("*.icd")),
    "intel-cpu": everything and any(intel_vendors.glob("*.icd")),
    # An older LLVM cannot read its bitcode.
    "dpcpp": everything and config.llvm_version >= 21 and (dpcpp / "bin/icpx").exists(),
    "ocloc": shutil.which("ocloc", path=path),
    "llvm-spirv-15": shutil.which("llvm-spirv-15", path=path),
    "dpkg": config.llvm_bin.startswith("/usr/") and shutil.which("dpkg-shlibdeps", path=path),
    "opencl-c": Path(config.build_dir, "lib/libspirv-bridge-opencl-c.so").exists(),
    "pyopencl": everything and (cache / "python/bin/python3").exists(),
    # This LLVM or a newer one.
    **{f"llvm-{version}": config.llvm_version >= version for version in (20, 21, 22)},
}.items():
    if present:
        config.available_features.add(feature)

# A name that starts with another must come before it.
config.substitutions += [
    ("%pocl_vendors", str(pocl_vendors)),
    ("%intel_vendors", str(intel_vendors)),
    ("%pocl", f"env OCL_ICD_VENDORS={pocl_vendors}"),
    ("%intel_cpu", f"env OCL_ICD_VENDORS={intel_vendors}"),
    ("%guides", f"bash {config.test_source_root}/Guides/Inputs/run.sh {cache} {config.cc} {config.python}"),
    ("%icpx", str(dpcpp / "bin/icpx")),
    ("%dpcpp", str(dpcpp)),
    ("%bin", bin_dir),
    ("%build", config.build_dir),
    ("%lib", os.path.join(config.build_dir, "lib")),
    ("%root", os.path.dirname(config.test_source_root)),
    ("%grammar", config.grammar_dir),
    ("%python", config.python),
    ("%cmake", config.cmake),
    ("%cxx", config.cxx),
    ("%host_cc", config.cc),
    ("%llvm_version", str(config.llvm_version)),
    ("%llvm_dir", config.llvm_dir),
]
