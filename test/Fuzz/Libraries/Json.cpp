// nlohmann-json: its lexer on text, and its shortest form of a double.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Program.h"

#include <nlohmann/json.hpp>

void compute(uint32_t *Out, const uint32_t *In) {
  char Text[] = R"({"name": "caf\u00e9", "list": [1, true, null, {"a": []}]})";
  for (int I = 0; I < 16; ++I) {
    size_t Where = In[I] % (sizeof Text - 1);
    char Old = std::exchange(Text[Where], " \"a]"[In[I + 16] % 4]);
    *Out++ = nlohmann::json::accept(Text);
    Text[Where] = Old;
  }
  char *Digits = reinterpret_cast<char *>(Out);
  nlohmann::detail::to_chars(Digits, Digits + 64, (In[0] + 1.0) / 1024);
}
