// The rows for OpenCL C's builtin functions, and lookups in them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Table.h"
#include "Builtins/Mangling.h"
#include "Builtins/OpaqueTypes.h"

#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using enum Family;
using spv::Op;

constexpr auto Device = spv::Scope::Device;
constexpr auto WorkGroup = spv::Scope::Workgroup;
constexpr auto SubGroup = spv::Scope::Subgroup;
constexpr auto Reduce = spv::Word(spv::GroupOperation::Reduce);
constexpr auto Inclusive = spv::Word(spv::GroupOperation::InclusiveScan);
constexpr auto Exclusive = spv::Word(spv::GroupOperation::ExclusiveScan);
constexpr auto Acquire = spv::Word(spv::MemorySemantics::Acquire);
constexpr auto Release = spv::Word(spv::MemorySemantics::Release);
constexpr auto AcquireRelease = spv::Word(spv::MemorySemantics::AcquireRelease);
constexpr auto Sequential =
    spv::Word(spv::MemorySemantics::SequentiallyConsistent);
constexpr auto ToGlobal = spv::Word(spv::StorageClass::CrossWorkgroup);
constexpr auto ToLocal = spv::Word(spv::StorageClass::Workgroup);
constexpr auto ToPrivate = spv::Word(spv::StorageClass::Function);
/// The values of CLK_R and CLK_SNORM_INT8, which SPIR-V numbers from 0.
constexpr spv::Word FirstChannelOrder = 0x10B0, FirstChannelType = 0x10D0;

// Where rows share an instruction, the first that fits is the one restored.
// clang-format off
constexpr BuiltinRow Rows[] = {
  {"printf", Printf, "i:p*"},
  {"prefetch", Prefetch, "-:pl"},
  {"dot", Dot, "n:nn", Op::Dot},
  {"dot_*", Dot, "l:ii?l"},
  {"convert_*", Conversion, "n:n"},
  {"intel_convert_bfloat16*", BFloat16, ".:*", Op::ConvertFToBF16INTEL},
  {"intel_convert_as_bfloat16*", BFloat16, ".:*", Op::ConvertBF16ToFINTEL},
  {"vload*", VectorLoad, "n:lp"},
  {"vstore*", VectorStore, "-:nlp"},
  {"bitfield_insert", Direct, "i:iiuu", Op::BitFieldInsert},
  {"bitfield_extract_signed", Direct, "i:iuu", Op::BitFieldSExtract},
  {"bitfield_extract_unsigned", Direct, "i:uuu", Op::BitFieldUExtract},
  {"popcount", Direct, "i:i", Op::BitCount},
  {"bit_reverse", Direct, "i:i", Op::BitReverse},

  {"isequal", Relation, "i:ff", Op::Nop, {}, CmpInst::FCMP_OEQ},
  {"isnotequal", Relation, "i:ff", Op::Nop, {}, CmpInst::FCMP_UNE},
  {"isgreater", Relation, "i:ff", Op::Nop, {}, CmpInst::FCMP_OGT},
  {"isgreaterequal", Relation, "i:ff", Op::Nop, {}, CmpInst::FCMP_OGE},
  {"isless", Relation, "i:ff", Op::Nop, {}, CmpInst::FCMP_OLT},
  {"islessequal", Relation, "i:ff", Op::Nop, {}, CmpInst::FCMP_OLE},
  {"islessgreater", Relation, "i:ff", Op::LessOrGreater, {}, CmpInst::FCMP_ONE},
  {"isordered", Relation, "i:ff", Op::Ordered, {}, CmpInst::FCMP_ORD},
  {"isunordered", Relation, "i:ff", Op::Unordered, {}, CmpInst::FCMP_UNO},
  {"isfinite", Relation, "i:f", Op::IsFinite},
  {"isinf", Relation, "i:f", Op::IsInf},
  {"isnan", Relation, "i:f", Op::IsNan},
  {"isnormal", Relation, "i:f", Op::IsNormal},
  {"signbit", Relation, "i:f", Op::SignBitSet},
  {"any", AnyOrAll, "l:i", Op::Any},
  {"all", AnyOrAll, "l:i", Op::All},

  {"__to_global", AddressCast, "p:p",
   Op::GenericCastToPtrExplicit, {}, ToGlobal},
  {"__to_local", AddressCast, "p:p", Op::GenericCastToPtrExplicit, {}, ToLocal},
  {"__to_private", AddressCast, "p:p",
   Op::GenericCastToPtrExplicit, {}, ToPrivate},
  {"get_fence", PointerFence, "l:p", Op::GenericPtrMemSemantics},
  {"work_group_barrier", Barrier, "-:l?l",
   Op::ControlBarrier, WorkGroup, Sequential},
  {"barrier", Barrier, "-:l", Op::ControlBarrier, WorkGroup, Sequential},
  {"sub_group_barrier", Barrier, "-:l?l",
   Op::ControlBarrier, SubGroup, Sequential},
  {"intel_work_group_barrier_arrive", Barrier, "-:l?l",
   Op::ControlBarrierArriveINTEL, WorkGroup, Release},
  {"intel_work_group_barrier_wait", Barrier, "-:l?l",
   Op::ControlBarrierWaitINTEL, WorkGroup, Acquire},
  {"atomic_work_item_fence", Fence, "-:lll", Op::MemoryBarrier},
  {"mem_fence", Fence, "-:l", Op::MemoryBarrier, {}, AcquireRelease},
  {"read_mem_fence", Fence, "-:l", Op::MemoryBarrier, {}, Acquire},
  {"write_mem_fence", Fence, "-:l", Op::MemoryBarrier, {}, Release},
  {"async_work_group_strided_copy", AsyncCopy, "E:ppllE",
   Op::GroupAsyncCopy, WorkGroup},
  {"async_work_group_copy", AsyncCopy, "E:pplE", Op::GroupAsyncCopy, WorkGroup},
  {"wait_group_events", Direct, "-:lp", Op::GroupWaitEvents, WorkGroup},

  {"atomic_init", Atomic, "-:pn"},
  {"atomic_load*", Atomic, "n:p?ll", Op::AtomicLoad},
  {"atomic_store*", Atomic, "-:pn?ll", Op::AtomicStore},
  {"atomic_exchange*", Atomic, "n:pn?ll", Op::AtomicExchange},
  {"atomic_compare_exchange_strong*", Atomic, "l:ppn?lll",
   Op::AtomicCompareExchange},
  {"atomic_compare_exchange_weak*", Atomic, "l:ppn?lll",
   Op::AtomicCompareExchangeWeak},
  {"atomic_flag_test_and_set*", Atomic, "l:p?ll", Op::AtomicFlagTestAndSet},
  {"atomic_flag_clear*", Atomic, "-:p?ll", Op::AtomicFlagClear},
  {"atomic_fetch_*", Atomic, "n:pn?ll"},
  {"atomic_*", LegacyAtomic, "n:p?nn"},
  {"atom_*", LegacyAtomic, "n:p?nn"},

  {"work_group_all", Direct, "b:b", Op::GroupAll, WorkGroup},
  {"work_group_any", Direct, "b:b", Op::GroupAny, WorkGroup},
  {"sub_group_all", Direct, "b:b", Op::GroupAll, SubGroup},
  {"sub_group_any", Direct, "b:b", Op::GroupAny, SubGroup},
  {"work_group_broadcast", Broadcast, "n:nl?ll", Op::GroupBroadcast, WorkGroup},
  {"sub_group_broadcast", Broadcast, "n:nl", Op::GroupBroadcast, SubGroup},
  {"intel_sub_group_broadcast", Broadcast, "n:nl",
   Op::GroupBroadcast, SubGroup},
  {"work_group_*", Collective, "n:n", Op::Nop, WorkGroup},
  {"sub_group_*", Collective, "n:n?l", Op::Nop, SubGroup},
  {"intel_sub_group_*", Collective, "n:n", Op::Nop, SubGroup},
  {"sub_group_elect", Direct, "b:", Op::GroupNonUniformElect, SubGroup},
  {"sub_group_non_uniform_all", Direct, "b:b",
   Op::GroupNonUniformAll, SubGroup},
  {"sub_group_non_uniform_any", Direct, "b:b",
   Op::GroupNonUniformAny, SubGroup},
  {"sub_group_non_uniform_all_equal", Direct, "b:n",
   Op::GroupNonUniformAllEqual, SubGroup},
  {"sub_group_non_uniform_broadcast", Direct, "n:Uu",
   Op::GroupNonUniformBroadcast, SubGroup},
  {"sub_group_broadcast_first", Direct, "n:U",
   Op::GroupNonUniformBroadcastFirst, SubGroup},
  {"sub_group_ballot", Direct, "x:b", Op::GroupNonUniformBallot, SubGroup},
  {"sub_group_inverse_ballot", Direct, "b:u",
   Op::GroupNonUniformInverseBallot, SubGroup},
  {"sub_group_ballot_bit_extract", Direct, "b:uu",
   Op::GroupNonUniformBallotBitExtract, SubGroup},
  {"sub_group_ballot_bit_count", Direct, "l:u",
   Op::GroupNonUniformBallotBitCount, SubGroup, Reduce},
  {"sub_group_ballot_inclusive_scan", Direct, "l:u",
   Op::GroupNonUniformBallotBitCount, SubGroup, Inclusive},
  {"sub_group_ballot_exclusive_scan", Direct, "l:u",
   Op::GroupNonUniformBallotBitCount, SubGroup, Exclusive},
  {"sub_group_ballot_find_lsb", Direct, "l:u",
   Op::GroupNonUniformBallotFindLSB, SubGroup},
  {"sub_group_ballot_find_msb", Direct, "l:u",
   Op::GroupNonUniformBallotFindMSB, SubGroup},
  {"sub_group_shuffle", Direct, "n:nu", Op::GroupNonUniformShuffle, SubGroup},
  {"sub_group_shuffle_xor", Direct, "n:nu",
   Op::GroupNonUniformShuffleXor, SubGroup},
  {"sub_group_shuffle_up", Direct, "n:nu",
   Op::GroupNonUniformShuffleUp, SubGroup},
  {"sub_group_shuffle_down", Direct, "n:nu",
   Op::GroupNonUniformShuffleDown, SubGroup},
  {"sub_group_rotate", Direct, "n:nl", Op::GroupNonUniformRotateKHR, SubGroup},
  {"sub_group_clustered_rotate", Direct, "n:nlu",
   Op::GroupNonUniformRotateKHR, SubGroup},
  {"intel_sub_group_shuffle", Direct, "n:nu", Op::SubgroupShuffleINTEL},
  {"intel_sub_group_shuffle_xor", Direct, "n:nu", Op::SubgroupShuffleXorINTEL},
  {"intel_sub_group_shuffle_up", Direct, "n:nnu", Op::SubgroupShuffleUpINTEL},
  {"intel_sub_group_shuffle_down", Direct, "n:nnu",
   Op::SubgroupShuffleDownINTEL},
  {"intel_sub_group_block_read*", BlockIO, "i:.?x", Op::SubgroupBlockReadINTEL},
  {"intel_sub_group_block_write*", BlockIO, "-:.i?i",
   Op::SubgroupBlockWriteINTEL},
  {"intel_sub_group_block_prefetch*", BlockIO, "-:p",
   Op::SubgroupBlockPrefetchINTEL},
  {"intel_sub_group_media_block_read*", BlockIO, "i:xllI",
   Op::SubgroupImageMediaBlockReadINTEL},
  {"intel_sub_group_media_block_write*", BlockIO, "-:xlliI",
   Op::SubgroupImageMediaBlockWriteINTEL},
  {"intel_sub_group_avc_*", MotionEstimation, ".:*"},
  {"intel_sub_group_ime_ref_window_size", Direct, "x:ul",
   Op::SubgroupAvcImeRefWindowSizeINTEL},

  {"clock_read_device", Direct, "l:", Op::ReadClockKHR, Device},
  {"clock_read_work_group", Direct, "l:", Op::ReadClockKHR, WorkGroup},
  {"clock_read_sub_group", Direct, "l:", Op::ReadClockKHR, SubGroup},
  {"clock_read_hilo_device", Direct, "x:", Op::ReadClockKHR, Device},
  {"clock_read_hilo_work_group", Direct, "x:", Op::ReadClockKHR, WorkGroup},
  {"clock_read_hilo_sub_group", Direct, "x:", Op::ReadClockKHR, SubGroup},

  {"__translate_sampler_initializer", Sampler, "S:l", Op::ConstantSampler},
  {"read_image*", ImageRead, "n:I.?nnn", Op::ImageRead},
  {"write_image*", ImageWrite, "-:Iin?n", Op::ImageWrite},
  {"get_image_width", ImageSize, "l:I", Op::Nop, {}, 0},
  {"get_image_height", ImageSize, "l:I", Op::Nop, {}, 1},
  {"get_image_depth", ImageSize, "l:I", Op::Nop, {}, 2},
  {"get_image_array_size", ImageSize, "l:I"},
  {"get_image_dim", ImageSize, "x:I"},
  {"get_image_channel_order", ImageChannel, "l:I",
   Op::ImageQueryOrder, {}, FirstChannelOrder},
  {"get_image_channel_data_type", ImageChannel, "l:I",
   Op::ImageQueryFormat, {}, FirstChannelType},
  {"get_image_num_mip_levels", Direct, "l:I", Op::ImageQueryLevels},
  {"get_image_num_samples", Direct, "l:I", Op::ImageQuerySamples},

  {"__read_pipe_2", Direct, "l:Pvll", Op::ReadPipe},
  {"__write_pipe_2", Direct, "l:Wvll", Op::WritePipe},
  {"__read_pipe_2_bl", Direct, ".:Pvll", Op::ReadPipeBlockingINTEL},
  {"__write_pipe_2_bl", Direct, ".:Wvll", Op::WritePipeBlockingINTEL},
  {"__read_pipe_4", Direct, "l:PRlvll", Op::ReservedReadPipe},
  {"__write_pipe_4", Direct, "l:WRlvll", Op::ReservedWritePipe},
  {"__reserve_read_pipe", Direct, "R:Plll", Op::ReserveReadPipePackets},
  {"__reserve_write_pipe", Direct, "R:Wlll", Op::ReserveWritePipePackets},
  {"__commit_read_pipe", Direct, "-:PRll", Op::CommitReadPipe},
  {"__commit_write_pipe", Direct, "-:WRll", Op::CommitWritePipe},
  {"__work_group_reserve_read_pipe", Direct, "R:Plll",
   Op::GroupReserveReadPipePackets, WorkGroup},
  {"__work_group_reserve_write_pipe", Direct, "R:Wlll",
   Op::GroupReserveWritePipePackets, WorkGroup},
  {"__work_group_commit_read_pipe", Direct, "-:PRll",
   Op::GroupCommitReadPipe, WorkGroup},
  {"__work_group_commit_write_pipe", Direct, "-:WRll",
   Op::GroupCommitWritePipe, WorkGroup},
  {"__sub_group_reserve_read_pipe", Direct, "R:Plll",
   Op::GroupReserveReadPipePackets, SubGroup},
  {"__sub_group_reserve_write_pipe", Direct, "R:Wlll",
   Op::GroupReserveWritePipePackets, SubGroup},
  {"__sub_group_commit_read_pipe", Direct, "-:PRll",
   Op::GroupCommitReadPipe, SubGroup},
  {"__sub_group_commit_write_pipe", Direct, "-:WRll",
   Op::GroupCommitWritePipe, SubGroup},
  {"__get_pipe_num_packets_ro", Direct, "l:Pll", Op::GetNumPipePackets},
  {"__get_pipe_num_packets_wo", Direct, "l:Wll", Op::GetNumPipePackets},
  {"__get_pipe_max_packets_ro", Direct, "l:Pll", Op::GetMaxPipePackets},
  {"__get_pipe_max_packets_wo", Direct, "l:Wll", Op::GetMaxPipePackets},
  {"is_valid_reserve_id", Direct, "B:R", Op::IsValidReserveId},

  {"get_default_queue", Direct, "Q:", Op::GetDefaultQueue},
  {"enqueue_marker", Direct, "l:Qukp", Op::EnqueueMarker},
  {"retain_event", Direct, "-:D", Op::RetainEvent},
  {"release_event", Direct, "-:D", Op::ReleaseEvent},
  {"create_user_event", Direct, "D:", Op::CreateUserEvent},
  {"is_valid_event", Direct, "B:D", Op::IsValidEvent},
  {"set_user_event_status", Direct, "-:Dl", Op::SetUserEventStatus},
  {"capture_event_profiling_info", Direct, "-:Dlv",
   Op::CaptureEventProfilingInfo},
  {"ndrange_*", NDRange, "-:p.?..", Op::BuildNDRange},
  {"__enqueue_kernel_basic", Enqueue, "l:Qlppp", Op::EnqueueKernel},
  {"__enqueue_kernel_varargs", Enqueue, "l:Qlppplp", Op::EnqueueKernel},
  {"__enqueue_kernel_basic_events", Enqueue, "l:Qlplpppp", Op::EnqueueKernel},
  {"__enqueue_kernel_events_varargs", Enqueue, "l:Qlplpppplp",
   Op::EnqueueKernel},
  {"__get_kernel_work_group_size_impl", KernelQuery, "l:pp",
   Op::GetKernelWorkGroupSize},
  {"__get_kernel_preferred_work_group_size_multiple_impl", KernelQuery, "l:pp",
   Op::GetKernelPreferredWorkGroupSizeMultiple},
  {"__get_kernel_sub_group_count_for_ndrange_impl", KernelQuery, "l:ppp",
   Op::GetKernelNDrangeSubGroupCount},
  {"__get_kernel_max_sub_group_size_for_ndrange_impl", KernelQuery, "l:ppp",
   Op::GetKernelNDrangeMaxSubGroupSize},
};
// clang-format on

constexpr OpsByType None = {Op::Nop, Op::Nop, Op::Nop};
constexpr OpsByType ops(Op Float, Op Integer) {
  return {Float, Integer, Integer};
}
constexpr OpsByType bitwise(Op Integer) { return ops(Op::Nop, Integer); }

constexpr OperationRow Operations[] = {
    {"add", ops(Op::GroupFAdd, Op::GroupIAdd),
     ops(Op::GroupNonUniformFAdd, Op::GroupNonUniformIAdd),
     ops(Op::AtomicFAddEXT, Op::AtomicIAdd)},
    {"sub", None, None, ops(Op::AtomicFAddEXT, Op::AtomicISub)},
    {"mul", ops(Op::GroupFMulKHR, Op::GroupIMulKHR),
     ops(Op::GroupNonUniformFMul, Op::GroupNonUniformIMul), None},
    {"min",
     {Op::GroupFMin, Op::GroupSMin, Op::GroupUMin},
     {Op::GroupNonUniformFMin, Op::GroupNonUniformSMin,
      Op::GroupNonUniformUMin},
     {Op::AtomicFMinEXT, Op::AtomicSMin, Op::AtomicUMin}},
    {"max",
     {Op::GroupFMax, Op::GroupSMax, Op::GroupUMax},
     {Op::GroupNonUniformFMax, Op::GroupNonUniformSMax,
      Op::GroupNonUniformUMax},
     {Op::AtomicFMaxEXT, Op::AtomicSMax, Op::AtomicUMax}},
    {"and", bitwise(Op::GroupBitwiseAndKHR),
     bitwise(Op::GroupNonUniformBitwiseAnd), bitwise(Op::AtomicAnd)},
    {"or", bitwise(Op::GroupBitwiseOrKHR),
     bitwise(Op::GroupNonUniformBitwiseOr), bitwise(Op::AtomicOr)},
    {"xor", bitwise(Op::GroupBitwiseXorKHR),
     bitwise(Op::GroupNonUniformBitwiseXor), bitwise(Op::AtomicXor)},
    {"logical_and", bitwise(Op::GroupLogicalAndKHR),
     bitwise(Op::GroupNonUniformLogicalAnd), None},
    {"logical_or", bitwise(Op::GroupLogicalOrKHR),
     bitwise(Op::GroupNonUniformLogicalOr), None},
    {"logical_xor", bitwise(Op::GroupLogicalXorKHR),
     bitwise(Op::GroupNonUniformLogicalXor), None},
    {"xchg", None, None, ops(Op::AtomicExchange, Op::AtomicExchange)},
    {"cmpxchg", None, None, bitwise(Op::AtomicCompareExchange)},
    {"inc", None, None, bitwise(Op::AtomicIIncrement)},
    {"dec", None, None, bitwise(Op::AtomicIDecrement)},
};

struct FloatAlias {
  StringLiteral Name;
  spv::OpenCLStd Opcode;
};
constexpr FloatAlias FloatAliases[] = {{"max", spv::OpenCLStd::FmaxCommon},
                                       {"min", spv::OpenCLStd::FminCommon},
                                       {"clamp", spv::OpenCLStd::Fclamp}};

/// Parts of an instruction's name, and what the builtin has in their place.
constexpr std::pair<StringLiteral, StringLiteral> MotionSpellings[] = {
    {"best_inter_distortions", "best_inter_distortion"},
    {"minor_shape", "minor_shapes"},
    {"streamout_single_reference", "streamout"},
    {"streamout_dual_reference", "streamout"},
    {"configure_ipe_luma_chroma", "configure_ipe"},
    {"configure_ipe_luma", "configure_ipe"},
    {"multi_reference_interlaced", "multi_reference"},
    {"sic_set_bilinear", "sic_set_skc_bilinear"},
};

bool isPipe(const Type *Ty, spv::AccessQualifier Access) {
  return isOpaque(Ty, "Pipe") &&
         is_contained(cast<TargetExtType>(Ty)->int_params(), unsigned(Access));
}

bool fits(char Letter, const Type *Ty) {
  switch (Letter) {
  case 'n':
  case 'U':
    return Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy();
  case 'f':
    return Ty->isFPOrFPVectorTy();
  case 'i':
  case 'u':
    return Ty->isIntOrIntVectorTy();
  case 'b':
  case 'B':
  case 'l':
    return Ty->isIntegerTy();
  case 'x':
    return Ty->isVectorTy() && Ty->isIntOrIntVectorTy();
  case 'p':
  case 'k':
  case 'v':
    return Ty->isPointerTy();
  case '-':
    return Ty->isVoidTy();
  case 'I':
    return isOpaque(Ty, "Image") && ImageType::of(Ty);
  case 'P':
    return isPipe(Ty, spv::AccessQualifier::ReadOnly);
  case 'W':
    return isPipe(Ty, spv::AccessQualifier::WriteOnly);
  case '.':
  case '*':
    return true;
  default:
    return Ty == opaqueTypeFor(Ty->getContext(), Letter);
  }
}

} // namespace

Type *opaqueTypeFor(LLVMContext &Context, char Letter) {
  constexpr std::pair<char, StringLiteral> Names[] = {
      {'S', "ocl_sampler"},    {'E', "ocl_event"},    {'R', "ocl_reserveid"},
      {'Q', "ocl_queue"},      {'D', "ocl_clkevent"}, {'P', "__spirv_Pipe__0"},
      {'W', "__spirv_Pipe__1"}};
  for (auto [Known, Name] : Names)
    if (Known == Letter)
      return opaqueTypeNamed(Context, Name);
  return nullptr;
}

char BuiltinRow::paramLetter(unsigned Index) const {
  for (char Letter : Signature.substr(2))
    if (Letter == '*' || (Letter != '?' && Index-- == 0))
      return Letter;
  return 0;
}

bool BuiltinRow::accepts(const FunctionType &Ty) const {
  StringRef Letters = Signature.substr(2);
  if (Ty.getNumParams() < std::min(Letters.find_first_of("?*"), Letters.size()))
    return false;
  for (auto [Index, Param] : enumerate(Ty.params()))
    if (!fits(paramLetter(Index), Param))
      return false;
  return fits(resultLetter(), Ty.getReturnType());
}

ArrayRef<BuiltinRow> builtinRows() { return Rows; }
ArrayRef<OperationRow> operationRows() { return Operations; }

StringRef openCLName(StringRef Symbol) {
  if (Symbol.starts_with("_Z"))
    return unmangledName(Symbol);
  Symbol = Symbol.split('.').first;
  return Symbol.starts_with("__") || Symbol == "printf" ? Symbol : "";
}

const BuiltinRow *findBuiltin(StringRef Name) {
  const BuiltinRow *Longest = nullptr;
  for (const BuiltinRow &Row : Rows) {
    if (Row.Name == Name)
      return &Row;
    if (Row.Name.back() == '*' && Name.starts_with(Row.Name.drop_back()) &&
        (!Longest || Longest->Name.size() < Row.Name.size()))
      Longest = &Row;
  }
  return Longest;
}

std::optional<spv::FPRoundingMode> consumeRounding(StringRef &Name) {
  for (auto [Mode, Postfix] : enumerate(RoundingPostfixes))
    if (Name.consume_back(Postfix))
      return spv::FPRoundingMode(Mode);
  return std::nullopt;
}

StringRef roundingPostfix(std::optional<spv::FPRoundingMode> Mode) {
  if (!Mode || unsigned(*Mode) >= std::size(RoundingPostfixes))
    return "";
  return RoundingPostfixes[unsigned(*Mode)];
}

StringRef mathName(spv::OpenCLStd Opcode) {
  for (const FloatAlias &Alias : FloatAliases)
    if (Alias.Opcode == Opcode)
      return Alias.Name;
  StringRef Name = spv::lookup(Opcode)->name();
  return Name.starts_with("s_") || Name.starts_with("u_") ? Name.substr(2)
                                                          : Name;
}

std::optional<spv::OpenCLStd> findMath(StringRef Name, bool IsFloat,
                                       bool IsUnsigned) {
  using enum spv::OpenCLStd;
  if (!IsFloat) {
    SmallString<32> Prefixed({IsUnsigned ? "u_" : "s_", Name});
    if (auto Opcode = spv::parse<spv::OpenCLStd>(Prefixed.str()))
      return Opcode;
  }
  for (const FloatAlias &Alias : FloatAliases)
    if (Alias.Name == Name)
      return Alias.Opcode;
  auto Opcode = spv::parse<spv::OpenCLStd>(Name);
  if (!Opcode || mathName(*Opcode) != Name)
    return std::nullopt;
  if (is_contained({Select, Bitselect, Shuffle, Shuffle2}, *Opcode) ||
      IsFloat != is_contained({Clz, Ctz, Popcount, Rotate, Nan}, *Opcode))
    return Opcode;
  return std::nullopt;
}

std::string motionEstimationName(Op Opcode) {
  StringRef Official = spv::lookup(Opcode)->name();
  if (!Official.consume_front("SubgroupAvc") || !Official.consume_back("INTEL"))
    return {};
  std::string Name = snakeCase(Official);
  for (auto [Part, Spelling] : MotionSpellings)
    if (size_t At = Name.find(Part); At != std::string::npos)
      return Name.replace(At, Part.size(), Spelling);
  return Name;
}

std::optional<Op> findMotionEstimation(StringRef Name, unsigned NumOperands) {
  for (const spv::Token &Token : spv::tokensOf(spv::OperandKind::Op))
    if (Token.operands().size() == NumOperands + 2 && !Name.empty() &&
        motionEstimationName(Op(Token.Value)) == Name)
      return Op(Token.Value);
  return std::nullopt;
}

} // namespace spirv_bridge
