; In SYCL, the names of OpenCL C's builtins are the program's own.
; DEFINE: %{show} = llvm-spirv - --spirv-validate --spirv-tools-dis -o -
; DEFINE: %{there-and-back} = llvm-spirv - -o - | llvm-spirv -r -o - 2>%t.warnings
; RUN: cat %s | %{show} | FileCheck %s
; RUN: sed 's/i32 4, i32 100000/i32 3, i32 200000/' %s | %{show} | FileCheck %s --check-prefix=OPENCL

; Upstream clang names no language, so the kernel's name decides.
; RUN: grep -v '^!' %s > %t.unknown.ll
; RUN: sed 's/@k(/@_ZTS1K(/' %t.unknown.ll > %t.clang.ll
; RUN: cat %t.clang.ll | %{show} | FileCheck %s
; RUN: cat %t.unknown.ll | %{show} | FileCheck %s --check-prefix=OPENCL

; After -r, an import is still an import and a builtin a builtin, even where
; the two would have one name.
; RUN: cat %s | %{there-and-back} | %{show} | FileCheck %s
; RUN: cat %t.clang.ll | %{there-and-back} | %{show} | FileCheck %s
; RUN: FileCheck %s --check-prefix=WARNING --implicit-check-not=warning < %t.warnings
; WARNING: warning: {{.*}}rotate(int, int){{.*}} becomes '_Z6rotateii.1'

target triple = "spir64"

; CHECK-DAG: LinkageAttributes "_Z6rotateii" Import
; CHECK-DAG: LinkageAttributes "_Z7barrierj" Import
; CHECK-DAG: LinkageAttributes "_Z12get_local_idj" Import
; CHECK: %turned = OpFunctionCall
; CHECK: %count = OpExtInst %uint %{{.*}} clz
; CHECK: %bits = OpExtInst %uint %{{.*}} rotate
; OPENCL: %turned = OpExtInst %uint %{{.*}} rotate
; OPENCL: OpControlBarrier
define spir_kernel void @k(i32 %x) {
  %turned = call spir_func i32 @_Z6rotateii(i32 %x, i32 90)
  call spir_func void @_Z7barrierj(i32 1)
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %count = call spir_func i32 @_Z15__spirv_ocl_clzi(i32 %x)
  %bits = call spir_func i32 @_Z18__spirv_ocl_rotateii(i32 %x, i32 3)
  ret void
}
declare spir_func i32 @_Z6rotateii(i32, i32)
declare spir_func void @_Z7barrierj(i32)
declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func i32 @_Z15__spirv_ocl_clzi(i32)
declare spir_func i32 @_Z18__spirv_ocl_rotateii(i32, i32)

!spirv.Source = !{!0}
!0 = !{i32 4, i32 100000}
