// A structure or an enum is no opaque type just because it has the name of one.
//
// REQUIRES: pocl
// RUN: clang -cl-std=CL1.2 --target=spir64 -O2 -c -emit-llvm %s -o %t.bc
// RUN: llvm-spirv %t.bc --spirv-validate -o %t.spv
// RUN: %pocl spirv-device run %t.spv --kernel size --arg 'i32[1]' --arg '{i32:2 i32:7}' \
// RUN:   | FileCheck %s
// CHECK: arg 0: 5
typedef struct {
  int Head, Tail;
} queue_t;
kernel void size(global int *Out, queue_t Queue) {
  Out[0] = Queue.Tail - Queue.Head;
}

typedef enum { Early, Late } clkevent_t;
kernel void late(global int *Out, clkevent_t When) { Out[0] = When + 1; }
