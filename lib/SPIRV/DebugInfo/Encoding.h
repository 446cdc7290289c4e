// The numbers of the debug instruction sets, and their DWARF counterparts.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_DEBUGINFO_ENCODING_H
#define SPIRV_BRIDGE_DEBUGINFO_ENCODING_H

#include "Module/Instructions.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"

namespace spirv_bridge::debug {

using spv::Id;
using spv::Word;

/// The sets agree on the numbers of the instructions that they share.
using Opcode = spv::ShaderDebug;
inline constexpr Opcode ModuleINTEL =
    Opcode(spv::OpenCLDebug::DebugModuleINTEL);
// NonSemantic.Shader.DebugInfo.200 adds these. It has no published grammar.
inline constexpr Opcode Module200 = Opcode(200);
inline constexpr Opcode TypeSubrange = Opcode(201);
inline constexpr Opcode TypeArrayDynamic = Opcode(202);
inline constexpr Opcode TypeString = Opcode(203);

namespace flag {
inline constexpr Word Protected = 0x1;
inline constexpr Word Private = 0x2;
inline constexpr Word Public = 0x3;
inline constexpr Word Access = 0x3;
inline constexpr Word Local = 0x4;
inline constexpr Word Definition = 0x8;
inline constexpr Word ForwardDeclaration = 0x10;
inline constexpr Word LValueReference = 0x800;
inline constexpr Word RValueReference = 0x1000;
inline constexpr Word Optimized = 0x2000;
/// Only in NonSemantic.Shader.DebugInfo.200.
inline constexpr Word BitField = 0x40000;
} // namespace flag

/// The storage class of a pointer that has no address space.
inline constexpr Word NoStorageClass = ~0u;
/// Where that number is not allowed, such a pointer is written with the class
/// Function and this flag, which means nothing else on a pointer.
inline constexpr Word NoStorageClassFlag = flag::Local;

inline constexpr llvm::StringRef ProducerPrefix = spv::ProducerPrefix;
/// Precedes a checksum such as "CSK_MD5:..." in the text of a DebugSource.
inline constexpr llvm::StringLiteral ChecksumPrefix = "//__";
/// The module flag that keeps language numbers which DWARF has no name for.
inline constexpr llvm::StringLiteral LanguageFlag = "Source Lang Literal";
/// The unspecified type that stands for void where an operand must be a type.
inline constexpr llvm::StringLiteral VoidName = "void";

/// These are indexed by the SPIR-V number.
inline constexpr llvm::dwarf::Tag CompositeTags[] = {
    llvm::dwarf::DW_TAG_class_type, llvm::dwarf::DW_TAG_structure_type,
    llvm::dwarf::DW_TAG_union_type};
inline constexpr llvm::dwarf::Tag QualifierTags[] = {
    llvm::dwarf::DW_TAG_const_type, llvm::dwarf::DW_TAG_volatile_type,
    llvm::dwarf::DW_TAG_restrict_type, llvm::dwarf::DW_TAG_atomic_type};
inline constexpr llvm::dwarf::Tag ImportTags[] = {
    llvm::dwarf::DW_TAG_imported_module,
    llvm::dwarf::DW_TAG_imported_declaration};

std::optional<Word> indexOf(llvm::ArrayRef<llvm::dwarf::Tag> Tags,
                            llvm::dwarf::Tag Tag);

// Extended says that NonSemantic.Shader.DebugInfo.200's numbers may be used.
Word encodeFlags(llvm::DINode::DIFlags Flags, bool Extended);
llvm::DINode::DIFlags decodeFlags(Word Flags);

/// In both directions 0 is an unspecified encoding.
Word encodeBaseType(unsigned DwarfEncoding, bool Extended);
unsigned decodeBaseType(Word Encoding);

Word encodeLanguage(llvm::dwarf::SourceLanguage Dwarf, bool Extended);
std::optional<llvm::dwarf::SourceLanguage> decodeLanguage(Word Language);

/// Operations above this one are in NonSemantic.Shader.DebugInfo.200 only.
inline constexpr Word LastBasicOperation = 9;
std::optional<Word> encodeOperation(uint64_t DwarfOperation);
std::optional<uint64_t> decodeOperation(Word Operation);
/// Whether a 32-bit operand of the operation is sign-extended.
bool hasSignedOperands(uint64_t DwarfOperation);

} // namespace spirv_bridge::debug

#endif // SPIRV_BRIDGE_DEBUGINFO_ENCODING_H
