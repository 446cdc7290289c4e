; DEFINE: %{ext} = --spirv-ext=+SPV_INTEL_fpga_memory_attributes,+SPV_INTEL_fpga_memory_accesses,+SPV_INTEL_fpga_latency_control,+SPV_INTEL_fpga_reg
; RUN: llvm-spirv %s %{ext} -o %t.spv
; RUN: llvm-spirv -to-text %t.spv -o - | FileCheck %s
; RUN: llvm-spirv -r -S %t.spv -o %t.ll
; RUN: FileCheck %s --check-prefix=BACK < %t.ll
; RUN: llvm-spirv %t.ll %{ext} -spirv-text -o - | FileCheck %s

; Without the extensions a named attribute stays text, and before SPIR-V 1.4
; nothing is left, not even the strings.
; RUN: llvm-spirv %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=PLAIN --implicit-check-not=ALTERA
; RUN: llvm-spirv %s --spirv-max-version=1.3 -o - | spirv-dis \
; RUN:   | FileCheck %s --check-prefix=OLD --implicit-check-not=UserSemantic --implicit-check-not=OpTypeArray
; OLD: OpReturnValue %value

target triple = "spir64"

@table = addrspace(1) global i32 0
@note = private constant [5 x i8] c"note\00", section "llvm.metadata"
@numbers = private constant { i32, i1 } { i32 -3, i1 true }, section "llvm.metadata"
@banks = private constant [54 x i8] c"{memory:MLAB}{bank_bits:2,3}{merge:a:width}{own}{5830}"
@access = private constant [26 x i8] c"{params:11}{cache-size:64}"
@latency = private constant [25 x i8] c"{6172:\224\22}{6173:\22-1,1,5\22}"
@register = private constant [25 x i8] c"__builtin_intel_fpga_reg\00"

; CHECK-DAG: Decorate [[#]] UserSemantic "note: -3, 1"
; BACK-DAG: @[[#NOTE:]] = {{.*}} c"note: -3, 1\00"
; BACK-DAG: @llvm.global.annotations = {{.*}} @table to ptr), ptr @[[#NOTE]],
@llvm.global.annotations = appending global [1 x { ptr addrspace(1), ptr, ptr, i32, ptr }]
  [{ ptr addrspace(1), ptr, ptr, i32, ptr } { ptr addrspace(1) @table, ptr @note, ptr null, i32 1, ptr @numbers }], section "llvm.metadata"

; CHECK-DAG: Decorate [[#LOCAL:]] MemoryINTEL "MLAB"
; CHECK-DAG: Decorate [[#LOCAL]] BankBitsINTEL 2 3
; CHECK-DAG: Decorate [[#LOCAL]] MergeINTEL "a" {{ *}}"width"
; CHECK-DAG: Decorate [[#LOCAL]] SinglepumpINTEL
; CHECK-DAG: Decorate [[#LOCAL]] UserSemantic "{own}"
; CHECK-DAG: Decorate [[#FIELD:]] BurstCoalesceINTEL
; CHECK-DAG: Decorate [[#FIELD]] CacheSizeINTEL 64
; CHECK-DAG: Decorate [[#FIELD]] PrefetchINTEL 0
; CHECK-DAG: Decorate [[#FIELD]] LatencyControlLabelINTEL 4
; CHECK-DAG: Decorate [[#FIELD]] LatencyControlConstraintINTEL 4294967295 1 5
; CHECK: Variable [[#]] [[#LOCAL]] 7
; CHECK: Load [[#]] [[#VALUE:]] [[#FIELD]]
; CHECK: FPGARegINTEL [[#]] [[#]] [[#VALUE]]
; PLAIN: OpDecorate %field UserSemantic "{params:11}{cache-size:64}"
; BACK-DAG: @[[#BANKS:]] = {{.*}} c"{memory:MLAB}{pump:1}{merge:a:width}{bank_bits:2,3}\00"
; BACK-DAG: @[[#ACCESS:]] = {{.*}} c"{sycl-latency-anchor-id:4}{sycl-latency-constraint:-1,1,5}{params:11}{cache-size:64}\00"
; BACK: call void @llvm.var.annotation.p0.p0(ptr %local, ptr @[[#BANKS]],
; BACK: %[[#ANNOTATED:]] = call ptr @llvm.ptr.annotation.p0.p0(ptr %field, ptr @[[#ACCESS]],
; BACK: %value = load i32, ptr %[[#ANNOTATED]]
; BACK: call i32 @llvm.annotation.i32.p0(i32 %value,
define spir_func i32 @f(ptr %pair) {
  %local = alloca i32
  call void @llvm.var.annotation(ptr %local, ptr @banks, ptr null, i32 0, ptr null)
  %field = getelementptr { i32, i32 }, ptr %pair, i32 0, i32 1
  %once = call ptr @llvm.ptr.annotation(ptr %field, ptr @access, ptr null, i32 0, ptr null)
  %twice = call ptr @llvm.ptr.annotation(ptr %once, ptr @latency, ptr null, i32 0, ptr null)
  %value = load i32, ptr %twice
  %held = call i32 @llvm.annotation(i32 %value, ptr @register, ptr null, i32 0)
  ret i32 %held
}
