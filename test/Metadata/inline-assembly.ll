; RUN: llvm-spirv %s --spirv-ext=+SPV_INTEL_inline_assembly -o %t.spv
; RUN: llvm-spirv -to-text %t.spv -o - | FileCheck %s --implicit-check-not=' AsmINTEL {{[0-9]}}'
; RUN: llvm-spirv -r -S %t.spv -o - | FileCheck %s --check-prefix=BACK
; RUN: not llvm-spirv %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=REFUSED
; REFUSED: SPV_INTEL_inline_assembly

target triple = "spir64"

; CHECK: Decorate [[#FENCE:]] SideEffectsINTEL
; CHECK: AsmTargetINTEL [[#TARGET:]] "spir64"
; CHECK: AsmINTEL [[#]] [[#FENCE]] [[#]] [[#TARGET]] "fence" "~{memory}"
; CHECK: AsmINTEL [[#]] [[#SPLIT:]] [[#]] [[#TARGET]] "split $0 $1 $2" "=r,=r,r"
; CHECK: AsmINTEL [[#]] [[#]] [[#]] [[#TARGET]] "put $0 $1" "=*m,r"
; CHECK-COUNT-2: AsmCallINTEL [[#]] [[#]] [[#FENCE]]
; CHECK: AsmCallINTEL [[#]] [[#]] [[#SPLIT]]
; BACK-COUNT-2: call void asm sideeffect "fence", "~{memory}"()
; BACK: %halves = call {{.*}} asm "split $0 $1 $2", "=r,=r,r"(i64 %x)
; BACK: call void asm "put $0 $1", "=*m,r"(ptr addrspace(1) elementtype(i32) %{{.*}}, i32 %low)
define spir_func void @f(i64 %x, ptr addrspace(1) %p) {
  call void asm sideeffect "fence", "~{memory}"()
  call void asm sideeffect "fence", "~{memory}"()
  %halves = call { i32, i32 } asm "split $0 $1 $2", "=r,=r,r"(i64 %x)
  %low = extractvalue { i32, i32 } %halves, 0
  call void asm "put $0 $1", "=*m,r"(ptr addrspace(1) elementtype(i32) %p, i32 %low)
  ret void
}
