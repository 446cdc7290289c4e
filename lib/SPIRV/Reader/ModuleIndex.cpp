// Reads some kernels of a module: it cuts them out, and reads that.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spirv-bridge/ModuleIndex.h"
#include "Reader/Slicer.h"
#include "Support/Failure.h"
#include "spirv-bridge/Binary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// The names that hold Wanted, as a mangled name holds the source's, and then
/// those that the fewest edits lead to.
std::string listNearest(StringRef Wanted, std::vector<std::string> Names) {
  // An edit distance takes time by the product of the lengths.
  constexpr size_t MaxListed = 5, MaxCompared = 256;
  SmallVector<std::tuple<bool, unsigned, StringRef>> Ranked;
  for (StringRef Name : Names)
    Ranked.emplace_back(!Name.contains_insensitive(Wanted),
                        Name.take_front(MaxCompared)
                            .edit_distance(Wanted.take_front(MaxCompared)),
                        Name);
  sort(Ranked);
  SmallVector<StringRef> Nearest;
  for (const auto &Each : ArrayRef(Ranked).take_front(MaxListed))
    Nearest.push_back(std::get<StringRef>(Each));
  if (Nearest.empty())
    return "it has none";
  return (Names.size() > MaxListed ? "the nearest are '" : "it has '") +
         join(Nearest, "', '") + "'";
}

} // namespace

Expected<ModuleIndex> ModuleIndex::create(StringRef Binary) {
  return catchFailure([&]() -> Expected<ModuleIndex> {
    return ModuleIndex(std::make_shared<Slicer>(Binary));
  });
}

std::vector<std::string> ModuleIndex::entryPoints() const {
  return {Parts->entryPoints().begin(), Parts->entryPoints().end()};
}

Expected<std::unique_ptr<Module>>
ModuleIndex::read(LLVMContext &Context, const ReadOptions &Opts) const {
  if (Opts.EntryPoints.empty())
    return readSPIRV(asBytes(Parts->words()), Context, Opts);
  return catchFailure([&]() -> Expected<std::unique_ptr<Module>> {
    for (const std::string &Name : Opts.EntryPoints)
      if (!Parts->hasEntryPoint(Name))
        fail("the module has no kernel named '" + Name + "'; " +
             listNearest(Name, entryPoints()));

    Slicer::Slice Wanted = Parts->slice(Opts.EntryPoints);
    ReadOptions Whole = Opts;
    Whole.EntryPoints.clear();
    StringSet<> Warned;
    Whole.OnWarning = [&](std::string_view Message) {
      if (Warned.insert(Message).second)
        Opts.warn(Message);
    };
    auto M = readSPIRV(asBytes(Parts->join(Wanted)), Context, Whole);
    if (!M) {
      // Once more, for an error with a word offset of the user's module.
      consumeError(M.takeError());
      M = readSPIRV(asBytes(Parts->joinInPlace(Wanted)), Context, Whole);
      if (!M)
        return M;
    }
    // The body of a kernel that is called has moved to a function of its own.
    for (StringRef Name : Wanted.OtherEntryPoints)
      if (Function *Kernel = (*M)->getFunction(Name);
          Kernel && Kernel->use_empty())
        Kernel->eraseFromParent();
    return M;
  });
}

} // namespace spirv_bridge
