// Linear algebra. A matrix is an array of its column vectors.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reader/ModuleReader.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

FixedVectorType *floatVector(Type *Ty) {
  if (!Ty->isVectorTy() || !Ty->isFPOrFPVectorTy())
    fail("expected a floating-point vector, not " + toString(*Ty));
  return cast<FixedVectorType>(Ty);
}

/// A vector counts as a matrix of one column.
struct Shape {
  Type *Scalar;
  unsigned Rows, Columns = 1;

  explicit Shape(Type *Ty) {
    if (Ty->isArrayTy()) {
      Columns = std::min<uint64_t>(Ty->getArrayNumElements(), UINT_MAX);
      Ty = Ty->getArrayElementType();
    }
    Rows = floatVector(Ty)->getNumElements();
    Scalar = Ty->getScalarType();
    if (Columns == 0 || Columns > limit::VectorLength)
      fail("a matrix must have 1 to " + Twine(limit::VectorLength) +
           " columns");
  }

  uint64_t size() const { return uint64_t(Rows) * Columns; }
};

class MatrixBuilder {
public:
  explicit MatrixBuilder(IRBuilderBase &B) : B(B) {}

  /// The matrix of type Ty whose columns Column makes in turn.
  Value *matrix(Type *Ty, function_ref<Value *(unsigned)> Column) {
    Value *Result = PoisonValue::get(Ty);
    for (unsigned Index = 0; Index < Ty->getArrayNumElements(); ++Index)
      Result = B.CreateInsertValue(Result, Column(Index), Index);
    return Result;
  }

  /// The sum of the vectors that Term makes, weighted by those of Weights.
  Value *combine(Type *Ty, Value *Weights,
                 function_ref<Value *(unsigned)> Term) {
    Value *Sum = Constant::getNullValue(Ty);
    for (unsigned Index = 0; Index < lengthOf(Weights->getType()); ++Index) {
      Value *Weight = splat(Ty, component(Weights, Index));
      Value *Product = B.CreateFMul(Weight, Term(Index));
      Sum = B.CreateFAdd(Sum, Product);
    }
    return Sum;
  }

  Value *timesVector(Value *Matrix, Value *Vector) {
    return combine(
        Matrix->getType()->getArrayElementType(), Vector,
        [&](unsigned Index) { return B.CreateExtractValue(Matrix, Index); });
  }

  Value *vectorTimes(Type *Ty, Value *Vector, Value *Matrix) {
    return combine(Ty, Vector, [&](unsigned Row) {
      Value *Result = PoisonValue::get(Ty);
      for (unsigned Index = 0; Index < lengthOf(Ty); ++Index)
        Result = B.CreateInsertElement(
            Result, component(B.CreateExtractValue(Matrix, Index), Row),
            B.getInt32(Index));
      return Result;
    });
  }

  Value *transpose(Type *Ty, Value *Matrix) {
    Type *RowType = Ty->getArrayElementType();
    SmallVector<Value *, 4> Columns;
    for (unsigned Index = 0; Index < lengthOf(RowType); ++Index)
      Columns.push_back(B.CreateExtractValue(Matrix, Index));
    return matrix(Ty, [&](unsigned Row) {
      Value *Result = PoisonValue::get(RowType);
      for (auto [Index, Column] : enumerate(Columns))
        Result = B.CreateInsertElement(Result, component(Column, Row), Index);
      return Result;
    });
  }

  Value *splat(Type *Ty, Value *Scalar) {
    return B.CreateVectorSplat(lengthOf(Ty), Scalar);
  }
  Value *component(Value *Vector, unsigned Index) {
    return B.CreateExtractElement(Vector, B.getInt32(Index));
  }

private:
  static unsigned lengthOf(Type *Vector) {
    return cast<FixedVectorType>(Vector)->getNumElements();
  }

  IRBuilderBase &B;
};

} // namespace

Value *ModuleReader::readMatrix(spv::Instruction Inst) {
  Op Opcode = Inst.opcode();
  if (Opcode != Op::Transpose &&
      (Opcode < Op::VectorTimesScalar || Opcode > Op::OuterProduct))
    return nullptr;
  Type *Ty = type(Inst[1]);
  if (Ty->isTargetExtTy())
    return readAsBuiltin(Inst);

  Shape Result(Ty);
  if (Ty->isVectorTy() !=
      is_contained(
          {Op::VectorTimesScalar, Op::VectorTimesMatrix, Op::MatrixTimesVector},
          Opcode))
    fail("the result cannot have the type " + toString(*Ty));
  auto Vector = [&](unsigned Length) {
    return FixedVectorType::get(Result.Scalar, Length);
  };
  auto Matrix = [&](unsigned Rows, unsigned Columns) {
    return ArrayType::get(Vector(Rows), Columns);
  };
  // The first operand gives the length of the sums in a product.
  Shape Left(type(typeIdOf(Inst[3])));
  spend(Left.size() * Result.Columns + Result.size() * Left.Rows);
  Type *Column = Vector(Result.Rows);
  MatrixBuilder Build(B);
  auto Factor = [&] {
    return Build.splat(Column, operand(Inst[4], Result.Scalar));
  };

  switch (Opcode) {
  case Op::Transpose:
    return Build.transpose(
        Ty, operand(Inst[3], Matrix(Result.Columns, Result.Rows)));
  case Op::VectorTimesScalar: {
    Value *X = operand(Inst[3], Ty);
    return B.CreateFMul(X, Factor());
  }
  case Op::MatrixTimesScalar: {
    Value *X = operand(Inst[3], Ty), *Splat = Factor();
    return Build.matrix(Ty, [&](unsigned Index) {
      return B.CreateFMul(B.CreateExtractValue(X, Index), Splat);
    });
  }
  case Op::VectorTimesMatrix: {
    Value *X = operand(Inst[3], Vector(Left.Rows));
    return Build.vectorTimes(Ty, X,
                             operand(Inst[4], Matrix(Left.Rows, Result.Rows)));
  }
  case Op::MatrixTimesVector: {
    Value *X = operand(Inst[3], Matrix(Result.Rows, Left.Columns));
    return Build.timesVector(X, operand(Inst[4], Vector(Left.Columns)));
  }
  case Op::MatrixTimesMatrix: {
    Value *X = operand(Inst[3], Matrix(Result.Rows, Left.Columns));
    Value *Y = operand(Inst[4], Matrix(Left.Columns, Result.Columns));
    return Build.matrix(Ty, [&](unsigned Index) {
      return Build.timesVector(X, B.CreateExtractValue(Y, Index));
    });
  }
  default: {
    Value *X = operand(Inst[3], Column);
    Value *Y = operand(Inst[4], Vector(Result.Columns));
    return Build.matrix(Ty, [&](unsigned Index) {
      return B.CreateFMul(X, Build.splat(Column, Build.component(Y, Index)));
    });
  }
  }
}

} // namespace spirv_bridge
