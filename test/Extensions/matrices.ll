; RUN: %{both-ways}

; The pointer stays typed, as an untyped one would count its stride in bytes.
; RUN: llvm-spirv %s --spirv-ext=+all -o - | llvm-spirv -r -S --spirv-target-env=SPV-IR -o - | FileCheck %s --check-prefix=BACK

; DPC++'s translator also declares the capability of the withdrawn matrix type.
; RUN: llvm-spirv %s --spirv-ext=+all -spirv-text -o - | sed '1a 2 Capability 6118' \
; RUN:   | llvm-spirv -r -S --spirv-target-env=SPV-IR -o - | FileCheck %s --check-prefix=BACK

; WITHOUT-DAG: SPV_INTEL_joint_matrix: refused
; WITHOUT-DAG: SPV_KHR_cooperative_matrix: refused

target triple = "spir64"

%A = type target("spirv.CooperativeMatrixKHR", half, 3, 8, 16, 0)
%B = type target("spirv.CooperativeMatrixKHR", half, 3, 16, 8, 1)
%C = type target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2)

; SPIRV-COUNT-3: TypeCooperativeMatrixKHR
define spir_func void @tile(ptr addrspace(1) %in, ptr addrspace(1) %out, i64 %row) {
  %from = getelementptr half, ptr addrspace(1) %in, i64 %row
  %to = getelementptr float, ptr addrspace(1) %out, i64 %row
; SPIRV: CooperativeMatrixPrefetchINTEL
; BACK: __spirv_CooperativeMatrixPrefetchINTELPU3AS1Dh{{.*}}, i32 8, i32 16, i32 1, i32 0, i64 64)
  call spir_func void @_Z38__spirv_CooperativeMatrixPrefetchINTELPU3AS1Dhiiiil(ptr addrspace(1) %from, i32 8, i32 16, i32 1, i32 0, i64 64)
; SPIRV: CooperativeMatrixLoadKHR
; BACK: %a = {{.*}}half, 3, 8, 16, 0) @{{.*}}__spirv_CooperativeMatrixLoadKHR{{.*}}PU3AS1Dh{{.*}}, i32 0, i64 64)
  %a = call spir_func %A @__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1) %from, i32 0, i64 64)
; SPIRV: CooperativeMatrixLoadCheckedINTEL
; BACK: %b = {{.*}}__spirv_CooperativeMatrixLoadCheckedINTEL{{.*}}, i32 1, i32 2, i32 0, i32 30, i32 40, i64 64)
  %b = call spir_func %B @__spirv_CooperativeMatrixLoadCheckedINTEL(ptr addrspace(1) %from, i32 1, i32 2, i32 0, i32 30, i32 40, i64 64)
; SPIRV: CompositeConstruct
; BACK: %zero = {{.*}}__spirv_CompositeConstruct{{.*}}(float 0.0
  %zero = call spir_func %C @__spirv_CompositeConstruct(float 0.0)
; SPIRV: CooperativeMatrixMulAddKHR
; BACK: __spirv_CooperativeMatrixMulAddKHR{{.*}} %a, {{.*}} %b, {{.*}} %zero)
  %c = call spir_func %C @__spirv_CooperativeMatrixMulAddKHR(%A %a, %B %b, %C %zero)
; SPIRV: CooperativeMatrixLengthKHR
; BACK: i32 @{{.*}}__spirv_CooperativeMatrixLengthKHR
  %length = call spir_func i32 @__spirv_CooperativeMatrixLengthKHR(%C %c)
; SPIRV: CooperativeMatrixStoreKHR
; BACK: __spirv_CooperativeMatrixStoreKHRPU3AS1f{{.*}}, {{.*}} %c, i32 0, i64 8)
  call spir_func void @__spirv_CooperativeMatrixStoreKHR(ptr addrspace(1) %to, %C %c, i32 0, i64 8)
  ret void
}

declare spir_func void @_Z38__spirv_CooperativeMatrixPrefetchINTELPU3AS1Dhiiiil(ptr addrspace(1), i32, i32, i32, i32, i64)
declare spir_func %A @__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1), i32, i64)
declare spir_func %B @__spirv_CooperativeMatrixLoadCheckedINTEL(ptr addrspace(1), i32, i32, i32, i32, i32, i64)
declare spir_func %C @__spirv_CompositeConstruct(float)
declare spir_func %C @__spirv_CooperativeMatrixMulAddKHR(%A, %B, %C)
declare spir_func i32 @__spirv_CooperativeMatrixLengthKHR(%C)
declare spir_func void @__spirv_CooperativeMatrixStoreKHR(ptr addrspace(1), %C, i32, i64)
