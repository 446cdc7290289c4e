; lowerAtomic, lowerAccess, lowerAddress and lowerAddressSpaceCast.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s

target triple = "spir64"

; CHECK-LABEL: @atomic(
; CHECK: load atomic i32, ptr addrspace(1) %p monotonic
; CHECK: cmpxchg ptr addrspace(1) %p, {{.*}} seq_cst
define spir_func i32 @atomic(ptr addrspace(1) %p) {
  %old = atomicrmw nand ptr addrspace(1) %p, i32 1 seq_cst
  ret i32 %old
}

; CHECK-LABEL: @access(
; CHECK-NEXT: store volatile i16 770, ptr %p, align 4
; CHECK-NEXT: [[REST:%.*]] = getelementptr i8, ptr %p, i64 2
; CHECK-NEXT: store volatile i8 4, ptr [[REST]], align 2
; CHECK-NEXT: ret
define spir_func void @access(ptr %p) {
  store volatile i24 u0x040302, ptr %p, align 4
  ret void
}

; CHECK-LABEL: @address(
; CHECK-NEXT: [[BYTES:%.*]] = mul i64 %i, 4
; CHECK-NEXT: getelementptr i8, ptr %p, i64 [[BYTES]]
define spir_func ptr @address(ptr %p, i64 %i) {
  %q = getelementptr i24, ptr %p, i64 %i
  ret ptr %q
}

; CHECK-LABEL: @cast(
; CHECK: [[GENERIC:%.*]] = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
; CHECK-NEXT: addrspacecast ptr addrspace(4) [[GENERIC]] to ptr addrspace(3)
define spir_func ptr addrspace(3) @cast(ptr addrspace(1) %p) {
  br label %guarded
guarded:
  %q = addrspacecast ptr addrspace(1) %p to ptr addrspace(3)
  ret ptr addrspace(3) %q
}
