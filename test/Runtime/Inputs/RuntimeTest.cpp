// Usage: runtime-test CASE[,CASE...] DEVICE_COUNT [MODULE.spv...]
// The count keeps a case from passing because a driver did not load.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Cases.h"

#include <map>
#include <sstream>

int main(int Argc, char **Argv) try {
  const std::map<std::string, void (*)(const Modules &)> Cases{
      {"index", testIndex},
      {"choice", testChoice},
      {"priority", testPriority},
      {"opencl-aspects", testOpenCLAspects},
      {"opencl-order", testOpenCLOrder},
      {"opencl-priority", testOpenCLPriority},
      {"opencl-sub-devices", testOpenCLSubDevices},
      {"level-zero-aspects", testLevelZeroAspects},
      {"level-zero-sub-devices", testLevelZeroSubDevices},
      {"level-zero-launch", testLevelZeroLaunch},
      {"launch", testLaunch},
      {"misuse", testMisuse},
      {"spec-constants", testSpecConstants},
      {"threads", testThreads},
      {"hw-threads", testHWThreads},
      {"events", testEvents},
      {"many-dependencies", testManyDependencies},
      {"fill", testFill},
      {"large-transfers", testLargeTransfers},
      {"shared-kernel", testSharedKernel},
      {"busy-queue", testBusyQueue},
      {"sub-device-sharing", testSubDeviceSharing},
      {"selected-parts", testSelectedParts},
      {"native-queue", testNativeQueue},
      {"exit", testExit},
      {"blocked-pipeline", testBlockedPipeline},
      {"late-source", testLateSource},
      {"busy-device", testBusyDevice},
      {"foreign-bounds", testForeignBounds},
      {"thread-context", testThreadContext},
      {"fork", testFork},

      {"variables", testVariables},
      {"late-part-variables", testLatePartVariables},
      {"kernel-queries", testKernelQueries}};
  EXPECT(Argc >= 3);
  Modules Given;
  for (int I = 3; I < Argc; ++I)
    Given.push_back(sycl::spirv_module::from_file(Argv[I]));
  std::istringstream Names(Argv[1]);
  for (std::string Name; std::getline(Names, Name, ',');)
    Cases.at(Name)(Given);
  // Last, so that a case can be the first to look for devices.
  EXPECT(sycl::device::get_devices().size() == std::stoul(Argv[2]));
} catch (const std::exception &Error) {
  std::fprintf(stderr, "uncaught: %s\n", Error.what());
  return 1;
}
