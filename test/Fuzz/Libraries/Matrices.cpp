// Eigen, on integers, whose results no rounding can change.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Program.h"

#define EIGEN_DONT_VECTORIZE
#define EIGEN_NO_CPUID
#include <eigen3/Eigen/Dense>

using Matrix = Eigen::Matrix<uint32_t, 4, 4>;

static const Matrix Weights = Matrix::Identity() * 3 + Matrix::Ones();

void compute(uint32_t *Out, const uint32_t *In) {
  Eigen::Map<const Matrix> A(In), B(In + 16);
  Eigen::Map<Matrix> Product(Out);
  Product = A * B.transpose() + Weights;
  Out[16] = Product.determinant();
  Out[17] = Product(Eigen::all, Eigen::last).maxCoeff();
}
