// Reads some kernels of a module: it cuts them out, and reads that.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spirv-bridge/ModuleIndex.h"
#include "Module/Slicer.h"
#include "Reader/Read.h"
#include "Support/Failure.h"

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
    return ModuleIndex(std::make_shared<spv::Slicer>(Binary));
  });
}

std::vector<std::string> ModuleIndex::entryPoints() const {
  std::vector<std::string> Names;
  for (spv::Instruction Entry : Parts->index().entryPoints())
    Names.emplace_back(Entry.string(3));
  return Names;
}

Expected<std::unique_ptr<Module>>
ModuleIndex::read(LLVMContext &Context, const ReadOptions &Opts) const {
  return catchFailure([&]() -> Expected<std::unique_ptr<Module>> {
    if (Opts.EntryPoints.empty())
      return readWhole(Parts->index(), Context, Opts);
    for (const std::string &Name : Opts.EntryPoints)
      if (!Parts->hasKernel(Name))
        fail("the module has no kernel named '" + Name + "'; " +
             listNearest(Name, entryPoints()));

    std::vector<std::string_view> Names(Opts.EntryPoints.begin(),
                                        Opts.EntryPoints.end());
    spv::ModuleSlice Wanted = Parts->cut(Names, spv::Notes::Keep);
    ReadOptions Whole = Opts;
    Whole.EntryPoints.clear();
    StringSet<> Warned;
    Whole.OnWarning = [&](std::string_view Message) {
      if (Warned.insert(Message).second)
        Opts.warn(Message);
    };
    try {
      return readWhole(spv::Index(spv::bytesOf(Wanted.words())), Context,
                       Whole);
    } catch (const Failure &) {
      // Once more, for an error with a word offset of the user's module.
      return readWhole(spv::Index(spv::bytesOf(Wanted.wordsInPlace())), Context,
                       Whole);
    }
  });
}

} // namespace spirv_bridge
