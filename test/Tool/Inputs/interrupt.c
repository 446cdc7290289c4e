// Preloaded, this raises the signal $SIGNAL before each write.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

ssize_t write(int File, const void *Bytes, size_t Size) {
  raise(atoi(getenv("SIGNAL")));
  return syscall(SYS_write, File, Bytes, Size);
}
