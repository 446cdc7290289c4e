; The local id and the maximum round-trip, with a warning each way.
;
; RUN: llvm-spirv %s --spirv-ext=+SPV_INTEL_hw_thread_queries --spirv-validate -o %t.spv 2>&1 \
; RUN:   | FileCheck %s --check-prefix=WARN
; RUN: llvm-spirv -to-text %t.spv -o %t.spt
; RUN: FileCheck %s < %t.spt
; RUN: llvm-spirv -r -S %t.spv -o %t.ll 2>&1 | FileCheck %s --check-prefix=WARN
; RUN: FileCheck %s --check-prefix=LOCAL < %t.ll
;
; Either of its names marks the local id. Without both, 6136 is the global one.
; RUN: grep -v 'LinkageAttributes "__spirv' %t.spt > %t.named.spt
; RUN: llvm-spirv -r -S %t.named.spt -o - | FileCheck %s --check-prefix=LOCAL
; RUN: grep -v 'Name [0-9]* "__spirv' %t.spt > %t.linked.spt
; RUN: llvm-spirv -r -S %t.linked.spt -o - | FileCheck %s --check-prefix=LOCAL
; RUN: grep -v '"__spirv' %t.spt > %t.bare.spt
; RUN: llvm-spirv -r -S %t.bare.spt -o - | FileCheck %s --check-prefix=GLOBAL

; WARN: warning: {{.*}}in function 'left': __spirv_BuiltInHWThreadIDINTEL {{.*}} read its token 6136 as the global id
; WARN: warning: {{.*}}in function 'left': __spirv_BuiltInMaxHWThreadIDPerSubDeviceINTEL {{.*}} refuse its token 6137

; CHECK-DAG: Decorate [[#ID:]] LinkageAttributes "__spirv_BuiltInHWThreadIDINTEL" Import
; CHECK-DAG: Decorate [[#ID]] BuiltIn 6136
; CHECK-DAG: BuiltIn 6137

; LOCAL: call spir_func i32 @_Z30__spirv_BuiltInHWThreadIDINTELv()
; LOCAL: call spir_func i32 @_Z45__spirv_BuiltInMaxHWThreadIDPerSubDeviceINTELv()
; GLOBAL: call spir_func i32 @_Z36__spirv_BuiltInGlobalHWThreadIDINTELv()

target triple = "spir64"

@__spirv_BuiltInMaxHWThreadIDPerSubDeviceINTEL = external addrspace(1) global i32
declare spir_func i32 @_Z30__spirv_BuiltInHWThreadIDINTELv()

define spir_func i32 @left() {
  %id = call spir_func i32 @_Z30__spirv_BuiltInHWThreadIDINTELv()
  %max = load i32, ptr addrspace(1) @__spirv_BuiltInMaxHWThreadIDPerSubDeviceINTEL
  %left = sub i32 %max, %id
  ret i32 %left
}
