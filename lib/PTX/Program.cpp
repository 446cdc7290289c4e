// What surrounds a compilation: linking, slicing, the cache, and finding out
// which kernels are to blame for a failure.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Program.h"
#include "Guard.h"
#include "Module/Link.h"
#include "Support/DiskCache.h"
#include "Support/Failure.h"
#include "spirv-bridge/Binary.h"
#include "spirv-bridge/Translator.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

/// The fields of each structure, for Archive. Bytes in memory do,
/// since only this build of the library finds an entry again.
void visit(auto &Do, KernelDescription &Kernel) {
  Do(Kernel.Name, Kernel.Entry, Kernel.Parameters, Kernel.DynamicLocalMemory,
     Kernel.StackSize, Kernel.SubGroupSize, Kernel.SeesGroups,
     Kernel.StartsEarly, Kernel.IsDirect, Kernel.GroupShape, Kernel.Inputs,
     Kernel.Merged);
}
void visit(auto &Do, Output &Out) {
  Do(Out.PTX, Out.Warnings, Out.Kernels, Out.Variables);
}
void visit(auto &Do, Request &Asked) {
  std::vector<std::array<uint64_t, 2>> Constants;
  for (auto [Id, Bits] : Asked.Constants)
    Constants.push_back({Id, Bits});
  Do(Asked.Arch, Asked.Kernels, Constants, Asked.BuildOptions, Asked.Flags,
     Asked.MaxGroupSize, Asked.MaxMerged, Asked.Known);
}

template <class T>
concept Plain = std::has_unique_object_representations_v<T>;

/// Turns values into bytes, or with Reads, back.
template <bool Reads> struct Archive {
  void operator()(auto &...Values) { (one(Values), ...); }

  template <class T> void one(T &Value) {
    if constexpr (Plain<T>) {
      bytes(&Value, sizeof Value);
    } else if constexpr (requires { Value.resize(0); }) {
      size_t Size = Value.size();
      one(Size);
      Value.resize(Size);
      if constexpr (Plain<typename T::value_type>)
        bytes(Value.data(), Size * sizeof(Value[0]));
      else
        for (auto &Each : Value)
          one(Each);
    } else {
      visit(*this, Value);
    }
  }

  void bytes(void *Value, size_t Size) {
    if constexpr (Reads)
      Done += Data.copy(static_cast<char *>(Value), Size, Done);
    else
      Data.append(static_cast<char *>(Value), Size);
  }

  std::string Data;
  size_t Done = 0;
};

std::string pack(auto &Value) {
  Archive<false> To;
  To(Value);
  return std::move(To.Data);
}

} // namespace

Program::Program(ArrayRef<spirv_bridge_ptx_module> Modules, StringRef Options) {
  SmallVector<StringRef> Words;
  SplitString(Options, Words);
  BuildOptions.assign(Words.begin(), Words.end());

  std::vector<spv::LinkInput> Inputs;
  for (const spirv_bridge_ptx_module &Each : Modules)
    Inputs.push_back({{static_cast<const char *>(Each.spirv), Each.size},
                      Each.name ? Each.name : ""});
  if (Inputs.empty())
    fail("a program needs at least one module");
  if (Inputs.size() == 1)
    Bytes = Inputs[0].Bytes;
  else
    Bytes = asBytes(spv::link(Inputs, spv::LinkAs::Program).Words);
}

const spv::Slicer &Program::slicer() const {
  std::scoped_lock Guard(Lock);
  return Slicer ? *Slicer : Slicer.emplace(Bytes);
}

std::string Program::cacheKey(const Request &Asked) const {
  static const std::string Version =
      disk_cache::versionOfLibrary(reinterpret_cast<const void *>(&compile));
  Request Form = Asked;
  Form.Flags &= ~SPIRV_BRIDGE_PTX_REPLACE_CACHED;
  std::scoped_lock Guard(Lock);
  if (Hash.empty())
    Hash = disk_cache::keyOf(StringRef(Bytes));
  return disk_cache::keyOf({Version, Hash, pack(Form)});
}

Output Program::compileSlice(const Request &Asked) const {
  std::vector<spv::Id> Variables;
  if (Asked.has(SPIRV_BRIDGE_PTX_ONLY_VARIABLES)) {
    for (const spv::Unit &Each : slicer().index().units())
      if (is_contained({spv::Op::Variable, spv::Op::UntypedVariableKHR},
                       Each.opcode()))
        Variables.push_back(Each.Result);
  } else if (Asked.Kernels.empty()) {
    return compile(Bytes, Asked);
  }
  SmallVector<std::string_view> Names(Asked.Kernels.begin(),
                                      Asked.Kernels.end());
  for (std::string_view Name : Names)
    if (!slicer().hasKernel(Name)) {
      // The reader's message lists the names that come closest.
      LLVMContext Context;
      ReadOptions How;
      How.EntryPoints.emplace_back(Name);
      throw ReadFailure(
          llvm::toString(readSPIRV(Bytes, Context, How).takeError()));
    }

  spv::ModuleSlice Part = slicer().cut(
      Names, Names.empty() ? spv::Notes::Drop : spv::Notes::Keep, Variables);
  std::vector<spv::Word> Words = Part.words();
  // What a pointer may lead to shows only in the whole module.
  if (hasFunctionPointers(spv::BinaryModule(asBytes(Words))))
    return compile(Bytes, Asked);
  try {
    return compile(asBytes(Words), Asked);
  } catch (const ReadFailure &) {
    // Once more, for an error with a word offset of the user's module.
    return compile(asBytes(Part.wordsInPlace()), Asked);
  }
}

/// A failure of several kernels says what each of them lacks.
Output Program::compileOrBlame(const Request &Asked) const {
  auto Attempt = [&](const Request &Part) {
    Output Out;
    runGuarded([&] { Out = compileSlice(Part); });
    return Out;
  };
  try {
    return Attempt(Asked);
  } catch (const ReadFailure &) {
    throw;
  } catch (const Failure &Whole) {
    // No kernel is to blame for an unknown architecture.
    Target Known(Asked.Arch, Asked.has(SPIRV_BRIDGE_PTX_NEAREST_ARCH));
    std::vector<std::string> Names = Asked.Kernels;
    if (Names.empty() && !Asked.has(SPIRV_BRIDGE_PTX_ONLY_VARIABLES))
      for (spv::Instruction Entry : slicer().index().entryPoints())
        Names.emplace_back(Entry.string(3));

    SmallVector<std::string> Causes;
    for (const std::string &Name : Names) {
      std::string Cause = Whole.what(), Quoted = "kernel '" + Name + "'";
      if (Names.size() > 1) {
        Request Alone = Asked;
        Alone.Kernels = {Name};
        try {
          Attempt(Alone);
          continue;
        } catch (const Failure &Own) {
          Cause = Own.what();
        }
      }
      StringRef Rest = Cause;
      Rest.consume_front("in function '" + Name + "': ") ||
          Rest.consume_front("in function 'kernel " + Name + "': ");
      Causes.push_back(Rest.starts_with(Quoted) ? Cause
                                                : Quoted + ": " + Rest.str());
    }
    if (Causes.empty())
      throw;
    if (Names.size() > 1)
      fail(Twine(Causes.size()) + " of " + Twine(Names.size()) +
           " kernels cannot be compiled:\n  " + join(Causes, "\n  "));
    fail(Causes.front());
  }
}

Output Program::build(Request Asked) const {
  Asked.BuildOptions = BuildOptions;
  if (!Asked.has(SPIRV_BRIDGE_PTX_CACHE))
    return compileOrBlame(Asked);

  std::string Key = cacheKey(Asked);
  Output Out;
  if (!Asked.has(SPIRV_BRIDGE_PTX_REPLACE_CACHED))
    if (std::optional<std::string> Stored = disk_cache::read(Key)) {
      Archive<true>{std::move(*Stored)}(Out);
      Out.IsFromCache = true;
      return Out;
    }
  Out = compileOrBlame(Asked);
  disk_cache::write(Key, pack(Out));
  return Out;
}

} // namespace spirv_bridge::ptx
