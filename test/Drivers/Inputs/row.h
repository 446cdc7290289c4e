// A work-item's inputs and results, in OpenCL C.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "data.h"

#define START_ROW()                                                            \
  int Id = get_global_id(0), I = D->Ints[Id], J = D->Ints[Id + 64];            \
  float X = D->Floats[Id], Y = D->Floats[Id + 64];                             \
  global long *Next = D->Results[Id]

/// For values of up to 8 bytes. The + drops the address space from the type.
#define PUT(Value) (*(global __typeof__(+(Value)) *)Next++ = (Value))
