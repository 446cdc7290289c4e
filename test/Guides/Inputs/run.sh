#!/usr/bin/env bash
# Runs the commands of the README and the guides, from the installation PREFIX.
#
#   run.sh CACHE CC PYTHON PREFIX quick|cpu|gpu
#
# `quick` needs only PoCL, `cpu` also DPC++ and PyOpenCL, and `gpu` also a GPU
# and NVIDIA's tools.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
set -euo pipefail
cache=$1 cc=$2 python=$3 prefix=$4 kind=$5
root=$(cd "$(dirname "$0")/../../.." && pwd)

# The programs that the guides call, and none of their neighbours.
tools=$(mktemp -d)
trap 'rm -rf "$tools"' EXIT
for tool in "cc=$cc" "python3=$cache/python/bin/python3" "icpx=$cache/dpcpp/bin/icpx" \
  "clang-offload-extract=$cache/dpcpp/bin/compiler/clang-offload-extract"; do
  printf '#!/bin/sh\nexec "%s" "$@"\n' "${tool#*=}" >"$tools/${tool%%=*}"
done
chmod +x "$tools"/*
export PATH=$tools:$PATH SPIRV_BRIDGE_KERNEL_CACHE= PYOPENCL_NO_CACHE=1 XDG_CACHE_HOME=$tools/cache

# A wrapper such as pyenv's would put its own python3 before ours on PATH.
[[ $kind == quick ]] || python=$tools/python3

skip=()
nvidia='compute-sanitizer|ncu|-cl-nv-verbose'
case $kind in
quick)
  export OCL_ICD_VENDORS=$cache/pocl/etc/OpenCL/vendors
  skip=(--skip "$nvidia|python3|sycl|target\.bin")
  ;;
cpu)
  export OCL_ICD_VENDORS=$cache/dpcpp/etc/OpenCL/vendors LD_LIBRARY_PATH=$cache/dpcpp/lib
  skip=(--skip "$nvidia")
  ;;
gpu) export LD_LIBRARY_PATH=$cache/dpcpp/lib ;;
esac
[[ $kind == gpu ]] || export SPIRV_BRIDGE_DEVICES='opencl:*' CUDA_VISIBLE_DEVICES=
"$python" "$root/utils/run_guide.py" "$prefix" "$root"/README.md "$root"/docs/guides/*.md "${skip[@]}"
