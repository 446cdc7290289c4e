// A copy counts in the elements that the call names, whatever the memory was
// declared to hold.
//
// REQUIRES: pocl
// RUN: clang -cl-std=CL1.2 --target=spir64 -O2 -c -emit-llvm %s -o %t.bc
// RUN: llvm-spirv %t.bc --spirv-validate -o %t.spv
// DEFINE: %{run} = spirv-device run %t.spv --global 2 --local 2 \
// DEFINE:   --arg 'i32[]:1,2,3,4,5,6,7,8' --arg 'i32[8]' | FileCheck %s
// RUN: %pocl %{run}
// RUN: %if intel-cpu %{ %intel_cpu LD_LIBRARY_PATH=%dpcpp/lib %{run} %}

// CHECK: arg 1: 1 2 3 0 0 0 0 0{{$}}
kernel void copy(global int4 *From, global int4 *To) {
  local int4 Tile[2];
  Tile[get_local_id(0)] = From[1] - (int4)(5, 6, 7, 8);
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t Done =
      async_work_group_copy((local int *)Tile, (global int *)From, 3, 0);
  wait_group_events(1, &Done);
  To[get_local_id(0)] = Tile[get_local_id(0)];
}
