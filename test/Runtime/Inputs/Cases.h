// The cases of runtime-test. Each checks the selected devices through the
// public API, and takes the modules named on the command line.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_TEST_RUNTIME_INPUTS_CASES_H
#define SPIRV_BRIDGE_TEST_RUNTIME_INPUTS_CASES_H

#include "Expect.h"

#include "spirv-bridge/runtime/sycl.hpp"

using Modules = std::vector<sycl::spirv_module>;

void testIndex(const Modules &);
void testChoice(const Modules &);
void testPriority(const Modules &);
void testOpenCLAspects(const Modules &);
void testOpenCLOrder(const Modules &);
void testOpenCLPriority(const Modules &);
void testOpenCLSubDevices(const Modules &);
void testLevelZeroAspects(const Modules &);
void testLevelZeroSubDevices(const Modules &);
void testLevelZeroLaunch(const Modules &Given);
void testLaunch(const Modules &Given);
void testMisuse(const Modules &Given);
void testSpecConstants(const Modules &Given);
void testThreads(const Modules &Given);
void testHWThreads(const Modules &Given);
void testEvents(const Modules &Given);
void testManyDependencies(const Modules &Given);
void testLargeTransfers(const Modules &);
void testFill(const Modules &);
void testSharedKernel(const Modules &Given);
void testBusyQueue(const Modules &Given);
void testSubDeviceSharing(const Modules &Given);
void testSelectedParts(const Modules &Given);
void testNativeQueue(const Modules &Given);
void testExit(const Modules &Given);
void testBlockedPipeline(const Modules &Given);
void testLateSource(const Modules &Given);
void testBusyDevice(const Modules &Given);
void testForeignBounds(const Modules &Given);
void testThreadContext(const Modules &Given);
void testFork(const Modules &Given);
void testVariables(const Modules &Given);
void testLatePartVariables(const Modules &Given);
void testKernelQueries(const Modules &Given);

#endif
