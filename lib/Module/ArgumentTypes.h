// The strings "kernel_arg_type.KERNEL.TYPE,TYPE," and
// "kernel_arg_type_qual...", which keep what the source says of a kernel's
// parameters.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_MODULE_ARGUMENTTYPES_H
#define SPIRV_BRIDGE_MODULE_ARGUMENTTYPES_H

#include <string_view>
#include <vector>

namespace spirv_bridge::spv {

inline constexpr std::string_view ArgumentTypesKind = "kernel_arg_type",
                                  ArgumentQualifiersKind =
                                      "kernel_arg_type_qual";

/// One way to read such a string.
struct ArgumentTypes {
  std::string_view Kind, Kernel, List;

  std::vector<std::string_view> items() const {
    // Each item ends with a comma, but a template's arguments have commas too.
    std::vector<std::string_view> Items;
    int Open = 0;
    for (size_t Start = 0, I = 0; I < List.size(); ++I) {
      const char Next = List[I];
      Open += (Next == '<' || Next == '(') - (Next == '>' || Next == ')');
      if (Next == ',' && Open == 0) {
        Items.push_back(List.substr(Start, I - Start));
        Start = I + 1;
      }
    }
    return Items;
  }
};

/// Both the kernel's name and the types may have dots, so there can be several
/// readings. There is none for any other string.
inline std::vector<ArgumentTypes> readingsOf(std::string_view Text) {
  constexpr size_t MaxDotsInName = 16;
  const std::string_view Kind = Text.substr(0, Text.find('.'));
  std::vector<ArgumentTypes> Readings;
  if (Kind != ArgumentTypesKind && Kind != ArgumentQualifiersKind)
    return Readings;
  const size_t Start = Kind.size() + 1;
  for (size_t Dot = Text.find('.', Start);
       Dot != Text.npos && Readings.size() <= MaxDotsInName;
       Dot = Text.find('.', Dot + 1))
    Readings.push_back(
        {Kind, Text.substr(Start, Dot - Start), Text.substr(Dot + 1)});
  return Readings;
}

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_MODULE_ARGUMENTTYPES_H
