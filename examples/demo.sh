#!/usr/bin/env bash
# Translates a SYCL kernel that asks for its hardware thread, runs it, and runs an
# OpenCL program through our driver. Usage: demo.sh BUILD_FOLDER [WORK_FOLDER]
# It uses the default device: a GPU if there is one. `./dev demo` supplies PoCL.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
set -euo pipefail

examples=$(cd "$(dirname "$0")" && pwd)
build=$(cd "${1:?usage: demo.sh BUILD_FOLDER [WORK_FOLDER]}" && pwd)
work=${2:-$build/demo}
PATH=$build/bin:$PATH
mkdir -p "$work"
cd "$work"
cp "$examples"/scratch.h "$examples"/scratch_kernels.cpp .

step() { printf '\n== %s\n' "$*"; }
show() {
  printf '$ %s\n' "$*" >&2
  "$@"
}

step "Compile two kernels: one uses the hardware-thread id, one uses half"
show "${CLANGXX:-clang++-22}" -fsycl -fsycl-device-only -O2 -c -emit-llvm \
  scratch_kernels.cpp -o kernels.bc

step "Translate with native queries, which become BuiltIn variables"
show llvm-spirv kernels.bc --spirv-ext=+SPV_INTEL_hw_thread_queries \
  --spirv-validate -o native.spv
show llvm-spirv native.spv --spirv-tools-dis -o native.spvasm
grep -E 'Op(Capability|Extension) .*(HWThread|hw_thread)|BuiltIn [A-Za-z]+INTEL' \
  native.spvasm

step "Translate back: the variables are calls again"
show llvm-spirv -r -S native.spv -o native.ll
grep -E 'call .*__spirv_BuiltIn[A-Za-z]+INTEL' native.ll

step "Translate with portable queries, which any device can run"
show llvm-spirv kernels.bc --spirv-hw-threads=portable --spirv-validate \
  -o portable.spv

step "Check the kernels' aspects against the devices"
show spirv-device list
# Status 1 says that some kernel cannot run, which is what this step shows.
show spirv-device check native.spv || [ $? -eq 1 ]
show spirv-device check portable.spv || [ $? -eq 1 ]

step "Run: given both builds, the runtime picks one that the device supports"
show example-scratch native.spv portable.spv

step "Run an unchanged OpenCL program through our driver"
if [[ ! -e $build/lib/libspirv-bridge-opencl-c.so ]]; then
  echo "Skipped: this build has no OpenCL C compiler."
elif spirv-device exec -- example-squares &>/dev/null; then
  show spirv-device exec -- example-squares
else
  echo "There is no usable NVIDIA GPU, so the driver sits on the CPU's OpenCL driver."
  show env SPIRV_BRIDGE_DEVICES='opencl:*' spirv-device exec -- example-squares
fi
