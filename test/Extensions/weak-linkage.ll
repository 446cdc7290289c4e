; RUN: llvm-spirv %s --spirv-ext=+SPV_AMD_weak_linkage --spirv-validate -o %t.spv
; RUN: llvm-spirv --spirv-tools-dis %t.spv | FileCheck %s -DKIND=WeakAMD
; RUN: llvm-spirv -r -S %t.spv -o - | FileCheck %s --check-prefix=BACK
; RUN: llvm-spirv %s --spirv-tools-dis | FileCheck %s -DKIND=Export

target triple = "spir64"

; CHECK: LinkageAttributes "setting" [[KIND]]
; BACK: @setting = weak addrspace(1) constant i32 1
@setting = weak addrspace(1) constant i32 1

; CHECK: LinkageAttributes "hook" [[KIND]]
; BACK: define weak spir_func void @hook()
define weak spir_func void @hook() { ret void }

; CHECK: LinkageAttributes "inline" [[KIND]]
; BACK: define weak spir_func void @inline()
define linkonce_odr spir_func void @inline() { ret void }

; CHECK: LinkageAttributes "strong" Export
; BACK: define spir_func void @strong()
define spir_func void @strong() { ret void }
