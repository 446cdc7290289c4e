// What happens when the process ends. Drivers shut down among the static
// destructors, in no order that a namespace-scope queue or kernel can rely on.
// So the runtime finishes its queues before those run, and releases nothing
// after.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_EXIT_H
#define SPIRV_BRIDGE_RUNTIME_EXIT_H

#include <memory>

namespace spirv_bridge::runtime::detail {

class QueueState;

/// To be called once the drivers have started.
void watchForExit();
bool isExiting();

void finishAtExit(QueueState &Queue);
void forgetAtExit(QueueState &Queue);

/// Keeps the object reachable, for the sake of leak checkers.
void abandon(const void *Object);

/// Makes the state of a public handle that owns driver objects.
template <class T, class... Ts>
std::shared_ptr<T> makeState(Ts &&...Arguments) {
  return {new T(std::forward<Ts>(Arguments)...), [](T *State) {
            if (!isExiting())
              return delete State;
            if constexpr (requires { State->finish(); })
              State->finish();
            abandon(State);
          }};
}

} // namespace spirv_bridge::runtime::detail

#endif
