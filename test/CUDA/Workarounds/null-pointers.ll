; The choice moves into shared memory, and its null comes back as the start of the shared window.
; RUN: sed 's/addrspace(4)//g' %s | %llvm_alone | FileCheck %s --check-prefix=FAULT
; FAULT: selp.b64 [[CHOICE:%rd[0-9]+]],
; FAULT: cvta.shared.u64 {{.*}}, [[CHOICE]];
; RUN: %ours
; CHECK: selp.b64 [[CHOICE:%rd[0-9]+]],
; CHECK: st.global.b64 {{.*}}, [[CHOICE]];
target triple = "spir64"
@Cell = internal addrspace(3) global i32 undef
define spir_kernel void @k(ptr addrspace(1) %out, i32 %pick) {
  %picked = icmp ne i32 %pick, 0
  %cell = getelementptr i32, ptr addrspace(3) @Cell, i32 %pick
  %any = addrspacecast ptr addrspace(3) %cell to ptr addrspace(4)
  %choice = select i1 %picked, ptr addrspace(4) %any, ptr addrspace(4) null
  store volatile i32 1, ptr addrspace(4) %choice
  store ptr addrspace(4) %choice, ptr addrspace(1) %out
  ret void
}

; The optimiser makes such an offset of `p != null ? p : p + i`.
; RUN: sed 's/^; OFFSET //; s/addrspace(4)//g' %s | not --crash %llvm_alone
; RUN: sed 's/^; OFFSET //' %s | llvm-spirv - -o - | spirv-to-ptx - --kernel offset -o - | grep st.b16
; OFFSET define spir_kernel void @offset(ptr addrspace(1) %out, i64 %i, i64 %j) {
; OFFSET   %any = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
; OFFSET   %inside = getelementptr i16, ptr addrspace(4) %any, i64 %i
; OFFSET   %outside = getelementptr i16, ptr addrspace(4) null, i64 %j
; OFFSET   %is_null = icmp eq ptr addrspace(4) %any, null
; OFFSET   %choice = select i1 %is_null, ptr addrspace(4) %outside, ptr addrspace(4) %inside
; OFFSET   store i16 0, ptr addrspace(4) %choice
; OFFSET   ret void
; OFFSET }
