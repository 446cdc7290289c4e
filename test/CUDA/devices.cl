// REQUIRES: ptx, cuda-test-driver
// RUN: %opencl_c -O2 %s -o - | llvm-spirv - -o %t.spv

// RUN: %test_driver spirv-device list | FileCheck %s --check-prefix=LIST
// LIST: cuda:0{{.*}}New test GPU
// LIST: cuda:1{{.*}}Old test GPU

// RUN: %test_driver ONEAPI_DEVICE_SELECTOR=cuda:0 not spirv-device check %t.spv | FileCheck %s
// CHECK-DAG: numbers{{.*}} ok
// CHECK-DAG: picture{{.*}} ok
// CHECK-DAG: plumbing{{.*}}: the device does not support pipes
// RUN: %test_driver ONEAPI_DEVICE_SELECTOR=cuda:1 not spirv-device check %t.spv | not grep ' ok'

kernel void numbers(global double *Data) { *Data = sqrt(*Data); }
kernel void picture(write_only image2d_t Image) { write_imagef(Image, 0, 1); }
kernel void plumbing(write_only pipe int Pipe, global int *Data) {
  write_pipe(Pipe, Data);
}
