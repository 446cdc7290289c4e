; A function is no builtin just because it has a builtin's name.
;
; RUN: llvm-spirv %s --spirv-validate --spirv-tools-dis | FileCheck %s --implicit-check-not='OpExtInst %'

target triple = "spir64"

; CHECK-DAG: "sin" Import
; CHECK-DAG: "_ZN4geom3cosEf" Import
; CHECK-DAG: "_Z3absf" Import
; CHECK-DAG: "_Z3minPiS_" Import
; CHECK-DAG: "_Z4stepfff" Import
; CHECK-DAG: "_Z19convert_temperaturef" Import
; CHECK-DAG: "_Z7barrierPv" Import
; CHECK-DAG: "_Z3max5ColorS_" Import
; CHECK-DAG: "_Z8prefetchP4Nodem" Import
; CHECK-DAG: "_Z3tanf" Export
; CHECK-COUNT-10: OpFunctionCall
declare float @sin(float)
declare float @_ZN4geom3cosEf(float)
declare float @_Z3absf(float)
declare ptr @_Z3minPiS_(ptr, ptr)
declare float @_Z4stepfff(float, float, float)
declare float @_Z19convert_temperaturef(float)
declare void @_Z7barrierPv(ptr)
declare i32 @_Z3max5ColorS_(i32, i32)
declare void @_Z8prefetchP4Nodem(ptr, i64)

define float @_Z3tanf(float %x) {
  ret float %x
}

define void @user(float %x, ptr %p) {
  call float @sin(float %x)
  call float @_ZN4geom3cosEf(float %x)
  call float @_Z3absf(float %x)
  call ptr @_Z3minPiS_(ptr %p, ptr %p)
  call float @_Z4stepfff(float %x, float %x, float %x)
  call float @_Z19convert_temperaturef(float %x)
  call void @_Z7barrierPv(ptr %p)
  call i32 @_Z3max5ColorS_(i32 0, i32 1)
  call void @_Z8prefetchP4Nodem(ptr %p, i64 1)
  call float @_Z3tanf(float %x)
  ret void
}
