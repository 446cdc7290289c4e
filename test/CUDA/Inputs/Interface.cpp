// Checks spirv-bridge/ptx.h. Usage: ptx-interface forms.spv merging.spv
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spirv-bridge/ptx.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <memory>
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

static bool holds(const std::string &Text, const char *Part) {
  return holds(Text.c_str(), Part);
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

struct Form {
  std::string GeneralPTX, PTX;
  uint32_t Merged;
};

/// With all that can be promised. Each integer is 4.
static Form specialize(const std::string &Bytes, const char *Name) {
  const spirv_bridge_ptx_module Module = {Bytes.data(), Bytes.size(), nullptr};
  const auto *Program = spirv_bridge_ptx_open(&Module, 1, nullptr);
  const spirv_bridge_ptx_options Options = {
      "sm_90", &Name, 1, nullptr, 0, SPIRV_BRIDGE_PTX_SPECIALIZABLE};
  const auto *General = spirv_bridge_ptx_build(Program, &Options, nullptr);
  EXPECT(!General->error);
  std::vector<spirv_bridge_ptx_known_input> Known;
  for (size_t Place = 0; Place < General->kernels->num_inputs; ++Place) {
    const spirv_bridge_ptx_input Input = General->kernels->inputs[Place];
    Known.push_back(
        {Input, Input.kind == SPIRV_BRIDGE_PTX_INPUT_INTEGER ? 4U : 0U});
  }
  const spirv_bridge_ptx_promises Promises = {0, Known.data(), Known.size(), 4};
  const auto *Special = spirv_bridge_ptx_build(Program, &Options, &Promises);
  EXPECT(!Special->error);
  const auto [X, Y, Z] = Special->kernels->merged_blocks;
  Form Made{General->ptx, Special->ptx, X * Y * Z};
  spirv_bridge_ptx_free(General);
  spirv_bridge_ptx_free(Special);
  spirv_bridge_ptx_close(Program);
  return Made;
}

static void testPromises(const std::string &Bytes) {
  const auto [General, Special, Merged] = specialize(Bytes, "mix");
  EXPECT(!holds(General, "st.global.v4") && holds(Special, "st.global.v4"));
  EXPECT(holds(General, "[mix_param_2]") && !holds(Special, "[mix_param_2]"));
  EXPECT(holds(Special, ".reqntid 4, 4, 4"));
  // Nothing is left for the assembler to fuse, or to work out exactly.
  EXPECT(!holds(General, "add.f32") && !holds(Special, "add.f32"));
  EXPECT(holds(Special, "sin.approx") && holds(Special, "%dynamic_smem_size"));
}

static void testAllocations(const std::string &Bytes) {
  EXPECT(holds(specialize(Bytes, "transpose").PTX, "ld.global.nc"));
  EXPECT(!holds(specialize(Bytes, "from_end").PTX, ".nc"));
  EXPECT(!holds(specialize(Bytes, "scatter").PTX, ".nc"));
  EXPECT(holds(specialize(Bytes, "copied").PTX, "ld.global.nc.v"));
}

static auto compileOne(const std::string &Bytes, const char *Name,
                       const char *Arch, uint32_t Flags) {
  const spirv_bridge_ptx_options Options = {Arch, &Name, 1, nullptr, 0, Flags};
  std::shared_ptr<const spirv_bridge_ptx_result> Result(
      spirv_bridge_ptx_compile(Bytes.data(), Bytes.size(), &Options),
      spirv_bridge_ptx_free);
  EXPECT(!Result->error);
  return Result;
}

static bool startsEarly(const std::string &Bytes, const char *Name,
                        const char *Arch) {
  const auto Result =
      compileOne(Bytes, Name, Arch, SPIRV_BRIDGE_PTX_EARLY_START);
  const bool Starts = Result->kernels->starts_early;
  EXPECT(holds(Result->ptx, "{\n\tgriddepcontrol.wait;") == Starts);
  return Starts;
}

static void testEarlyStart(const std::string &Bytes) {
  EXPECT(startsEarly(Bytes, "stir", "sm_90"));
  EXPECT(!startsEarly(Bytes, "stir", "sm_89"));
  EXPECT(!startsEarly(Bytes, "restricted", "sm_90"));
}

static void testReach(const std::string &Bytes) {
  const auto IsDirect = [&](const char *Name) {
    return compileOne(Bytes, Name, "sm_90", 0)->kernels->is_direct != 0;
  };
  for (const char *Name : {"stir", "from_end", "copied", "share", "locked"})
    EXPECT(IsDirect(Name));
  for (const char *Name :
       {"scatter", "packed", "encoded", "from_null", "redirected"})
    EXPECT(!IsDirect(Name));
}

static void testMerging(const std::string &Bytes,
                        const std::string &Mergeable) {
  for (const char *Name : {"plain", "guarded", "branches_on_data", "product",
                           "variables", "collectives", "atomics"})
    EXPECT(specialize(Mergeable, Name).Merged == 4);
  EXPECT(specialize(Bytes, "locked").Merged == 1);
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

static std::string read(const char *Path) {
  std::ostringstream Bytes;
  Bytes << std::ifstream(Path, std::ios::binary).rdbuf();
  return Bytes.str();
}

int main(int Argc, char **Argv) {
  EXPECT(Argc == 3);
  const std::string Forms = read(Argv[1]);
  testCrash();
  testDescription(Forms);
  testPromises(Forms);
  testAllocations(Forms);
  testEarlyStart(Forms);
  testReach(Forms);
  testMerging(Forms, read(Argv[2]));
}
