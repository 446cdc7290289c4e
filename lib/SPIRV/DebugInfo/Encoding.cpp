// The tables that pair SPIR-V debug numbers with those of LLVM and DWARF.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DebugInfo/Encoding.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace spirv_bridge::debug {
namespace {

constexpr std::pair<DINode::DIFlags, Word> FlagBits[] = {
    {DINode::FlagPrivate, flag::Private},
    {DINode::FlagProtected, flag::Protected},
    {DINode::FlagFwdDecl, flag::ForwardDeclaration},
    {DINode::FlagArtificial, 0x20},
    {DINode::FlagExplicit, 0x40},
    {DINode::FlagPrototyped, 0x80},
    {DINode::FlagObjectPointer, 0x100},
    {DINode::FlagStaticMember, 0x200},
    {DINode::FlagLValueReference, flag::LValueReference},
    {DINode::FlagRValueReference, flag::RValueReference},
    {DINode::FlagEnumClass, 0x4000},
    {DINode::FlagTypePassByValue, 0x8000},
    {DINode::FlagTypePassByReference, 0x10000},
    {DINode::FlagBitField, flag::BitField},
};

/// Indexed by the SPIR-V number.
constexpr unsigned BaseTypes[] = {0,
                                  DW_ATE_address,
                                  DW_ATE_boolean,
                                  DW_ATE_float,
                                  DW_ATE_signed,
                                  DW_ATE_signed_char,
                                  DW_ATE_unsigned,
                                  DW_ATE_unsigned_char,
                                  DW_ATE_complex_float};

constexpr Word FirstExtendedLanguage = 200;
constexpr SourceLanguage ExtendedLanguages[] = {
    DW_LANG_Python,
    DW_LANG_Julia,
    DW_LANG_Rust,
    DW_LANG_D,
    DW_LANG_Fortran77,
    DW_LANG_Fortran90,
    DW_LANG_Fortran95,
    DW_LANG_Fortran03,
    DW_LANG_Fortran08,
    DW_LANG_Fortran18,
    DW_LANG_C,
    DW_LANG_C99,
    DW_LANG_C11,
    DW_LANG_C17,
    DW_LANG_C_plus_plus,
    DW_LANG_C_plus_plus_03,
    DW_LANG_C_plus_plus_11,
    DW_LANG_C_plus_plus_14,
    DW_LANG_C_plus_plus_17,
    DW_LANG_C_plus_plus_20,
};

/// Count operations that both sides number consecutively.
struct OperationRun {
  Word First;
  uint64_t Dwarf;
  unsigned Count = 1;
};

/// Those that a DIExpression can hold. Drivers number the last two one lower
/// than the draft specification, which lists StackValue twice.
constexpr OperationRun Operations[] = {
    {0, DW_OP_deref},
    {1, DW_OP_plus},
    {2, DW_OP_minus},
    {3, DW_OP_plus_uconst},
    {4, DW_OP_bit_piece},
    {5, DW_OP_swap},
    {6, DW_OP_xderef},
    {7, DW_OP_stack_value},
    {8, DW_OP_constu},
    {9, DW_OP_LLVM_fragment},
    {10, DW_OP_LLVM_convert},
    {20, DW_OP_consts},
    {21, DW_OP_dup, 4},
    {25, DW_OP_rot},
    {26, DW_OP_abs, 3},
    {29, DW_OP_mod, 5},
    {34, DW_OP_shl, 4},
    {39, DW_OP_eq, 6},
    {46, DW_OP_lit0, 32},
    {78, DW_OP_reg0, 32},
    {110, DW_OP_breg0, 32},
    {142, DW_OP_regx},
    {144, DW_OP_bregx},
    {146, DW_OP_deref_size},
    {147, DW_OP_xderef_size},
    {149, DW_OP_push_object_address},
    {165, DW_OP_LLVM_arg},
    {166, DW_OP_LLVM_implicit_pointer},
    {167, DW_OP_LLVM_tag_offset},
};

} // namespace

std::optional<Word> indexOf(ArrayRef<Tag> Tags, Tag Wanted) {
  const Tag *Found = find(Tags, Wanted);
  if (Found == Tags.end())
    return std::nullopt;
  return Found - Tags.begin();
}

Word encodeFlags(DINode::DIFlags Flags, bool Extended) {
  Word Result = 0;
  for (auto [Bit, Encoded] : FlagBits)
    if (Flags & Bit)
      Result |= Encoded;
  return Extended ? Result : Result & ~flag::BitField;
}

DINode::DIFlags decodeFlags(Word Flags) {
  DINode::DIFlags Result = DINode::FlagZero;
  for (auto [Bit, Encoded] : FlagBits)
    if (Flags & Encoded)
      Result |= Bit;
  return Result;
}

Word encodeBaseType(unsigned DwarfEncoding, bool Extended) {
  if (DwarfEncoding == DW_ATE_UTF)
    DwarfEncoding = DW_ATE_unsigned;
  const unsigned *Found = find(BaseTypes, DwarfEncoding);
  if (Found == std::end(BaseTypes) ||
      (DwarfEncoding == DW_ATE_complex_float && !Extended))
    return 0;
  return Found - BaseTypes;
}

unsigned decodeBaseType(Word Encoding) {
  return Encoding < std::size(BaseTypes) ? BaseTypes[Encoding] : 0;
}

Word encodeLanguage(SourceLanguage Dwarf, bool Extended) {
  const SourceLanguage *Found = find(ExtendedLanguages, Dwarf);
  if (Extended && Found != std::end(ExtendedLanguages))
    return FirstExtendedLanguage + (Found - ExtendedLanguages);
  bool IsCXX = Dwarf == DW_LANG_CPP_for_OpenCL || Dwarf == DW_LANG_SYCL ||
               Dwarf == DW_LANG_HIP ||
               is_contained(ArrayRef(ExtendedLanguages).take_back(6), Dwarf);
  return Word(IsCXX ? spv::SourceLanguage::CPP_for_OpenCL
                    : spv::SourceLanguage::OpenCL_C);
}

std::optional<SourceLanguage> decodeLanguage(Word Language) {
  if (Language - FirstExtendedLanguage < std::size(ExtendedLanguages))
    return ExtendedLanguages[Language - FirstExtendedLanguage];
  switch (spv::SourceLanguage(Language)) {
  case spv::SourceLanguage::OpenCL_C:
    return DW_LANG_OpenCL;
  case spv::SourceLanguage::OpenCL_CPP:
    return DW_LANG_C_plus_plus_14;
  case spv::SourceLanguage::CPP_for_OpenCL:
  case spv::SourceLanguage::SYCL:
    return DW_LANG_C_plus_plus_17;
  default:
    return std::nullopt;
  }
}

std::optional<Word> encodeOperation(uint64_t DwarfOperation) {
  for (const OperationRun &Run : Operations)
    if (DwarfOperation - Run.Dwarf < Run.Count)
      return Run.First + (DwarfOperation - Run.Dwarf);
  return std::nullopt;
}

std::optional<uint64_t> decodeOperation(Word Operation) {
  for (const OperationRun &Run : Operations)
    if (Operation - Run.First < Run.Count)
      return Run.Dwarf + (Operation - Run.First);
  return std::nullopt;
}

bool hasSignedOperands(uint64_t DwarfOperation) {
  return DwarfOperation == DW_OP_consts || DwarfOperation == DW_OP_bregx ||
         (DwarfOperation >= DW_OP_breg0 && DwarfOperation <= DW_OP_breg31);
}

} // namespace spirv_bridge::debug
