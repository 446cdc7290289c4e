; Drivers build a barrier of the device, and then wait only for a work-group.
; REQUIRES: pocl
; RUN: llvm-spirv %s -o %t.spv
; RUN: not %pocl spirv-device check %t.spv | FileCheck %s
; RUN: not %pocl spirv-device run %t.spv --kernel whole 2>&1 | grep "a barrier of the whole device"

target triple = "spir64"

; CHECK: whole [opencl:0]: a barrier of the whole device needs all work-groups to run at once
define spir_kernel void @whole() {
  call spir_func void @wait()
  ret void
}
define internal spir_func void @wait() {
  call spir_func void @_Z22__spirv_ControlBarrieriii(i32 1, i32 1, i32 528)
  ret void
}

; CHECK: group [opencl:0]: ok
define spir_kernel void @group() {
  call spir_func void @_Z22__spirv_ControlBarrieriii(i32 2, i32 1, i32 528)
  ret void
}

; CHECK: julia [opencl:0]: ok
define spir_kernel void @julia() {
  call spir_func void @_Z22__spirv_ControlBarrieriii(i32 0, i32 0, i32 0)
  ret void
}
declare spir_func void @_Z22__spirv_ControlBarrieriii(i32, i32, i32)
