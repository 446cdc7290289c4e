// Structures, tables, pointers and control flow in OpenCL C.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "row.h"

typedef struct __attribute__((packed)) {
  char Tag;
  int Key;
  short Parts[5];
} Packed;

typedef union {
  float Real;
  uchar Bytes[4];
} Bits;

constant int Squares[] = {0, 1, 4, 9, 16, 25, 36, 49};
constant char *constant Words[] = {"one", "three", "five"};

__attribute__((noinline)) Packed reversed(Packed P) {
  Packed Result = {P.Tag, -P.Key};
  for (int N = 0; N < 5; ++N)
    Result.Parts[N] = P.Parts[4 - N];
  return Result;
}

__attribute__((noinline)) int sum(const global int *restrict Begin,
                                  const global int *End) {
  int Sum = 0;
  while (Begin != End && Begin)
    Sum += *Begin++;
  return Sum;
}

__attribute__((reqd_work_group_size(32, 1, 1),
               vec_type_hint(float4))) kernel void
language(global Data *D) {
  START_ROW();
  Packed P = {I, J, {1, 2, I, J, 5}};
  Bits B = {X};
  volatile int Kept = I;
  int Zeros[20] = {0};
  Zeros[I % 20] = J;
  PUT(reversed(P).Parts[J % 5]), PUT(B.Bytes[I % 4]), PUT(Kept + 1);
  PUT(Squares[I & 7] + Zeros[J % 20]), PUT(Words[I % 3][J % 3]);
  PUT(sum(D->Ints + I, D->Ints + I + J % 9)), PUT(&Zeros[I % 20] - Zeros);
  PUT(I > 50 != J > 50), PUT(I > 9 && X < Y), PUT((long)I << J % 40);
  int Steps = 0;
  if (I & 1)
    goto Odd;
  while (I > 1) {
    I /= 2;
    if (I & 1 && I > 1) {
    Odd:
      I = 3 * I + 1;
    }
    ++Steps;
  }
  switch (J % 4) {
  case 0:
    Steps *= 2;
  case 1:
    PUT(Steps);
    break;
  default:
    __attribute__((opencl_unroll_hint(2))) for (int N = 0; N < J % 7; ++N)
        PUT(N * Steps);
  }
  if (Id == 0)
    printf("%d %v2d %s\n", J, (int2)(I, J), "text");
}
