; Pointee types come from uses, flow through calls and phis, and a use that
; disagrees gets a cast.
; RUN: llvm-spirv %s --spirv-validate --spirv-tools-dis -o - | FileCheck %s
; RUN: llvm-spirv %s --spirv-ext=+SPV_KHR_untyped_pointers --spirv-validate --spirv-tools-dis -o - | FileCheck %s --check-prefix=UNTYPED

target triple = "spir64"

; CHECK: %read = OpFunction
; CHECK-NEXT: %cell = OpFunctionParameter %_ptr_CrossWorkgroup_float
; UNTYPED: %[[GLOBAL:[^ ]+]] = OpTypeUntypedPointerKHR CrossWorkgroup
; UNTYPED: %cell = OpFunctionParameter %[[GLOBAL]]
define spir_func float @read(ptr addrspace(1) %cell) {
  %value = load float, ptr addrspace(1) %cell
  ret float %value
}

; CHECK: %passed = OpFunctionParameter %_ptr_CrossWorkgroup_float
; CHECK: %[[BITS:[0-9]+]] = OpBitcast %_ptr_CrossWorkgroup_uint %passed
; CHECK-NEXT: OpStore %[[BITS]]
define spir_func void @pun(ptr addrspace(1) %passed) {
  %got = call spir_func float @read(ptr addrspace(1) %passed)
  store i32 1, ptr addrspace(1) %passed
  ret void
}

; The cast for a phi is in the predecessor.
; CHECK: %right = OpLabel
; CHECK-NEXT: %[[CAST:[0-9]+]] = OpBitcast %_ptr_Function_uint %real
; CHECK-NEXT: OpBranch %join
; CHECK: OpPhi %_ptr_Function_uint %whole %entry %[[CAST]] %right
; UNTYPED: %whole = OpUntypedVariableKHR {{[^ ]+}} Function %uint
define spir_func i32 @either(i1 %which) {
entry:
  %whole = alloca i32
  %real = alloca float
  br i1 %which, label %join, label %right
right:
  br label %join
join:
  %chosen = phi ptr [ %whole, %entry ], [ %real, %right ]
  %result = load i32, ptr %chosen
  ret i32 %result
}

; A cell that holds its own address has no finite type.
; CHECK: %self = OpVariable %_ptr_Function__ptr_Function_uchar
; CHECK: %[[ADDRESS:[0-9]+]] = OpBitcast %_ptr_Function_uchar %self
; CHECK-NEXT: OpStore %self %[[ADDRESS]]
define spir_func void @loop() {
  %self = alloca ptr
  store ptr %self, ptr %self
  ret void
}

; A declaration's pointees are in its mangled name.
; RUN: llvm-spirv %s --spirv-tools-dis -o - | FileCheck %s --check-prefix=MANGLED
; MANGLED: %_Z4takePU3AS1s = OpFunction
; MANGLED-NEXT: OpFunctionParameter %_ptr_CrossWorkgroup_ushort
declare spir_func void @_Z4takePU3AS1s(ptr addrspace(1))
