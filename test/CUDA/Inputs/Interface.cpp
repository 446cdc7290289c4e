// Checks spirv-bridge/ptx.h. Usage: ptx-interface forms.spv
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spirv-bridge/ptx.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <sys/mman.h>
#include <vector>

#define EXPECT(Condition)                                                      \
  if (!(Condition))                                                            \
  std::fprintf(stderr, "line %d failed: %s\n", __LINE__, #Condition),          \
      std::exit(1)

static bool holds(const char *Text, const char *Part) {
  return Text && std::string_view(Text).find(Part) != std::string_view::npos;
}

static void testDescription(const std::string &Bytes) {
  const char *Names[] = {"transpose", "share"};
  const spirv_bridge_ptx_options Options = {
      "sm_90", Names, 2, nullptr, 0, SPIRV_BRIDGE_PTX_RANGE};
  const auto *Result =
      spirv_bridge_ptx_compile(Bytes.data(), Bytes.size(), &Options);
  EXPECT(!Result->error && Result->num_entries == 2);
  EXPECT(Result->facts ==
         (SPIRV_BRIDGE_PTX_TAKES_RANGE | SPIRV_BRIDGE_PTX_SEES_GROUPS));
  EXPECT(holds(Result->entries[0], "transpose") &&
         holds(Result->kernels[1].entry, "share"));
  std::ostringstream Listed;
  for (size_t Place = 0; Place < Result->kernels[1].num_parameters; ++Place) {
    const auto [Kind, Argument, Size] = Result->kernels[1].parameters[Place];
    Listed << "VALR"[Kind] << Argument << ":" << Size << " ";
  }
  EXPECT(Listed.str() == "A0:8 L1:4 V2:4 L3:4 V4:4 R-1:112 ");
  spirv_bridge_ptx_free(Result);
}

static void testPromises(const std::string &Bytes) {
  const spirv_bridge_ptx_module Module = {Bytes.data(), Bytes.size(), nullptr};
  const auto *Program = spirv_bridge_ptx_open(&Module, 1, nullptr);
  const char *Name = "mix";
  const spirv_bridge_ptx_options Options = {
      "sm_90", &Name, 1, nullptr, 0, SPIRV_BRIDGE_PTX_SPECIALIZABLE};
  const auto *General = spirv_bridge_ptx_build(Program, &Options, nullptr);
  EXPECT(!General->error);
  std::vector<spirv_bridge_ptx_known_input> Known;
  for (size_t Place = 0; Place < General->kernels->num_inputs; ++Place) {
    const spirv_bridge_ptx_input Input = General->kernels->inputs[Place];
    Known.push_back({Input, Input.is_address ? 0U : 3U});
  }
  const spirv_bridge_ptx_promises Promises = {0, Known.data(), Known.size()};
  const auto *Special = spirv_bridge_ptx_build(Program, &Options, &Promises);
  spirv_bridge_ptx_close(Program);

  EXPECT(!holds(General->ptx, "st.global.v4") &&
         holds(Special->ptx, "st.global.v4"));
  EXPECT(holds(General->ptx, "[mix_param_2]") &&
         !holds(Special->ptx, "[mix_param_2]"));
  EXPECT(holds(Special->ptx, ".reqntid 3, 3, 3"));
  // Nothing is left for the assembler to fuse, or to work out exactly.
  EXPECT(!holds(General->ptx, "add.f32") && !holds(Special->ptx, "add.f32"));
  EXPECT(holds(Special->ptx, "sin.approx") &&
         holds(Special->ptx, "%dynamic_smem_size"));
  spirv_bridge_ptx_free(General);
  spirv_bridge_ptx_free(Special);
}

/// Memory that cannot be read stands in for a fault of LLVM's.
static void testCrash() {
  const auto Own = [](int) { std::_Exit(2); };
  std::signal(SIGSEGV, Own);
  constexpr size_t Size = 4096;
  void *Unreadable =
      mmap(nullptr, Size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const auto *Result = spirv_bridge_ptx_compile(Unreadable, Size, nullptr);
  EXPECT(holds(Result->error, "the compiler crashed"));
  EXPECT(std::signal(SIGSEGV, SIG_DFL) == +Own);
  spirv_bridge_ptx_free(Result);
}

int main(int Argc, char **Argv) {
  EXPECT(Argc == 2);
  std::ostringstream Bytes;
  Bytes << std::ifstream(Argv[1], std::ios::binary).rdbuf();
  testCrash();
  testDescription(Bytes.str());
  testPromises(Bytes.str());
}
