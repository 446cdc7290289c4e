; RUN: llvm-spirv %s --spirv-ext=+SPV_EXT_shader_image_int64 -o %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s
; RUN: llvm-spirv -r -S --spirv-target-env=SPV-IR %t.spv -o - | grep -F 'target("spirv.Image", i64, 1, 0, 0, 0, 0, 40, 0)'
; RUN: not llvm-spirv %s -o %t.spv 2>&1 | grep "requires the following SPIR-V extension: SPV_EXT_shader_image_int64"

; CHECK: OpCapability Int64ImageEXT
; CHECK: OpTypeImage %ulong 2D 0 0 0 0 R64ui ReadOnly
target triple = "spir64"
define spir_kernel void @k(target("spirv.Image", i64, 1, 0, 0, 0, 0, 40, 0) %image) {
  ret void
}

; Without a format the texels' type asks for the capability, where it is allowed.
; RUN: sed 's/ 40, / 0, /' %s | llvm-spirv --spirv-ext=+SPV_EXT_shader_image_int64 | spirv-dis | grep Int64ImageEXT
; RUN: sed 's/ 40, / 0, /' %s | llvm-spirv | spirv-dis | not grep Int64ImageEXT
