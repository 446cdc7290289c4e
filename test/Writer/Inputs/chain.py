"""Prints a kernel and N variables, each initialised with the next one's address."""
import sys

count = int(sys.argv[1])
print('target triple = "spir64"')
for index in range(count):
    target = f"@g{index + 1}" if index + 1 < count else "null"
    print(f"@g{index} = addrspace(1) global ptr addrspace(1) {target}")
print("""define spir_kernel void @k(i32 %x) {
  %needs.version.1.4 = add nsw i32 %x, 1
  store ptr addrspace(1) null, ptr addrspace(1) @g0
  ret void
}""")
