; In SYCL, the names of OpenCL C's builtins are the program's own.
; RUN: llvm-spirv %s --spirv-validate --spirv-tools-dis -o - | FileCheck %s
; RUN: sed 's/i32 4, i32 100000/i32 3, i32 200000/' %s \
; RUN:   | llvm-spirv - --spirv-tools-dis -o - | FileCheck %s --check-prefix=OPENCL

; What -r turns into a builtin of OpenCL C is still one.
; RUN: llvm-spirv %s -o - | llvm-spirv -r -o - | llvm-spirv - --spirv-tools-dis -o - \
; RUN:   | FileCheck %s --check-prefix=AGAIN

target triple = "spir64"

; CHECK-DAG: LinkageAttributes "_Z6rotateii" Import
; CHECK-DAG: LinkageAttributes "_Z7barrierj" Import
; CHECK-DAG: LinkageAttributes "_Z12get_local_idj" Import
; CHECK: %count = OpExtInst %uint %{{.*}} clz
; OPENCL: %turned = OpExtInst %uint %{{.*}} rotate
; OPENCL: OpControlBarrier
; AGAIN: %count = OpExtInst %uint %{{.*}} clz
define spir_kernel void @k(i32 %x) {
  %turned = call spir_func i32 @_Z6rotateii(i32 %x, i32 90)
  call spir_func void @_Z7barrierj(i32 1)
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %count = call spir_func i32 @_Z15__spirv_ocl_clzi(i32 %x)
  ret void
}
declare spir_func i32 @_Z6rotateii(i32, i32)
declare spir_func void @_Z7barrierj(i32)
declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func i32 @_Z15__spirv_ocl_clzi(i32)

!spirv.Source = !{!0}
!0 = !{i32 4, i32 100000}
