// The C interface, where exceptions end.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Passes.h"

using namespace spirv_bridge;

namespace {

struct Result : spirv_bridge_ptx_result {
  Result(std::string_view Bytes, const spirv_bridge_ptx_options &Opts)
      : spirv_bridge_ptx_result() {
    try {
      Out = ptx::compile(Bytes, Opts);
      ptx = Out.PTX.c_str();
    } catch (const std::exception &Caught) {
      Error = Caught.what();
      error = Error.c_str();
    }
    for (const std::string &Entry : Out.Entries)
      Entries.push_back(Entry.c_str());
    warnings = Out.Warnings.c_str();
    entries = Entries.data();
    num_entries = Entries.size();
    variables = Out.Variables.data();
    num_variables = Out.Variables.size();
    facts = Out.Facts;
  }

  ptx::Output Out;
  std::string Error;
  std::vector<const char *> Entries;
};

} // namespace

const spirv_bridge_ptx_result *
spirv_bridge_ptx_compile(const void *Bytes, size_t Size,
                         const spirv_bridge_ptx_options *Opts) try {
  return new Result({static_cast<const char *>(Bytes), Size},
                    Opts ? *Opts : spirv_bridge_ptx_options());
} catch (const std::bad_alloc &) {
  return nullptr;
}

void spirv_bridge_ptx_free(const spirv_bridge_ptx_result *Done) {
  delete static_cast<const Result *>(Done);
}
