// xxHash, on inputs of each size that it treats differently.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Program.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

void compute(uint32_t *Out, const uint32_t *In) {
  static const int Limits[] = {4, 17, 129, 241, 4 * Words};
  for (int Limit : Limits) {
    size_t Size = In[Limit % 7] % Limit;
    XXH128_hash_t Wide = XXH3_128bits_withSeed(In, Size, In[9]);
    *Out++ = XXH32(In, Size, In[8]);
    *Out++ = XXH64(In, Size, In[8]) >> 16;
    *Out++ = XXH3_64bits(In, Size) >> 16;
    *Out++ = Wide.low64 ^ Wide.high64 >> 32;
  }
}
