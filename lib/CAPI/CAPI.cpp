// The functions of the C API that translate, and its modules.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Job.h"
#include "Module/ModuleInfo.h"
#include "Support/Failure.h"
#include "Tools/SpecConstants.h"

#include "llvm/Config/llvm-config.h"

#include <deque>

using namespace spirv_bridge;
using namespace spirv_bridge::capi;

namespace {

/// A kernel as C sees it, with the strings that it points to.
class Kernel {
public:
  explicit Kernel(const core::KernelInfo &Info) : Name(Info.Name) {
    for (AspectId Aspect : Info.Requires.Aspects)
      Aspects.push_back(nameOf(Aspect));
    for (const std::string &Aspect : Aspects)
      AspectPointers.push_back(Aspect.c_str());
    View.name = Name.c_str();
    View.aspects = AspectPointers.data();
    View.aspect_count = Aspects.size();
    if (Info.Requires.WorkGroupSize)
      llvm::copy(*Info.Requires.WorkGroupSize, View.work_group_size);
    View.sub_group_size = Info.Requires.SubGroupSize.value_or(0);
  }
  Kernel(const Kernel &) = delete;

  spirv_bridge_kernel View = {};

private:
  std::string Name;
  std::vector<std::string> Aspects;
  std::vector<const char *> AspectPointers;
};

template <typename T>
llvm::ArrayRef<T> arrayAt(const T *First, size_t Size, const char *What) {
  if (!First && Size)
    fail(llvm::Twine("a null pointer was given for the ") + What);
  return {First, Size};
}

llvm::StringRef bytesAt(const void *First, size_t Size) {
  return {arrayAt(static_cast<const char *>(First), Size, "input").data(),
          Size};
}

} // namespace

struct spirv_bridge_module {
  std::optional<IndexedModule> Indexed;
  std::deque<Kernel> Kernels;
  std::optional<std::string> Error;
};

const char *spirv_bridge_version() { return SPIRV_BRIDGE_VERSION; }

unsigned spirv_bridge_llvm_version() { return LLVM_VERSION_MAJOR; }

spirv_bridge_result *spirv_bridge_translate(const void *Input, size_t Size,
                                            const char *const *Options,
                                            size_t OptionCount) {
  return create<spirv_bridge_result>([&](spirv_bridge_result &Result) {
    translate(bytesAt(Input, Size), arrayAt(Options, OptionCount, "options"),
              Result);
  });
}

spirv_bridge_module *spirv_bridge_module_create(const void *Bytes,
                                                size_t Size) {
  return create<spirv_bridge_module>([&](spirv_bridge_module &Module) {
    auto Parts = std::make_shared<const spv::Slicer>(bytesAt(Bytes, Size));
    const core::ModuleInfo Info(Parts);
    Module.Indexed = {spv::bytesOf(Parts->index().binary().words()),
                      ModuleIndex(Parts), specConstantsOf(Parts->index())};
    for (const core::KernelInfo &Each : Info.kernels())
      Module.Kernels.emplace_back(Each);
  });
}

const char *spirv_bridge_module_error(const spirv_bridge_module *Module) {
  if (!Module)
    return OutOfMemory;
  return Module->Error ? Module->Error->c_str() : nullptr;
}

const spirv_bridge_kernel *
spirv_bridge_module_kernel(const spirv_bridge_module *Module, size_t Index) {
  if (spirv_bridge_module_error(Module) || Index >= Module->Kernels.size())
    return nullptr;
  return &Module->Kernels[Index].View;
}

spirv_bridge_result *spirv_bridge_module_read(const spirv_bridge_module *Module,
                                              const char *const *Options,
                                              size_t OptionCount) {
  return create<spirv_bridge_result>([&](spirv_bridge_result &Result) {
    if (const char *Cause = spirv_bridge_module_error(Module))
      fail(Cause);
    read(*Module->Indexed, arrayAt(Options, OptionCount, "options"), Result);
  });
}

void spirv_bridge_module_free(spirv_bridge_module *Module) { delete Module; }
