// The two times at which the drivers are out of reach.
//
// When the process ends, they shut down among the static destructors, in no
// order that a namespace-scope queue or kernel can rely on. So the queues are
// drained before those run, and nothing is released afterwards.
//
// A child of fork has the objects, but not the threads or the devices behind
// them. It releases nothing, waits for nothing, and can submit nothing.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CORE_PROCESS_H
#define SPIRV_BRIDGE_RUNTIME_CORE_PROCESS_H

#include <functional>
#include <memory>

namespace spirv_bridge::core {

class Queue;

/// To be called once the drivers have started.
void watchProcess();
bool isForkedChild();
void refuseInForkedChild();
/// Whether the process is ending, or is such a child.
bool driversAreGone();

void drainAtExit(const std::shared_ptr<Queue> &Live);

/// Runs `Work` on a thread of its own. The end of the process waits for a
/// moment until it has ended and been destroyed, as it may release driver
/// objects.
void startWorker(std::function<void()> Work);

/// Keeps the object reachable, for the sake of leak checkers.
void abandon(const void *Object);

/// For a destructor: keeps an owner of driver objects from releasing them when
/// that is no longer possible.
template <class Owner> void keepIfDriversAreGone(Owner &Objects) {
  if (driversAreGone())
    abandon(new Owner(std::move(Objects)));
}

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_CORE_PROCESS_H
