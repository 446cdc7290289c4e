// Writes what the named metadata of a module says of its source and its needs.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Metadata/Topics.h"
#include "Support/LLVMVersions.h"

#include <set>

using namespace llvm;

namespace spirv_bridge {
namespace {

SmallVector<const MDNode *, 2> nodesOf(const Module &M, StringRef Name) {
  if (const NamedMDNode *List = M.getNamedMetadata(Name))
    return SmallVector<const MDNode *, 2>(List->operands());
  return {};
}

/// The first two integers of the first node. Linked modules repeat them.
std::optional<std::pair<Word, Word>> firstPair(const Module &M,
                                               StringRef Name) {
  for (const MDNode *Node : nodesOf(M, Name))
    if (integerAt(*Node, 0) && integerAt(*Node, 1))
      return std::pair(*integerAt(*Node, 0), *integerAt(*Node, 1));
  return std::nullopt;
}

std::pair<spv::SourceLanguage, Word> languageOf(const Module &M) {
  using spv::SourceLanguage;
  if (auto Stated = firstPair(M, "spirv.Source")) {
    auto Language = SourceLanguage(Stated->first);
    return {spv::lookup(Language) ? Language : SourceLanguage::Unknown,
            Stated->second};
  }
  auto Encode = [](std::pair<Word, Word> Release) {
    return Release.first * 100000 + Release.second * 1000;
  };
  if (auto Release = firstPair(M, "opencl.cxx.version"))
    return {SourceLanguage::CPP_for_OpenCL, Encode(*Release)};
  if (auto Release = firstPair(M, "opencl.ocl.version"))
    return {SourceLanguage::OpenCL_C, Encode(*Release)};
  return {SourceLanguage::Unknown, 0};
}

void requireListed(Writer &W) {
  for (const MDNode *Node : nodesOf(W.M, "spirv.Extension")) {
    StringRef Name = stringAt(*Node, 0);
    std::optional<spv::Extension> Ext = spv::parseExtension(Name);
    if (!Ext)
      fail("!spirv.Extension names the unknown extension '" + Name + "'");
    W.B.require(*Ext, "!spirv.Extension");
  }
  for (const MDNode *Node : nodesOf(W.M, "spirv.Capability")) {
    auto Cap = spv::Capability(integerAt(*Node, 0).value_or(~0u));
    if (!spv::lookup(Cap))
      fail("!spirv.Capability must list the numbers of known capabilities");
    W.B.require(Cap);
  }
}

} // namespace

void writeSource(Writer &W) {
  std::set<StringRef> Extensions;
  for (StringRef List : {"opencl.used.extensions", "spirv.SourceExtension"})
    for (const MDNode *Node : nodesOf(W.M, List))
      for (unsigned I = 0; I != Node->getNumOperands(); ++I)
        Extensions.insert(stringAt(*Node, I));
  for (StringRef Name : Extensions)
    if (!Name.empty() && fitsInstruction(Name))
      W.B.emit(Section::Sources, Op::SourceExtension, Name);

  auto [Language, Release] = languageOf(W.M);
  W.B.emit(Section::Sources, Op::Source, Language, Release);
  requireListed(W);
}

} // namespace spirv_bridge
