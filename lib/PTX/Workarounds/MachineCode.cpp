// Most of these are valid PTX that NVIDIA's assembler (CUDA 13.0) gets wrong.
// Instruction selection makes such PTX from many kinds of IR, so the rewrites
// are of machine IR. LLVM does not install NVPTX's headers: an opcode is known
// by its name, and a replacement is inline PTX.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Workarounds/Workarounds.h"

#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

bool startsWithAny(StringRef Name, ArrayRef<StringLiteral> Starts) {
  return any_of(Starts,
                [&](StringRef Start) { return Name.starts_with(Start); });
}

bool isIntegerMinimumOrMaximum(StringRef Name) {
  return startsWithAny(Name, {"SMIN", "SMAX", "UMIN", "UMAX"}) ||
         Name.contains("_RELU_S");
}

class Code {
public:
  explicit Code(MachineFunction &F)
      : F(F), Registers(F.getRegInfo()),
        Opcodes(*F.getSubtarget().getInstrInfo()) {}

  void rewrite(MachineInstr &I);

  // When a replacement is needed.
  bool always(const MachineInstr &) { return true; }
  bool operandMeetsConstant(const MachineInstr &I);
  bool isAllOnesThatMayMeetOne(const MachineInstr &I);
  bool showsItsBits(const MachineInstr &I);
  bool feedsMinimumOrMaximum(const MachineInstr &I);
  bool looksLikeRotation(const MachineInstr &I);
  bool isBitConvertedAsFloat(const MachineInstr &I);
  bool mayBecomeLowHalf(const MachineInstr &I);

private:
  StringRef nameOf(const MachineInstr &I) const {
    return Opcodes.getName(I.getOpcode());
  }
  void insertPTX(MachineInstr &Before, const Twine &Text, Register Result,
                 ArrayRef<MachineOperand> Operands);
  void maskNarrowStore(MachineInstr &Store);

  MachineFunction &F;
  MachineRegisterInfo &Registers;
  const TargetInstrInfo &Opcodes;
  std::optional<bool> HasFloatOne;
};

struct Replacement {
  StringLiteral Opcode;
  bool (Code::*IsNeeded)(const MachineInstr &);
  /// $0 is the result, and the operands follow.
  StringLiteral PTX;
};

constexpr StringLiteral HiddenUnsignedHighProduct =
    "mul.hi.u32 $0, $1, $2; prmt.b32 $0, $0, 0, 0x3210;";
constexpr StringLiteral HiddenSignedHighProduct =
    "mul.hi.s32 $0, $1, $2; prmt.b32 $0, $0, 0, 0x3210;";

constexpr Replacement Replacements[] = {
    // negated-short, the assembler's fault: it computes in 32 bits and forgets
    // to cut the result, so -32768 becomes +32768 for whatever reads it next.
    {"NEG_S16", &Code::always, "mul.lo.s16 $0, $1, -1;"},
    {"ABS_S16", &Code::always,
     "{ .reg .b32 wide; cvt.s32.s16 wide, $1; abs.s32 wide, wide; "
     "cvt.u16.u32 $0, wide; }"},

    // packed-sum, the assembler's fault: if only the low half of the sum is
    // used, a constant in it is taken for 0.
    {"ADD16x2", &Code::always,
     "{ .reg .b16 half<4>; mov.b32 {half0, half1}, $1; "
     "mov.b32 {half2, half3}, $2; add.s16 half0, half0, half2; "
     "add.s16 half1, half1, half3; mov.b32 $0, {half0, half1}; }"},

    // known-complement, the assembler's fault: on the path where x == 20, it
    // replaces ~x by 20.
    {"NOT_b32", &Code::operandMeetsConstant, "sub.s32 $0, -1, $1;"},
    {"NOT_b64", &Code::operandMeetsConstant, "sub.s64 $0, -1, $1;"},

    // one-or-all-ones, the assembler's fault: where paths join, it takes 1.0f
    // and 0xffffffff for one value. It does not fold this way to make the
    // latter.
    {"MOV_B32_i", &Code::isAllOnesThatMayMeetOne,
     "prmt.b32 $0, 128, 0, 0x8888;"},
    {"MOV_F32_i", &Code::isAllOnesThatMayMeetOne,
     "prmt.b32 $0, 128, 0, 0x8888;"},

    // negated-maximum, the assembler's fault: max(max(x, -x), y) loses the
    // minus.
    // It does not look through a permutation that leaves all bytes in place.
    {"NEG_S32", &Code::feedsMinimumOrMaximum,
     "neg.s32 $0, $1; prmt.b32 $0, $0, 0, 0x3210;"},

    // false-rotation, the assembler's fault: it takes (x << 1) + (x >> 63) for
    // a rotation even if the second shift is signed, or is subtracted.
    {"SRL64_ri", &Code::looksLikeRotation,
     "{ .reg .b32 low, high; shr.u64 $0, $1, $2; mov.b64 {low, high}, $0; "
     "prmt.b32 low, low, 0, 0x3210; mov.b64 $0, {low, high}; }"},
    {"SRA64_ri", &Code::looksLikeRotation,
     "{ .reg .b32 low, high; shr.s64 $0, $1, $2; mov.b64 {low, high}, $0; "
     "prmt.b32 low, low, 0, 0x3210; mov.b64 $0, {low, high}; }"},

    // bit-as-float, the assembler's fault: it may take a choice of the words 1
    // and 0 for 1.0f and 0.0f, and drop their conversion to an integer.
    {"SELP_b32ii", &Code::isBitConvertedAsFloat,
     "selp.b32 $0, $1, $2, $3; prmt.b32 $0, $0, 0, 0x3210;"},

    // high-product-borrow, the assembler's fault: in `(ulong)mul_hi(a, b) - y`
    // it negates y's low half apart, and borrows from the high one if it is 0.
    {"MUL_HI_U32rr", &Code::mayBecomeLowHalf, HiddenUnsignedHighProduct},
    {"MUL_HI_U32ri", &Code::mayBecomeLowHalf, HiddenUnsignedHighProduct},
    {"MUL_HI_S32rr", &Code::mayBecomeLowHalf, HiddenSignedHighProduct},
    {"MUL_HI_S32ri", &Code::mayBecomeLowHalf, HiddenSignedHighProduct},

    // sign-of-nan, LLVM 22's fault: IR's fneg and fabs only change the sign
    // bit, and LLVM makes them of integer code too. PTX's lose a NaN's bits.
    {"FNEG_Hf16", &Code::showsItsBits, "xor.b16 $0, $1, 0x8000;"},
    {"FNEG_Hbf16", &Code::showsItsBits, "xor.b16 $0, $1, 0x8000;"},
    {"FNEG_Hf16x2", &Code::showsItsBits, "xor.b32 $0, $1, 0x80008000;"},
    {"FNEG_Hbf16x2", &Code::showsItsBits, "xor.b32 $0, $1, 0x80008000;"},
    {"NEG_F16", &Code::showsItsBits, "xor.b16 $0, $1, 0x8000;"},
    {"NEG_BF16", &Code::showsItsBits, "xor.b16 $0, $1, 0x8000;"},
    {"NEG_F16x2", &Code::showsItsBits, "xor.b32 $0, $1, 0x80008000;"},
    {"NEG_BF16x2", &Code::showsItsBits, "xor.b32 $0, $1, 0x80008000;"},
    {"FNEGf32", &Code::showsItsBits, "xor.b32 $0, $1, 0x80000000;"},
    {"FNEGf64", &Code::showsItsBits, "xor.b64 $0, $1, 0x8000000000000000;"},
    {"FABS_Hf16", &Code::showsItsBits, "and.b16 $0, $1, 0x7fff;"},
    {"FABS_Hbf16", &Code::showsItsBits, "and.b16 $0, $1, 0x7fff;"},
    {"FABS_Hf16x2", &Code::showsItsBits, "and.b32 $0, $1, 0x7fff7fff;"},
    {"FABS_Hbf16x2", &Code::showsItsBits, "and.b32 $0, $1, 0x7fff7fff;"},
    {"FABSf32", &Code::showsItsBits, "and.b32 $0, $1, 0x7fffffff;"},
    {"FABSf64", &Code::showsItsBits, "and.b64 $0, $1, 0x7fffffffffffffff;"},
};

bool Code::operandMeetsConstant(const MachineInstr &I) {
  // The condition is the last operand of a comparison.
  constexpr int64_t Equal = 0, NotEqual = 1;
  return any_of(Registers.use_nodbg_instructions(I.getOperand(1).getReg()),
                [&](const MachineInstr &User) {
                  return nameOf(User).starts_with("SETP_i") &&
                         !nameOf(User).ends_with("rr") &&
                         is_contained({Equal, NotEqual},
                                      User.getOperand(3).getImm());
                });
}

bool Code::feedsMinimumOrMaximum(const MachineInstr &I) {
  return any_of(Registers.use_nodbg_instructions(I.getOperand(0).getReg()),
                [&](const MachineInstr &User) {
                  return isIntegerMinimumOrMaximum(nameOf(User));
                });
}

bool Code::looksLikeRotation(const MachineInstr &I) {
  return any_of(
      Registers.use_nodbg_instructions(I.getOperand(1).getReg()),
      [&](const MachineInstr &User) {
        return nameOf(User) == "SHL64_ri" &&
               User.getOperand(2).getImm() + I.getOperand(2).getImm() == 64;
      });
}

bool Code::isBitConvertedAsFloat(const MachineInstr &I) {
  return (I.getOperand(1).getImm() | I.getOperand(2).getImm()) == 1 &&
         any_of(Registers.use_nodbg_instructions(I.getOperand(0).getReg()),
                [&](const MachineInstr &User) {
                  return User.isInlineAsm()
                             ? StringRef(User.getOperand(0).getSymbolName())
                                   .contains(".f32")
                             : nameOf(User).starts_with("CVT_") &&
                                   nameOf(User).ends_with("_f32");
                });
}

/// False for the usual divisions by a constant, which go on in 32 bits.
bool Code::mayBecomeLowHalf(const MachineInstr &I) {
  constexpr StringLiteral Narrow[] = {"SRL32_ri", "SRA32_ri",   "ADD32",
                                      "SUB32",    "MAD_LO_S32", "MULT32"};
  return any_of(Registers.use_nodbg_instructions(I.getOperand(0).getReg()),
                [&](const MachineInstr &User) {
                  return !startsWithAny(nameOf(User), Narrow);
                });
}

/// Those of the constant that I puts in a register of 32 bits.
std::optional<uint32_t> bitsMovedBy(const MachineInstr &I, StringRef Name) {
  if (Name == "MOV_B32_i")
    return I.getOperand(1).getImm();
  if (Name == "MOV_F32_i")
    return I.getOperand(1)
        .getFPImm()
        ->getValue()
        .bitcastToAPInt()
        .getZExtValue();
  return std::nullopt;
}

bool Code::isAllOnesThatMayMeetOne(const MachineInstr &I) {
  if (bitsMovedBy(I, nameOf(I)) != ~0U)
    return false;
  if (!HasFloatOne)
    HasFloatOne = any_of(F, [&](const MachineBasicBlock &Block) {
      return any_of(Block, [&](const MachineInstr &Other) {
        return bitsMovedBy(Other, nameOf(Other)) == bit_cast<uint32_t>(1.0F);
      });
    });
  return *HasFloatOne;
}

/// Whether anything but floating-point arithmetic may read the result. There,
/// PTX's own instruction costs nothing and a NaN's bits are lost anyway.
bool Code::showsItsBits(const MachineInstr &I) {
  constexpr StringLiteral Passing[] = {"PHI", "SELP_", "FNEG", "FABS"};
  constexpr StringLiteral Computing[] = {"F",      "MIN_",    "MAX_",
                                         "SETP_f", "SETP_bf", "INT_NVVM_"};
  SmallPtrSet<const MachineInstr *, 8> Seen;
  SmallVector<const MachineInstr *> Work = {&I};
  while (!Work.empty())
    for (const MachineInstr &User : Registers.use_nodbg_instructions(
             Work.pop_back_val()->getOperand(0).getReg())) {
      StringRef Name = nameOf(User);
      if (startsWithAny(Name, Passing)) {
        if (Seen.insert(&User).second)
          Work.push_back(&User);
      } else if (!startsWithAny(Name, Computing) && !Name.contains("_APPROX") &&
                 !(Name.starts_with("CVT_") &&
                   Name.rsplit('_').second.contains('f'))) {
        return true;
      }
    }
  return false;
}

void Code::insertPTX(MachineInstr &Before, const Twine &Text, Register Result,
                     ArrayRef<MachineOperand> Operands) {
  using Kind = InlineAsm::Kind;
  MachineInstrBuilder PTX =
      BuildMI(*Before.getParent(), Before, Before.getDebugLoc(),
              Opcodes.get(TargetOpcode::INLINEASM))
          .addExternalSymbol(F.createExternalSymbolName(Text.str()))
          .addImm(0)
          .addImm(InlineAsm::Flag(Kind::RegDef, 1))
          .addDef(Result);
  for (const MachineOperand &Operand : Operands)
    if (Operand.isReg()) {
      Registers.clearKillFlags(Operand.getReg());
      PTX.addImm(InlineAsm::Flag(Kind::RegUse, 1)).addUse(Operand.getReg());
    } else if (Operand.isImm()) {
      PTX.addImm(InlineAsm::Flag(Kind::Imm, 1)).addImm(Operand.getImm());
    }
}

/// narrow-store, the assembler's fault: a store may take the low bits of a
/// wider register. But if that was computed as a float, its value is converted
/// instead, and the low byte of 1.5 becomes 1.
void Code::maskNarrowStore(MachineInstr &Store) {
  // After the values: order, scope, address space, width, base and offset.
  unsigned NumValues = Store.getNumExplicitOperands() - 6;
  unsigned Stored = Store.getOperand(NumValues + 3).getImm();
  constexpr StringLiteral OnIntegers[] = {"ADD",  "SUB", "MUL",   "MAD",  "AND",
                                          "OR",   "XOR", "SHL",   "SRL",  "SRA",
                                          "PRMT", "BFE", "CVT_u", "CVT_s"};
  for (MachineOperand &Operand :
       MutableArrayRef(Store.operands_begin(), NumValues)) {
    if (!Operand.isReg())
      continue;
    Register Value = Operand.getReg();
    unsigned Held =
        Registers.getTargetRegisterInfo()->getRegSizeInBits(Value, Registers);
    const MachineInstr *Source = Registers.getVRegDef(Value);
    if (Held <= Stored ||
        (Source && startsWithAny(nameOf(*Source), OnIntegers)))
      continue;
    Register Masked = Registers.cloneVirtualRegister(Value);
    insertPTX(Store, "cvt.u" + Twine(Held) + ".u" + Twine(Stored) + " $0, $1;",
              Masked, Operand);
    Operand.setReg(Masked);
  }
}

/// short-minimum, the assembler's fault: it joins a minimum or maximum of 16
/// bits with a comparison of the result, or with the next maximum, and then
/// mixes up the halves of the register. So each half is computed in 32 bits.
/// Empty for another opcode.
std::string widenedMinimum(StringRef Opcode) {
  bool IsMinimum = Opcode.take_front(4).contains("MIN");
  if (!Opcode.contains("16") || !isIntegerMinimumOrMaximum(Opcode))
    return "";
  auto OfHalves = [&](StringRef Into, StringRef Other) {
    return formatv("cvt.{0}32.{0}16 x, {1}; cvt.{0}32.{0}16 y, {2}; {3}.{0}32 "
                   "x, x, y; {4}cvt.u16.u32 {1}, x; ",
                   Opcode[0] == 'U' ? "u" : "s", Into, Other,
                   IsMinimum ? "min" : "max",
                   Opcode.contains("RELU") ? "max.s32 x, x, 0; " : "")
        .str();
  };
  std::string Start = "{ .reg .b16 a, b, c, d; .reg .b32 x, y; ";
  if (!Opcode.ends_with("x2"))
    return Start + "mov.b16 a, $1; mov.b16 b, $2; " + OfHalves("a", "b") +
           "mov.b16 $0, a; }";
  return Start + "mov.b32 {a, c}, $1; mov.b32 {b, d}, $2; " +
         OfHalves("a", "b") + OfHalves("c", "d") + "mov.b32 $0, {a, c}; }";
}

/// float-to-short, the assembler's fault: it knows that the conversion fills
/// the register, but may copy only its low half, and then compare all of it.
/// Empty for another opcode.
std::string widenedConversion(StringRef Opcode) {
  auto [Start, From] = Opcode.rsplit('_');
  if (!is_contained({"CVT_s16", "CVT_u16"}, Start) || !From.contains('f'))
    return "";
  return ("{ .reg .b32 wide; cvt.rzi." + Start.substr(4, 1) + "32." + From +
          " wide, $1; cvt.u16.u32 $0, wide; }")
      .str();
}

void Code::rewrite(MachineInstr &I) {
  StringRef Name = nameOf(I);
  if (Name.starts_with("ST_i") || Name.starts_with("STV_i"))
    return maskNarrowStore(I);
  std::string PTX = widenedMinimum(Name) + widenedConversion(Name);
  for (const Replacement &Row : Replacements)
    if (Name == Row.Opcode && (this->*Row.IsNeeded)(I))
      PTX = Row.PTX;
  if (PTX.empty())
    return;
  insertPTX(I, PTX, I.getOperand(0).getReg(),
            ArrayRef(I.operands_begin() + 1, I.operands_end()));
  I.eraseFromParent();
}

struct MachineWorkarounds : MachineFunctionPass {
  MachineWorkarounds() : MachineFunctionPass(ID) {}
  StringRef getPassName() const override { return "Workarounds"; }
  bool runOnMachineFunction(MachineFunction &F) override {
    Code Whole(F);
    for (MachineBasicBlock &Block : F)
      for (MachineInstr &I : make_early_inc_range(Block))
        Whole.rewrite(I);
    return true;
  }

  static inline char ID = 0;
};

} // namespace

Pass *createMachineWorkarounds() { return new MachineWorkarounds; }

} // namespace spirv_bridge::ptx
