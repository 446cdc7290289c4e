// The builtin functions of OpenCL C and the instructions they stand for. The
// same rows serve both directions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BUILTINS_TABLE_H
#define SPIRV_BRIDGE_BUILTINS_TABLE_H

#include "Binary/Grammar.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class FunctionType;
class LLVMContext;
class Type;
} // namespace llvm

namespace spirv_bridge {

/// Builtins that one function rewrites.
enum class Family : uint8_t {
  /// The row's scope and group operation, then the arguments in their order.
  Direct,
  Prefetch,
  Printf,
  Relation,
  AnyOrAll,
  Dot,
  Conversion,
  BFloat16,
  VectorLoad,
  VectorStore,
  AddressCast,
  PointerFence,
  LegacyAtomic,
  Atomic,
  Barrier,
  Fence,
  AsyncCopy,
  Broadcast,
  Collective,
  BlockIO,
  MotionEstimation,
  Sampler,
  ImageRead,
  ImageWrite,
  ImageSize,
  ImageChannel,
  NDRange,
  Enqueue,
  KernelQuery,
};

struct BuiltinRow {
  /// A final '*' stands for any ending, which the family reads. Names that
  /// start with "__" are not mangled.
  llvm::StringLiteral Name;
  Family Kind;
  /// A letter for the result, a colon, and a letter for each parameter.
  /// Parameters after '?' are optional; a final '*' admits any further ones.
  ///   n number or vector     U the same, unsigned     f floating point
  ///   i integer or vector    u the same, unsigned     b integer as a boolean
  ///   l scalar integer       x vector of integers     B bool
  ///   p pointer              k const pointer          v void pointer
  ///   I image                S sampler                E event
  ///   P pipe to read         W pipe to write          R reservation
  ///   Q queue                D device event           - void
  ///   . anything
  llvm::StringLiteral Signature;
  /// Nop where the family chooses.
  spv::Op Opcode = spv::Op::Nop;
  std::optional<spv::Scope> Scope = {};
  /// A group operation, storage class, memory order, predicate or the like.
  std::optional<spv::Word> Detail = {};

  char resultLetter() const { return Signature[0]; }
  char paramLetter(unsigned Index) const;
  /// Whether a function of this type is the builtin, not a namesake.
  bool accepts(const llvm::FunctionType &Ty) const;
  /// What follows the row's prefix in FullName.
  llvm::StringRef ending(llvm::StringRef FullName) const {
    return FullName.substr(Name.rtrim('*').size());
  }
};

llvm::ArrayRef<BuiltinRow> builtinRows();

/// The type that a signature's letter stands for, if it is one opaque type.
llvm::Type *opaqueTypeFor(llvm::LLVMContext &Context, char Letter);

/// The name of the OpenCL C function that Symbol may be; empty if none.
llvm::StringRef openCLName(llvm::StringRef Symbol);

/// Null if Name has no row. Mathematics is looked up in the grammar instead.
const BuiltinRow *findBuiltin(llvm::StringRef Name);

/// An instruction for each kind of operand; Nop where there is none.
struct OpsByType {
  spv::Op Float, Signed, Unsigned;

  bool contains(spv::Op Opcode) const {
    return Opcode == Float || Opcode == Signed || Opcode == Unsigned;
  }
  bool needsUnsigned(spv::Op Opcode) const {
    return Opcode == Unsigned && Opcode != Signed;
  }
  spv::Op choose(bool IsFloat, bool IsUnsigned) const {
    return IsFloat ? Float : IsUnsigned ? Unsigned : Signed;
  }
};

/// The last word of the name of a reduction, a scan or an atomic update.
struct OperationRow {
  llvm::StringLiteral Name;
  OpsByType Uniform, NonUniform, Atomic;

  bool isLogical() const { return Name.starts_with("logical_"); }
};
llvm::ArrayRef<OperationRow> operationRows();

/// From the flags of local and global memory to their bits in SPIR-V.
inline constexpr unsigned FenceFlagsShift = 8;

/// Indexed by GroupOperation.
inline constexpr llvm::StringLiteral GroupOperationNames[] = {
    "reduce_", "scan_inclusive_", "scan_exclusive_", "clustered_reduce_"};

/// Indexed by FPRoundingMode.
inline constexpr llvm::StringLiteral RoundingPostfixes[] = {"_rte", "_rtz",
                                                            "_rtp", "_rtn"};

/// Removes a rounding postfix from the end of Name.
std::optional<spv::FPRoundingMode> consumeRounding(llvm::StringRef &Name);
/// Empty without a mode, or for one that OpenCL C lacks.
llvm::StringRef roundingPostfix(std::optional<spv::FPRoundingMode> Mode);

/// The OpenCL C function for an OpenCL.std instruction: "max" for u_max.
llvm::StringRef mathName(spv::OpenCLStd Opcode);
std::optional<spv::OpenCLStd> findMath(llvm::StringRef Name, bool IsFloat,
                                       bool IsUnsigned);

/// What follows "intel_sub_group_avc_" in the builtin for an instruction.
std::string motionEstimationName(spv::Op Opcode);
/// NumOperands tells apart the instructions that share a name.
std::optional<spv::Op> findMotionEstimation(llvm::StringRef Name,
                                            unsigned NumOperands);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_BUILTINS_TABLE_H
