/* Translates LLVM IR to SPIR-V through the C API, and lists the kernels.
 *
 *   translate INPUT OUTPUT [OPTION...]
 *
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 */

#include <spirv-bridge/spirv-bridge.h>

#include <stdio.h>
#include <stdlib.h>

static void check(const char *what, const char *error) {
  if (!error)
    return;
  fprintf(stderr, "%s: %s\n", what, error);
  exit(1);
}

static char *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  if (!file || fseek(file, 0, SEEK_END) != 0)
    check(path, "cannot open it");
  *size = (size_t)ftell(file);
  rewind(file);
  char *bytes = malloc(*size + 1);
  if (!bytes || fread(bytes, 1, *size, file) != *size)
    check(path, "cannot read it");
  fclose(file);
  return bytes;
}

static void write_file(const char *path, const void *bytes, size_t size) {
  FILE *file = fopen(path, "wb");
  if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
    check(path, "cannot write it");
}

static void list_kernels(const void *spirv, size_t size) {
  spirv_bridge_module *module = spirv_bridge_module_create(spirv, size);
  check("the output", spirv_bridge_module_error(module));
  const spirv_bridge_kernel *kernel;
  for (size_t i = 0; (kernel = spirv_bridge_module_kernel(module, i)); ++i) {
    printf("kernel %s", kernel->name);
    for (size_t j = 0; j < kernel->aspect_count; ++j)
      printf(", needs %s", kernel->aspects[j]);
    const size_t *group = kernel->work_group_size;
    if (group[0])
      printf(", work-groups of %zu x %zu x %zu", group[0], group[1], group[2]);
    if (kernel->sub_group_size)
      printf(", sub-groups of %zu", kernel->sub_group_size);
    putchar('\n');
  }
  spirv_bridge_module_free(module);
}

int main(int argc, char **argv) {
  if (argc < 3)
    check("usage", "translate INPUT OUTPUT [OPTION...]");
  size_t size;
  char *input = read_file(argv[1], &size);
  spirv_bridge_result *result = spirv_bridge_translate(
      input, size, (const char *const *)argv + 3, (size_t)argc - 3);
  free(input);

  const char *warning;
  for (size_t i = 0; (warning = spirv_bridge_result_warning(result, i)); ++i)
    fprintf(stderr, "warning: %s\n", warning);
  check(argv[1], spirv_bridge_result_error(result));

  const void *spirv = spirv_bridge_result_data(result);
  write_file(argv[2], spirv, spirv_bridge_result_size(result));
  list_kernels(spirv, spirv_bridge_result_size(result));
  spirv_bridge_result_free(result);
  return 0;
}
