; Checksums, embedded source and split DWARF. The lines lie past the end of the
; text, which the validator would refuse if they referred to it.
; RUN: %round_trip ocl-100 | FileCheck %s
; RUN: %round_trip legacy | FileCheck %s
; RUN: %round_trip nonsemantic-shader-100 | FileCheck %s --check-prefixes=CHECK,SPLIT
; RUN: %round_trip nonsemantic-shader-200 | FileCheck %s --check-prefixes=CHECK,SPLIT

; SPLIT-DAG: splitDebugFilename: "k.dwo", emissionKind: FullDebug, dwoId: 18446744073709551615)
; CHECK-DAG: !DIFile(filename: "k.cl", directory: "/src/kernels", checksumkind: CSK_MD5, checksum: "000102030405060708090a0b0c0d0e0f", source: "one\0Atwo \22\C3\A9\22")
; CHECK-DAG: !DIFile(filename: "k.h", directory: "C:\\include", checksumkind: CSK_SHA1, checksum: "000102030405060708090a0b0c0d0e0f10111213")

target triple = "spir64"

define spir_func void @f() !dbg !4 {
  ret void, !dbg !DILocation(line: 70, column: 80, scope: !5)
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, splitDebugFilename: "k.dwo", emissionKind: FullDebug, dwoId: 18446744073709551615)
!1 = !DIFile(filename: "kernels/k.cl", directory: "/src", checksumkind: CSK_MD5, checksum: "000102030405060708090a0b0c0d0e0f", source: "one\0Atwo \22\C3\A9\22")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIFile(filename: "C:\\include\\k.h", directory: "/src", checksumkind: CSK_SHA1, checksum: "000102030405060708090a0b0c0d0e0f10111213")
!4 = distinct !DISubprogram(name: "f", file: !3, line: 50, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DILexicalBlock(scope: !4, file: !1, line: 60)
