// stb: writes a PNG image and reads it again, and formats text.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Program.h"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STB_SPRINTF_IMPLEMENTATION
#define STB_SPRINTF_STATIC
#define STBI_NO_LINEAR
#define STBI_NO_SIMD
#define STBI_NO_STDIO
#define STBI_NO_THREAD_LOCALS
#define STBI_ONLY_PNG
#define STBI_WRITE_NO_STDIO
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <stb/stb_sprintf.h>

void compute(uint32_t *Out, const uint32_t *In) {
  constexpr int Side = 8, Channels = 4;
  int Size, Width, Height, Found;
  stbi_uc *File = stbi_write_png_to_mem(reinterpret_cast<const stbi_uc *>(In),
                                        0, Side, Side, Channels, &Size);
  stbi_uc *Pixels =
      stbi_load_from_memory(File, Size, &Width, &Height, &Found, Channels);
  memcpy(Out, Pixels, Side * Side * Channels);
  stbi_load_from_memory(File + 1, Size - 1, &Width, &Height, &Found, Channels);
  stbsp_snprintf(reinterpret_cast<char *>(Out + Side * Side), 200,
                 "%d bytes, %#llx, %.3f, %s", Size, In[0] * 77ULL, In[1] / 64.0,
                 stbi_failure_reason());
}
