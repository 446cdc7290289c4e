// What the pointer operands of a builtin point to. One table serves the writer,
// which casts to these types, and the reader, which mangles them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BUILTINS_POINTEES_H
#define SPIRV_BRIDGE_BUILTINS_POINTEES_H

#include "Builtins/Builtins.h"
#include "Builtins/Classes.h"
#include "Builtins/Mangling.h"

namespace llvm {
class TargetExtType;
} // namespace llvm

namespace spirv_bridge {

enum class PointsTo : uint8_t {
  /// Any pointee means the same.
  Anything,

  // The instruction prescribes these.
  /// What the instruction reads or writes: its result, or else one operand.
  Value,
  ValueElement,
  /// As many 32-bit integers as the value has components.
  ValueAsInts,
  Bytes,
  Int,
  Half,
  Event,
  DeviceEvent,

  // The instruction prescribes a class, which each module declares for itself.
  NDRange,
  PipeStorage,

  // The instruction counts in the pointee, so the caller has to state it.
  Unit,
  /// A call that states none counts in the components of its matrix.
  MatrixUnit,
  /// Of a prefetch, which may fall back on bytes as it has no effect.
  PrefetchUnit,
};

struct PointeeRule {
  PointsTo Kind = PointsTo::Anything;
  /// The operand that is the value, if there is no result; -1 for the last.
  int8_t ValueOperand = -1;
  /// Whether the pointer must be typed: an untyped one would lose a size, or
  /// the specification or the validator does not admit it.
  bool NeedsType = false;

  bool isUnit() const { return Kind >= PointsTo::Unit; }
};

/// Operand counts from 0, and does not count a result in memory.
PointeeRule pointeeRule(const SPIRVBuiltin &Builtin, unsigned Operand);

/// A pointee that the input leaves no doubt about, or none. Only such a one may
/// decide a size, a stride or an overload. An inferred pointee is a plain
/// llvm::Type, and cannot be made into one of these.
class KnownPointee {
public:
  KnownPointee() = default;

  /// From the instruction's definition and the types of one use of it.
  static KnownPointee prescribed(PointeeRule Rule, llvm::Type *Result,
                                 llvm::ArrayRef<llvm::Type *> Operands);
  /// From a mangled name.
  static KnownPointee stated(const ParamType &Param, ModuleClasses &Classes);
  /// From the attribute sret or byval.
  static KnownPointee attributed(const llvm::CallInst &Call, unsigned Index);
  /// The type of a variable that holds one number, which is all that a pointer
  /// to it can count in.
  static KnownPointee numberAt(const llvm::Value *Pointer);
  /// The cooperative matrix that the IR declares or accesses at an address.
  static KnownPointee matrixAt(const llvm::Value *Pointer,
                               const llvm::Module &M);
  /// The pointee of parameter Index of F, a declaration of Builtin, by the
  /// table or else by Params, which F's name gives.
  static KnownPointee ofParameter(const llvm::Function &F,
                                  const SPIRVBuiltin &Builtin,
                                  llvm::ArrayRef<ParamType> Params,
                                  unsigned Index, ModuleClasses &Classes);

  explicit operator bool() const { return Ty; }
  llvm::Type *type() const { return Ty; }

private:
  explicit KnownPointee(llvm::Type *Ty) : Ty(Ty) {}

  llvm::Type *Ty = nullptr;
};

/// Refuses Call, which counts in a pointee that Params leave unknown.
[[noreturn]] void failForUnit(const llvm::CallInst &Call,
                              llvm::ArrayRef<ParamType> Params);

/// The name of the class that PointsTo::NDRange stands for.
inline constexpr llvm::StringLiteral NDRangeClass = "ndrange_t";

/// Whether Ty is a number or a vector of them.
bool isNumeric(const llvm::Type *Ty);

/// Null unless Ty is a cooperative matrix.
llvm::TargetExtType *asMatrix(llvm::Type *Ty);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_BUILTINS_POINTEES_H
