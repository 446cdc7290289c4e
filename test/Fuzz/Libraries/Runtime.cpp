// The little of C's and C++'s run-time libraries that the programs call.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Program.h"

#include <cstddef>

namespace {

constexpr size_t Alignment = 16;
alignas(Alignment) char Heap[1 << 20];
size_t Used;

} // namespace

extern "C" {

void run(uint32_t *Out, const uint32_t *In) {
  Used = 0;
  compute(Out, In);
}

void *malloc(size_t Size) {
  Size = (Size + Alignment - 1) / Alignment * Alignment;
  Used += Size;
  return Heap + Used - Size;
}

void free(void * /*Block*/) {}

/// Copies too much rather than remember the old size.
void *realloc(void *Old, size_t Size) {
  void *New = malloc(Size);
  return Old ? __builtin_memmove(New, Old, Size) : New;
}

size_t strlen(const char *Text) {
  size_t Length = 0;
  while (Text[Length])
    ++Length;
  return Length;
}

} // extern "C"

void *operator new(size_t Size) { return malloc(Size); }
void operator delete(void * /*Block*/) noexcept {}
void operator delete(void * /*Block*/, size_t /*Size*/) noexcept {}

// NOLINTBEGIN: these are the libraries' names.

// What nlohmann-json asks for. It is only asked whether a text is JSON, so the
// values of numbers and the messages of errors do not matter.
extern "C" {
int *__errno_location() {
  static int Number;
  return &Number;
}
const void *localeconv() {
  static const char *const DecimalPoint = ".";
  return &DecimalPoint;
}
double strtod(const char *, char **) { return 0; }
long long strtoll(const char *, char **, int) { return 0; }
unsigned long long strtoull(const char *, char **, int) { return 0; }
int snprintf(char *Text, size_t, const char *, ...) { return *Text = 0; }
// std::allocator<char>, std::exception and std::runtime_error.
void _ZNSaIcEC1Ev(void *) {}
void _ZNSaIcEC2Ev(void *) {}
void _ZNSaIcEC2ERKS_(void *, const void *) {}
void _ZNSaIcED1Ev(void *) {}
void _ZNSaIcED2Ev(void *) {}
void *_ZTVSt9exception[5];
void _ZNSt9exceptionD2Ev(void *) {}
void _ZNSt13runtime_errorC1EPKc(void *, const char *) {}
void _ZNSt13runtime_errorD1Ev(void *) {}
const char *_ZNKSt13runtime_error4whatEv(const void *) { return ""; }
}

namespace std {
void __throw_bad_alloc() { __builtin_trap(); }
void __throw_bad_array_new_length() { __builtin_trap(); }
void __throw_length_error(const char *) { __builtin_trap(); }
void __throw_logic_error(const char *) { __builtin_trap(); }
} // namespace std
// NOLINTEND
