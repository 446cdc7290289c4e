// Older loaders refuse a driver that lacks any table, even one that it leaves
// empty.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#define EMPTY(Api, Name)                                                       \
  extern "C" __attribute__((visibility("default"))) int                        \
  Api##Get##Name##ProcAddrTable(int, void *) {                                 \
    return 0;                                                                  \
  }

// clang-format off
EMPTY(ze, DeviceExp) EMPTY(ze, Image) EMPTY(ze, ImageExp) EMPTY(ze, Fence)
EMPTY(ze, EventExp) EMPTY(ze, Sampler) EMPTY(ze, CommandQueue)
EMPTY(ze, PhysicalMem) EMPTY(ze, VirtualMem) EMPTY(ze, FabricVertexExp)
EMPTY(ze, FabricEdgeExp)

EMPTY(zes, Driver) EMPTY(zes, Device) EMPTY(zes, Scheduler)
EMPTY(zes, PerformanceFactor) EMPTY(zes, Power) EMPTY(zes, Frequency)
EMPTY(zes, Engine) EMPTY(zes, Standby) EMPTY(zes, Firmware) EMPTY(zes, Memory)
EMPTY(zes, FabricPort) EMPTY(zes, Temperature) EMPTY(zes, Psu) EMPTY(zes, Fan)
EMPTY(zes, Led) EMPTY(zes, Ras) EMPTY(zes, Diagnostics)

EMPTY(zet, Device) EMPTY(zet, Context) EMPTY(zet, CommandList)
EMPTY(zet, Module) EMPTY(zet, Kernel) EMPTY(zet, MetricGroup)
EMPTY(zet, MetricGroupExp) EMPTY(zet, Metric) EMPTY(zet, MetricStreamer)
EMPTY(zet, MetricQueryPool) EMPTY(zet, MetricQuery) EMPTY(zet, TracerExp)
EMPTY(zet, Debug)
    // clang-format on
