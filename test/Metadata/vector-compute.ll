; RUN: llvm-spirv %s --spirv-ext=+SPV_INTEL_vector_compute,+SPV_INTEL_float_controls2,+SPV_INTEL_fast_composite -o %t.spv
; RUN: llvm-spirv -to-text %t.spv -o - | FileCheck %s
; RUN: llvm-spirv -r -S %t.spv -o - | FileCheck %s --check-prefix=BACK

target triple = "spir64"

; CHECK: Capability FastCompositeINTEL

; 0xA1 is: keep float denormals, round down, ALT mode.
; CHECK:      ExecutionMode [[#K:]] 4459 32
; CHECK-NEXT: ExecutionMode [[#K]] 4460 16
; CHECK-NEXT: ExecutionMode [[#K]] 4460 64
; CHECK-NEXT: ExecutionMode [[#K]] 5618 512
; CHECK-COUNT-3: ExecutionMode [[#K]] 5621
; CHECK-COUNT-3: ExecutionMode [[#K]] 5622
; CHECK-NEXT: ExecutionMode [[#K]] 6088
; CHECK-NEXT: ExecutionMode [[#K]] 6417 3

; CHECK-DAG: Decorate [[#STATE:]] VectorComputeVariableINTEL
; CHECK-DAG: Decorate [[#STATE]] GlobalVariableOffsetINTEL 32
; CHECK-DAG: Decorate [[#STATE]] Volatile
; CHECK-DAG: Decorate [[#STATE]] SingleElementVectorINTEL 1
; BACK: @state = {{.*}} #[[#VARIABLE:]]
@state = addrspace(1) global ptr null #0

; CHECK-DAG: Decorate [[#HELPER:]] StackCallINTEL
; CHECK-DAG: Decorate [[#HELPER]] SIMTCallINTEL 8
; CHECK-DAG: Decorate [[#HELPER]] {{.*}}CallableFunctionINTEL
; CHECK-DAG: Decorate [[#HELPER]] FunctionDenormModeINTEL 16 0
; CHECK-DAG: Decorate [[#HELPER]] FunctionDenormModeINTEL 32 1
; CHECK-DAG: Decorate [[#HELPER]] FunctionRoundingModeINTEL 64 2
; BACK: define spir_func "VCSingleElementVector"="0" i8 @helper(i8 "VCSingleElementVector"="0" %x) #[[#FUNCTION:]]
define spir_func "VCSingleElementVector" i8 @helper(i8 "VCSingleElementVector" %x) #1 {
  ret i8 %x
}

; CHECK-DAG: Decorate [[#]] FuncParamIOKind{{(INTEL)?}} 2
; CHECK-DAG: Decorate [[#]] MediaBlockIOINTEL
; BACK: @k(i32 "VCArgumentIOKind"="2" %a, i32 "VCMediaBlockIO" %b) #[[#KERNEL:]]
define spir_kernel void @k(i32 "VCArgumentIOKind"="2" %a, i32 "VCMediaBlockIO" %b) #2 {
  ret void
}

; BACK-DAG: #[[#VARIABLE]] = { "VCByteOffset"="32" "VCGlobalVariable" "VCSingleElementVector"="1" "VCVolatile" }
; BACK-DAG: #[[#FUNCTION]] = { {{.*}}"VCCallable" "VCFloatControl"="1040" "VCFunction" "VCSIMTCall"="8" "VCStackCall" }
; BACK-DAG: #[[#KERNEL]] = { {{.*}}"VCFCEntry" "VCFloatControl"="161" "VCFunction" "VCNamedBarrierCount"="3" "VCSLMSize"="512" }
attributes #0 = { "VCGlobalVariable" "VCByteOffset"="32" "VCVolatile" "VCSingleElementVector"="1" }
attributes #1 = { "VCFunction" "VCStackCall" "VCSIMTCall"="8" "VCCallable" "VCFloatControl"="1040" }
attributes #2 = { "VCFunction" "VCFloatControl"="161" "VCSLMSize"="512" "VCNamedBarrierCount"="3" "VCFCEntry" }
