; RUN: llvm-spirv %s --spirv-ext=+SPV_KHR_linkonce_odr --spirv-validate -o %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s -DODR=LinkOnceODR --implicit-check-not=LinkageAttributes
; RUN: llvm-spirv %s --spirv-validate --spirv-tools-dis -o - \
; RUN:   | FileCheck %s -DODR=Export --implicit-check-not=LinkageAttributes
; RUN: llvm-spirv -r %t.spv -o - | opt -O2 -S | FileCheck %s --check-prefix=OPTIMISED

target triple = "spir64"

; CHECK: LinkageAttributes "elsewhere" Import
@elsewhere = available_externally addrspace(1) global i32 5
@copy = available_externally addrspace(1) constant i32 7
; CHECK: LinkageAttributes "from_host" Export
@from_host = addrspace(1) externally_initialized constant i32 0
; CHECK: LinkageAttributes "hidden_from_host" Export
@hidden_from_host = internal addrspace(1) externally_initialized global i32 0
; CHECK: LinkageAttributes "__unnamed" Export
@0 = internal addrspace(1) externally_initialized global i32 0
; CHECK: LinkageAttributes "decorated" Export
@decorated = internal addrspace(1) externally_initialized global i32 0, !spirv.Decorations !{!{i32 44, i32 4}}
; CHECK: LinkageAttributes "merged" [[ODR]]
@merged = weak_odr addrspace(1) global i32 1
; CHECK: LinkageAttributes "kept_for_host" Export
@kept_for_host = weak_odr addrspace(1) externally_initialized global i32 1
; CHECK: LinkageAttributes "replaceable" Export
@replaceable = weak addrspace(1) global i32 1
; CHECK: LinkageAttributes "optional" Import
@optional = extern_weak addrspace(1) global i32

; Equal contents do not make two objects one.
@first = internal addrspace(1) constant [2 x i8] c"a\00"
@second = internal addrspace(1) constant [2 x i8] c"a\00"

; CHECK: LinkageAttributes "instance" [[ODR]]
define weak_odr spir_func void @instance() {
  ret void
}

; CHECK: LinkageAttributes "use" Export
; OPTIMISED-LABEL: @use(
; OPTIMISED-DAG: store i32 7, ptr addrspace(1) @elsewhere
; OPTIMISED-DAG: load i32, ptr addrspace(1) @from_host
; OPTIMISED-DAG: load i32, ptr addrspace(1) @hidden_from_host
; OPTIMISED-DAG: store volatile ptr addrspace(1) @first
; OPTIMISED-DAG: store volatile ptr addrspace(1) @second
define spir_func i32 @use(ptr %out) {
  %known = load i32, ptr addrspace(1) @copy
  store i32 %known, ptr addrspace(1) @elsewhere
  %a = load i32, ptr addrspace(1) @from_host
  %b = load i32, ptr addrspace(1) @hidden_from_host
  %sum = add i32 %a, %b
  store volatile ptr addrspace(1) @first, ptr %out
  store volatile ptr addrspace(1) @second, ptr %out
  ret i32 %sum
}
