; RUN: llvm-spirv %s --spirv-ext=+SPV_INTEL_memory_access_aliasing -o %t.spv
; RUN: llvm-spirv -to-text %t.spv -o - | FileCheck %s --implicit-check-not=DecorateId
; RUN: llvm-spirv -r -S %t.spv -o - | FileCheck %s --check-prefix=BACK
; RUN: llvm-spirv %s -spirv-text -o - | FileCheck %s --check-prefix=PLAIN --implicit-check-not=Alias
; PLAIN: Load

target triple = "spir64"

; CHECK:      AliasDomainDeclINTEL [[#DOMAIN:]]
; CHECK-NEXT: AliasScopeDeclINTEL [[#A:]] [[#DOMAIN]]
; CHECK-NEXT: AliasScopeListDeclINTEL [[#ONE:]] [[#A]]
; CHECK-NEXT: AliasScopeDeclINTEL [[#B:]] [[#DOMAIN]]
; CHECK-NEXT: AliasScopeListDeclINTEL [[#BOTH:]] [[#A]] [[#B]]
; CHECK: DecorateId [[#CALL:]] NoAliasINTEL [[#ONE]]
; CHECK: DecorateId [[#ATOMIC:]] AliasScopeINTEL [[#BOTH]]
; CHECK: Load [[#]] [[#]] [[#]] 196610 4 [[#ONE]] [[#BOTH]]
; CHECK: Store [[#]] [[#]] 2 4 {{$}}
; CHECK: FunctionCall [[#]] [[#CALL]]
; CHECK: AtomicIAdd [[#]] [[#ATOMIC]]
; BACK: load i32, {{.*}} !alias.scope ![[#ONE:]], !noalias ![[#BOTH:]]
; BACK: @other({{.*}} !noalias ![[#ONE]]
; BACK: atomic{{.*}} !alias.scope ![[#BOTH]]
; BACK: ![[#ONE]] = !{![[#A:]]}
; BACK: ![[#A]] = distinct !{![[#A]], ![[#DOMAIN:]]}
; BACK: ![[#BOTH]] = !{![[#A]], ![[#B:]]}
; BACK: ![[#B]] = distinct !{![[#B]], ![[#DOMAIN]]}
define spir_func void @f(ptr addrspace(1) %p) {
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  %x = load i32, ptr addrspace(1) %p, !alias.scope !3, !noalias !4
  store i32 %x, ptr addrspace(1) %p, !noalias !{}
  call spir_func void @other(), !noalias !3
  %old = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic, !alias.scope !4
  ; Only calls of functions and atomics may have the decorations.
  %size = call spir_func i32 @_Z17__spirv_ocl_s_absi(i32 %x), !noalias !3
  ret void
}

declare spir_func void @other()
declare spir_func i32 @_Z17__spirv_ocl_s_absi(i32)

!0 = distinct !{!0, !"domain"}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0, !"second"}
!3 = !{!1}
!4 = !{!1, !2}
