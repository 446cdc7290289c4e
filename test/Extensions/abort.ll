; A call of __spirv_AbortKHR ends its block, whatever follows it.
; RUN: llvm-spirv %s --spirv-ext=+SPV_KHR_abort --spirv-validate -o %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s
; RUN: llvm-spirv -r -S --spirv-target-env=SPV-IR %t.spv -o %t.ll
; RUN: FileCheck %s --check-prefix=BACK < %t.ll
; RUN: llvm-spirv %t.ll --spirv-ext=+SPV_KHR_abort --spirv-validate --spirv-tools-dis | FileCheck %s

target triple = "spir64"

; CHECK: OpAbortKHR %uint %digit
; CHECK-NEXT: OpLabel
; CHECK: OpAbortKHR %Message %
; CHECK-NEXT: OpLabel
; BACK: call spir_func void @_Z16__spirv_AbortKHRi(i32 %digit)
; BACK-NEXT: unreachable
%Message = type { i32, float }
define spir_kernel void @k(ptr addrspace(1) %out, i32 %digit) {
entry:
  %message = alloca %Message
  switch i32 %digit, label %go [i32 1, label %stop
                                i32 2, label %falls]
stop:
  call spir_func void @_Z16__spirv_AbortKHRj(i32 %digit)
  unreachable
falls:
  call spir_func void @_Z16__spirv_AbortKHR7Message(ptr byval(%Message) %message)
  call spir_func void @_Z16__spirv_AbortKHRj(i32 0)
  br label %go
go:
  %value = phi i32 [ %digit, %entry ], [ 0, %falls ]
  store i32 %value, ptr addrspace(1) %out
  ret void
}
declare spir_func void @_Z16__spirv_AbortKHRj(i32)
declare spir_func void @_Z16__spirv_AbortKHR7Message(ptr byval(%Message))
