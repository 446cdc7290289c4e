// The functions newer than glibc 2.34 that the static LLVM, libstdc++ and
// libgcc call. With these linked in, what is built on Debian 12 also runs on
// Ubuntu 22.04 and RHEL 9. test/Package/archive.test finds any that is missing.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <dlfcn.h>
#include <link.h>
#include <span>

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

#if __GLIBC_PREREQ(2, 36)
#include <sys/random.h>

extern "C" [[gnu::visibility("hidden")]] uint32_t arc4random() noexcept {
  uint32_t Value = 0;
  while (getrandom(&Value, sizeof Value, 0) < 0)
    if (errno != EINTR)
      std::abort(); // As glibc's does: it has no way to report a failure.
  return Value;
}
#endif

#if __GLIBC_PREREQ(2, 35)
namespace {

struct Search {
  uintptr_t Address;
  dl_find_object *Result;
};

int searchObject(dl_phdr_info *Object, size_t, void *Data) {
  const auto &[Address, Result] = *static_cast<Search *>(Data);
  const std::span Segments(Object->dlpi_phdr, Object->dlpi_phnum);
  if (std::ranges::none_of(Segments, [&](const auto &Each) {
        return Each.p_type == PT_LOAD &&
               Address - Object->dlpi_addr - Each.p_vaddr < Each.p_memsz;
      }))
    return 0;
  *Result = {};
  for (const auto &Each : Segments)
    if (Each.p_type == PT_GNU_EH_FRAME)
      Result->dlfo_eh_frame = // NOLINTNEXTLINE(performance-no-int-to-ptr)
          reinterpret_cast<void *>(Object->dlpi_addr + Each.p_vaddr);
  return 1;
}

} // namespace

/// Sets only what the unwinder reads: the frame table that covers the address.
extern "C" [[gnu::visibility("hidden")]] int
_dl_find_object(void *Address, dl_find_object *Result) noexcept {
  Search Wanted{reinterpret_cast<uintptr_t>(Address), Result};
  return dl_iterate_phdr(searchObject, &Wanted) ? 0 : -1;
}
#endif

// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
