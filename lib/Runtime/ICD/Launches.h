// The functions of cl_intel_global_variable_access, which OpenCL's headers do
// not declare.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_ICD_LAUNCHES_H
#define SPIRV_BRIDGE_RUNTIME_ICD_LAUNCHES_H

#include "ICD/Objects.h"

namespace spirv_bridge::icd {

cl_int enqueueReadVariable(cl_command_queue Handle, cl_program Whole,
                           const char *Name, cl_bool Blocks, size_t Size,
                           size_t Offset, void *To, cl_uint Count,
                           const cl_event *WaitList, cl_event *Result);
cl_int enqueueWriteVariable(cl_command_queue Handle, cl_program Whole,
                            const char *Name, cl_bool Blocks, size_t Size,
                            size_t Offset, const void *From, cl_uint Count,
                            const cl_event *WaitList, cl_event *Result);

} // namespace spirv_bridge::icd

#endif // SPIRV_BRIDGE_RUNTIME_ICD_LAUNCHES_H
