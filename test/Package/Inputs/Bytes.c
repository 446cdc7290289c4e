/* Uses the C API from several threads, which meet its first-use set-up
 * together and then share one module.
 *
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 */

#include <spirv-bridge/spirv-bridge.h>

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { Threads = 4 };

static const char Source[] = "define spir_kernel void @k() { ret void }";

static void *write_spirv(void *unused) {
  (void)unused;
  return spirv_bridge_translate(Source, strlen(Source), NULL, 0);
}

static void *read_spirv(void *module) {
  const char *options[] = {"-S", "--spirv-entry-points=k"};
  return spirv_bridge_module_read(module, options, 2);
}

/* Returns the result that all threads got, or null. */
static spirv_bridge_result *agreed(void *(*work)(void *), void *argument) {
  pthread_t threads[Threads];
  void *results[Threads];
  for (int i = 0; i < Threads; ++i)
    pthread_create(&threads[i], NULL, work, argument);
  for (int i = 0; i < Threads; ++i)
    pthread_join(threads[i], &results[i]);
  size_t size = spirv_bridge_result_size(results[0]);
  for (int i = 1; i < Threads; ++i) {
    if (!size || spirv_bridge_result_size(results[i]) != size ||
        memcmp(spirv_bridge_result_data(results[0]),
               spirv_bridge_result_data(results[i]), size) != 0)
      return NULL;
    spirv_bridge_result_free(results[i]);
  }
  return results[0];
}

int main(void) {
  spirv_bridge_result *spirv = agreed(write_spirv, NULL);
  spirv_bridge_module *module = spirv_bridge_module_create(
      spirv_bridge_result_data(spirv), spirv_bridge_result_size(spirv));
  spirv_bridge_result *ir = agreed(read_spirv, module);
  if (!ir || !strstr(spirv_bridge_result_data(ir), "spir_kernel void @k("))
    return 1;
  spirv_bridge_result_free(ir);
  spirv_bridge_module_free(module);
  spirv_bridge_result_free(spirv);
  puts("the C API works");
  return 0;
}
