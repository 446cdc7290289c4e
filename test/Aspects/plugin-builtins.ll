; The passes of the native queries, in both directions, from opt.
;
; RUN: %plugin -passes=spirv-lower-builtins %s | FileCheck %s --check-prefix=VARIABLE
; RUN: %plugin -passes=spirv-lower-builtins,spirv-restore-builtins %s | FileCheck %s --check-prefix=CALL
; VARIABLE: load i32, ptr addrspace(7) @__spirv_BuiltInSubDeviceIDINTEL
; CALL: call spir_func i32 @_Z31__spirv_BuiltInSubDeviceIDINTELv()
;
; RUN: sed 's/i32/i64/g' %s | not %plugin -passes=spirv-portable-hw-threads 2>&1 | grep 'error: .*wrong signature'

target triple = "spir64"

declare spir_func i32 @_Z31__spirv_BuiltInSubDeviceIDINTELv()

define spir_func i32 @tile() {
  %id = call spir_func i32 @_Z31__spirv_BuiltInSubDeviceIDINTELv()
  ret i32 %id
}
