// Threads for work that is likely to be wanted, such as compiling a kernel. A
// job may never run, so whoever needs its result must be able to do it too.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_BACKENDS_BACKGROUND_H
#define SPIRV_BRIDGE_RUNTIME_BACKENDS_BACKGROUND_H

#include <functional>

namespace spirv_bridge::core {

/// Jobs start in order, and what they throw is dropped.
void runInBackground(std::function<void()> Job);

/// Waits for the jobs that are running now.
void awaitBackground();

/// The same, and no job starts afterwards. For the end of the process.
void stopBackground();

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_BACKENDS_BACKGROUND_H
