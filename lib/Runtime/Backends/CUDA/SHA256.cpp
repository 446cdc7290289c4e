// SHA-256.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/CUDA/SHA256.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace spirv_bridge::core {
namespace {

constexpr size_t BlockSize = 64;
using State = std::array<uint32_t, 8>;

/// The fractions of the square and cube roots of the first primes.
struct Constants {
  Constants() {
    const auto Fraction = [](double Root) {
      return uint32_t(uint64_t(std::ldexp(Root, 32)));
    };
    for (unsigned Number = 2, Found = 0; Found < Rounds.size(); ++Number) {
      unsigned Divisor = 2;
      while (Number % Divisor != 0)
        ++Divisor;
      if (Divisor != Number)
        continue;
      if (Found < Initial.size())
        Initial[Found] = Fraction(std::sqrt(Number));
      Rounds[Found++] = Fraction(std::cbrt(Number));
    }
  }
  State Initial{};
  std::array<uint32_t, 64> Rounds{};
};

void absorb(State &Hash, const Constants &K, std::string_view Block) {
  using std::rotr;
  std::array<uint32_t, 64> W{};
  for (size_t I = 0; I < BlockSize; ++I)
    W[I / 4] = W[I / 4] << 8 | static_cast<unsigned char>(Block[I]);
  for (size_t I = 16; I < W.size(); ++I) {
    const uint32_t Far = W[I - 15], Near = W[I - 2];
    W[I] = W[I - 16] + (rotr(Far, 7) ^ rotr(Far, 18) ^ Far >> 3) + W[I - 7] +
           (rotr(Near, 17) ^ rotr(Near, 19) ^ Near >> 10);
  }
  State V = Hash;
  for (size_t I = 0; I < W.size(); ++I) {
    const auto [A, B, C, D, E, F, G, H] = V;
    const uint32_t First = H + (rotr(E, 6) ^ rotr(E, 11) ^ rotr(E, 25)) +
                           ((E & F) ^ (~E & G)) + K.Rounds[I] + W[I];
    const uint32_t Second = (rotr(A, 2) ^ rotr(A, 13) ^ rotr(A, 22)) +
                            ((A & B) ^ (A & C) ^ (B & C));
    V = {First + Second, A, B, C, D + First, E, F, G};
  }
  std::ranges::transform(Hash, V, Hash.begin(), std::plus());
}

} // namespace

std::string sha256(std::string_view Bytes) {
  static const Constants K;
  std::string Tail(Bytes.substr(Bytes.size() - (Bytes.size() % BlockSize)));
  Tail += '\x80';
  while ((Tail.size() + sizeof(uint64_t)) % BlockSize != 0)
    Tail += '\0';
  for (int Shift = 56; Shift >= 0; Shift -= 8)
    Tail += char(uint64_t(Bytes.size()) * 8 >> Shift);

  State Hash = K.Initial;
  for (std::string_view Rest : {Bytes, std::string_view(Tail)})
    for (; Rest.size() >= BlockSize; Rest.remove_prefix(BlockSize))
      absorb(Hash, K, Rest);
  std::string Text;
  for (const uint32_t Word : Hash)
    for (int Shift = 28; Shift >= 0; Shift -= 4)
      Text += "0123456789abcdef"[Word >> Shift & 15];
  return Text;
}

} // namespace spirv_bridge::core
