// The form in which programs store their binaries: a header, then the SPIR-V,
// the kernels' attributes and the options. It holds no machine code, which
// has a cache of its own. Every later release has to read it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ICD/Code.h"

#include "Binary/BinaryModule.h"

namespace spirv_bridge::icd {
namespace {

constexpr std::array<char, 16> Magic{"spirv-bridge 1\n"};
constexpr std::array Parts{&Code::SPIRV, &Code::Attributes,
                           &Code::DeviceOptions};

/// Little-endian.
struct Header {
  std::array<char, 16> Start;
  /// Of all that follows it. Drivers beneath may crash on a damaged module.
  uint64_t Checksum;
  uint32_t Type, IsFromSource;
  std::array<uint64_t, Parts.size()> Sizes;
};

/// FNV-1a.
uint64_t checksumOf(std::string_view Binary) {
  uint64_t Hash = 0xCBF29CE484222325;
  for (const unsigned char Byte : Binary.substr(offsetof(Header, Type)))
    Hash = (Hash ^ Byte) * 0x100000001B3;
  return Hash;
}

} // namespace

std::string writeBinary(const Code &Unit) {
  Header Front{Magic, 0, Unit.Type, Unit.IsFromSource};
  std::string Binary(sizeof Front, '\0');
  for (size_t Index = 0; Index < Parts.size(); ++Index) {
    Front.Sizes[Index] = (Unit.*Parts[Index]).size();
    Binary += Unit.*Parts[Index];
  }
  std::memcpy(Binary.data(), &Front, sizeof Front);
  Front.Checksum = checksumOf(Binary);
  std::memcpy(Binary.data(), &Front, sizeof Front);
  return Binary;
}

Code readBinary(std::string_view Bytes) {
  if (spv::BinaryModule::hasMagicNumber(Bytes))
    return {.Type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
            .SPIRV = std::string(Bytes)};
  Header Front{};
  Bytes.copy(reinterpret_cast<char *>(&Front), sizeof Front);
  require(Front.Start == Magic, CL_INVALID_BINARY,
          "the binary is neither this driver's nor SPIR-V; code that was "
          "compiled ahead of time for another device cannot be used");
  constexpr const char *Damaged = "the binary is damaged";
  require(Bytes.size() >= sizeof Front && Front.Checksum == checksumOf(Bytes),
          CL_INVALID_BINARY, Damaged);
  Code Unit{Front.Type, Front.IsFromSource != 0};
  Bytes.remove_prefix(sizeof Front);
  for (size_t Index = 0; Index < Parts.size(); ++Index) {
    require(Front.Sizes[Index] <= Bytes.size(), CL_INVALID_BINARY, Damaged);
    Unit.*Parts[Index] = Bytes.substr(0, Front.Sizes[Index]);
    Bytes.remove_prefix(Front.Sizes[Index]);
  }
  return Unit;
}

} // namespace spirv_bridge::icd
