// Index spaces. As in SYCL, the last dimension varies fastest: it is the
// kernel's x.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_RANGE_HPP
#define SPIRV_BRIDGE_RUNTIME_RANGE_HPP

#include <array>
#include <cstddef>
#include <optional>
#include <type_traits>

#pragma GCC visibility push(default)
namespace spirv_bridge::runtime {

namespace detail {

template <int Dimensions> class extents {
  static_assert(Dimensions >= 1 && Dimensions <= 3);

public:
  extents() = default;
  template <class... Sizes,
            std::enable_if_t<sizeof...(Sizes) == Dimensions &&
                                 (std::is_integral_v<Sizes> && ...),
                             int> = 0>
  extents(Sizes... Each) : Values{static_cast<std::size_t>(Each)...} {}

  std::size_t get(int Dimension) const { return Values.at(Dimension); }
  std::size_t operator[](int Dimension) const { return get(Dimension); }
  std::size_t &operator[](int Dimension) { return Values.at(Dimension); }

  /// The values in the order x, y, z, with `Rest` for those beyond them.
  std::array<std::size_t, 3> xyz(std::size_t Rest) const {
    std::array<std::size_t, 3> Result{Rest, Rest, Rest};
    for (int I = 0; I < Dimensions; ++I)
      Result[I] = Values[Dimensions - 1 - I];
    return Result;
  }

private:
  std::array<std::size_t, Dimensions> Values{};
};

} // namespace detail

template <int Dimensions = 1> class range : public detail::extents<Dimensions> {
public:
  using detail::extents<Dimensions>::extents;

  std::size_t size() const {
    const auto Each = this->xyz(1);
    return Each[0] * Each[1] * Each[2];
  }
};
template <class... Sizes> range(Sizes...) -> range<sizeof...(Sizes)>;

template <int Dimensions = 1> class id : public detail::extents<Dimensions> {
public:
  using detail::extents<Dimensions>::extents;
};
template <class... Sizes> id(Sizes...) -> id<sizeof...(Sizes)>;

template <int Dimensions = 1> class nd_range {
public:
  nd_range(range<Dimensions> Global, range<Dimensions> Local,
           id<Dimensions> Offset = {})
      : Global(Global), Local(Local), Offset(Offset) {}

  range<Dimensions> get_global_range() const { return Global; }
  range<Dimensions> get_local_range() const { return Local; }
  id<Dimensions> get_offset() const { return Offset; }

private:
  range<Dimensions> Global, Local;
  id<Dimensions> Offset;
};

/// A launch in the drivers' order, x first. Ranges convert to it.
struct launch_shape {
  launch_shape() = default;
  template <int N>
  launch_shape(const range<N> &Range) : dimensions(N), global(Range.xyz(1)) {}
  template <int N>
  launch_shape(const nd_range<N> &Range)
      : dimensions(N), global(Range.get_global_range().xyz(1)),
        local(Range.get_local_range().xyz(1)),
        offset(Range.get_offset().xyz(0)) {}

  unsigned dimensions = 1;
  std::array<std::size_t, 3> global{1, 1, 1};
  /// Empty: the size that the kernel requires, or else the driver's choice.
  std::optional<std::array<std::size_t, 3>> local;
  std::array<std::size_t, 3> offset{0, 0, 0};
};

} // namespace spirv_bridge::runtime
#pragma GCC visibility pop

#endif
