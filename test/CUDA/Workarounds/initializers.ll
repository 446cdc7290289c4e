; PTX reads the low bits of the double that stands for the half.
; RUN: %llvm_alone < %s | FileCheck %s --check-prefix=FAULT
; FAULT: Half = 0d3FF8000000000000;
; FAULT: Triples[8] = {1, 2, 3, 4, 5, 6}
; FAULT: Wide[{{[0-9]+}}] = {1}
; FAULT: .u24 Odd
; RUN: %ours
; CHECK: Half[2] = {0, 62}
; CHECK: Triples[8] = {1, 2, 3, 0, 4, 5, 6}
; CHECK: Wide[{{[0-9]+}}] = {1, 0, 0, 0, 0, 0, 0, 0, 1}
; CHECK: Odd[4] = {1, 2, 3}

; RUN: sed 's/^; LOW //' %s | %llvm_alone | not grep -w 77
; RUN: sed 's/^; LOW //' %s | llvm-spirv - --spirv-ext=+SPV_INTEL_arbitrary_precision_integers -o - | \
; RUN:   not spirv-to-ptx - -o - 2>&1 | grep "Low.*initialiser computes with an address"
target triple = "spir64"
@Half = addrspace(1) global half 1.5
@Triples = addrspace(1) global [2 x <3 x i8>] [<3 x i8> <i8 1, i8 2, i8 3>, <3 x i8> <i8 4, i8 5, i8 6>]
@Wide = addrspace(1) global i65 18446744073709551617
@Odd = addrspace(1) global i24 197121
; LOW @Low = addrspace(1) global { i32, i32 } { i32 ptrtoint (ptr addrspace(1) @Odd to i32), i32 77 }
define spir_kernel void @k(ptr addrspace(1) %out) {
  store volatile ptr addrspace(1) @Half, ptr addrspace(1) %out
  store volatile ptr addrspace(1) @Triples, ptr addrspace(1) %out
  store volatile ptr addrspace(1) @Wide, ptr addrspace(1) %out
  store volatile ptr addrspace(1) @Odd, ptr addrspace(1) %out
; LOW store volatile ptr addrspace(1) @Low, ptr addrspace(1) %out
  ret void
}
