// What becomes of a kernel's name, lines, memory and structures, and how the tool refuses.
// REQUIRES: ptx, ptxas
// RUN: %opencl_c -O2 -g %s -o - | llvm-spirv - -o %t.spv --spirv-ext=+SPV_INTEL_function_pointers
// DEFINE: %{ptx} = spirv-to-ptx %t.spv --arch sm_90 -o %t.ptx 2>%t.err --kernel
// DEFINE: %{assembles} = ptxas -arch sm_90 %t.ptx -o %t.cubin

// RUN: %{ptx} A7 --kernel inlined_at --kernel vprintf --kernel __nv_sinf && %{assembles}
// RUN: FileCheck %s --check-prefix=NAMES <%t.ptx
// NAMES-DAG: .entry $417(
// NAMES-DAG: .entry $69nlined_at(
// NAMES-DAG: .entry $76printf(
// NAMES-DAG: .entry $5F_nv_sinf(
kernel void A7(void) {}
kernel void inlined_at(void) {}
kernel void vprintf(int Number) { printf("%d", Number); }
kernel void __nv_sinf(global float *P) { *P = sin(*P); }

// Lines reach PTX, but no debug info that would stop the assembler from optimising.
// RUN: %{ptx} lines && %{assembles} && FileCheck %s --check-prefix=LINES --implicit-check-not=.debug_info <%t.ptx
// LINES:      .target sm_90{{$}}
// LINES:      .loc 1 [[# @LINE + 4]]
// LINES:      st.global
// LINES:      .file 1 "{{.*}}kernels.cl"
kernel void lines(global int *P) {
  P[get_global_id(0) + 99] = 1;
}

// RUN: %{ptx} large && %{assembles} && grep "'large' .* launch it with 65536 bytes of dynamic shared memory" %t.err
#define SHARE(Name, Count)                                                     \
  kernel void Name(global float *P) {                                          \
    local float Tile[Count];                                                   \
    Tile[get_local_id(0) * 64] = P[0];                                         \
    barrier(CLK_LOCAL_MEM_FENCE);                                              \
    P[1] = Tile[(int)P[2]];                                                    \
  }
SHARE(large, 16384)

// RUN: %{ptx} indexed && %{assembles} && not grep -E '(ld|st)\.local' %t.ptx
typedef struct {
  float Weights[64];
  int Count;
} Filter;
kernel void indexed(global float *Out, Filter Given) {
  Filter Own = Given;
  float Sum = Given.Weights[get_global_id(0) & 63];
  for (float *Each = Own.Weights; Each < Own.Weights + Own.Count; ++Each)
    Sum += *Each;
  *Out = Sum;
}

// A function has the same number in kernels that are compiled apart.
// RUN: %{ptx} store && %{assembles} && grep -oE '[0-9]{12,}' %t.ptx >%t.number
// RUN: %{ptx} invoke && %{assembles} && grep -f %t.number %t.ptx && grep 4321 %t.ptx
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
typedef struct {
  int (*Get)(void);
} Object;
static int get(void) { return 4321; }
kernel void store(global Object *To) { To->Get = get; }
kernel void invoke(global Object *From, global int *Out) { *Out = From->Get(); }

// RUN: not spirv-to-ptx %t.spv -o %t.ptx 2>&1 | FileCheck %s --check-prefix=ALL
// ALL:     4 of 13 kernels cannot be compiled:
// ALL-DAG: kernel 'huge': {{.*}}needs 400000 bytes of work-group memory
// ALL-DAG: kernel 'deep': {{.*}}bytes of private memory
// ALL-DAG: kernel 'wide': {{.*}}work-groups of 64 x 32 x 1
// ALL-DAG: kernel 'loaded': {{.*}}parameters take 40008 bytes
SHARE(huge, 100000)
kernel void deep(global int *P) {
  volatile int Many[200000];
  Many[P[0]] = 1;
  P[1] = Many[P[2]];
}
__attribute__((reqd_work_group_size(64, 32, 1))) kernel void wide(void) {}
typedef struct {
  int All[10000];
} Load;
kernel void loaded(global int *P, Load Given) { *P = Given.All[*P]; }
