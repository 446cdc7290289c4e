// The cases of core-test, which use the runtime's core as an interface does,
// with the kernels of events.cl. No case measures time: one that goes wrong
// fails or hangs.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_TEST_RUNTIME_INPUTS_CORECASES_H
#define SPIRV_BRIDGE_TEST_RUNTIME_INPUTS_CORECASES_H

#include "Core/Buffer.h"
#include "Core/Program.h"
#include "Expect.h"

using namespace spirv_bridge::core;

struct Machine {
  ContextPtr contextOf(std::vector<DevicePtr> Members) const {
    return std::make_shared<Context>(*Found, std::move(Members));
  }
  KernelPtr kernel(const ContextPtr &Home, const DevicePtr &Target,
                   const std::string &Name) const {
    return Program(Home, Target, std::span(&Module, 1)).kernel(Name);
  }

  Instance *Found;
  ModulePtr Module;
};

inline EventPtr enqueueAdd(const Kernel &Add, Queue &On, Dependencies After,
                           void *Sum, int Value) {
  const std::array Given{Argument{ParameterKind::Pointer, &Sum, sizeof Sum},
                         Argument{ParameterKind::Value, &Value, sizeof Value}};
  return Add.launch(On, After, {}, Given, Pointers::MustBeAllocated);
}

template <class Action> bool failsWith(Fault Code, const Action &Run) try {
  Run();
  return false;
} catch (const Error &Cause) {
  return Cause.code() == Code;
}
#define EXPECT_FAULT(Code, ...)                                                \
  EXPECT_THAT(failsWith(Fault::Code, [&] { (void)(__VA_ARGS__); }),            \
              #__VA_ARGS__ " gives " #Code)

void testGraphs(const Machine &On);

#endif // SPIRV_BRIDGE_TEST_RUNTIME_INPUTS_CORECASES_H
