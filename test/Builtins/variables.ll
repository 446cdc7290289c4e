; A builtin variable is one Input variable, however the IR reaches it.
;
; RUN: split-file %s %t
; RUN: llvm-spirv %t/forms.ll --spirv-validate -o %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=WorkDim
; RUN: llvm-spirv -r -S %t.spv -o - | FileCheck %s --check-prefix=OPENCL --implicit-check-not=__spirv
; RUN: llvm-spirv -r -S --spirv-target-env=SPV-IR %t.spv -o - | FileCheck %s --check-prefix=CALLS
; RUN: llvm-spirv -r -S --spirv-target-env=SPV-IR --spirv-builtin-format=global %t.spv -o - \
; RUN:   | FileCheck %s --check-prefix=GLOBALS
; RUN: not llvm-spirv %t/store.ll -o %t.spv 2>&1 | FileCheck %s --check-prefix=STORE

;--- forms.ll
target triple = "spir64"

; CHECK: %__spirv_BuiltInWorkgroupId = OpVariable %_ptr_Input_v3ulong Input
; CHECK-NOT: OpVariable %_ptr_Input_v3ulong
; GLOBALS: @__spirv_BuiltInWorkgroupId = external addrspace(7) constant <3 x i64>
@__spirv_BuiltInWorkgroupId = external addrspace(1) constant <3 x i64>
@__spirv_BuiltInWorkDim = external addrspace(1) constant i32
declare i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32)

; CHECK: OpCompositeExtract %ulong %{{[0-9]+}} 1
; OPENCL: @_Z12get_group_idj(i32 1)
; CALLS: @_Z26__spirv_BuiltInWorkgroupIdi(i32 1)
define i64 @called() {
  %id = call i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 1)
  ret i64 %id
}

; CHECK: %[[Z:[0-9]+]] = OpCompositeExtract %ulong %{{[0-9]+}} 2
; CHECK: OpUConvert %uint %[[Z]]
; OPENCL: @_Z12get_group_idj(i32 2)
define i32 @lowHalf() {
  %id = load i32, ptr addrspace(4) getelementptr (i8, ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInWorkgroupId to ptr addrspace(4)), i64 16)
  ret i32 %id
}

; CHECK: OpVectorExtractDynamic %ulong
; OPENCL: @_Z12get_group_idj(i32 %
define i64 @indexed(i64 %i) {
  %address = getelementptr i64, ptr addrspace(1) @__spirv_BuiltInWorkgroupId, i64 %i
  %id = load i64, ptr addrspace(1) %address, align 8
  ret i64 %id
}

; An address that is chosen or passed on is that of a copy.
; CHECK: %[[COPY:[0-9]+]] = OpVariable %_ptr_Function_v3ulong Function
; CHECK: %[[WHOLE:[0-9]+]] = OpLoad %v3ulong %__spirv_BuiltInWorkgroupId
; CHECK: OpStore %[[COPY]] %[[WHOLE]]
; CHECK: OpSelect %_ptr_Function
; CHECK: OpPtrCastToGeneric
; OPENCL: insertelement <3 x i64> %{{.*}}, i32 2
define i64 @chosen(i1 %which) {
  %y = getelementptr i64, ptr addrspace(1) @__spirv_BuiltInWorkgroupId, i64 1
  %address = select i1 %which, ptr addrspace(1) %y, ptr addrspace(1) @__spirv_BuiltInWorkgroupId
  %generic = addrspacecast ptr addrspace(1) %address to ptr addrspace(4)
  %id = call i64 @read(ptr addrspace(4) %generic)
  ret i64 %id
}
declare i64 @read(ptr addrspace(4))

;--- store.ll
target triple = "spir64"
@__spirv_BuiltInWorkDim = external addrspace(1) global i32

; STORE: in function 'overwrite': the address of a builtin variable can only be read from
define void @overwrite() {
  store i32 0, ptr addrspace(1) @__spirv_BuiltInWorkDim
  ret void
}
