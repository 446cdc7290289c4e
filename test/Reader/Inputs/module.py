"""Writes a SPIR-V module that is too long, or too wrong, to assemble.

usage: module.py KIND SIZE > FILE
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import struct
import sys

(CAPABILITY, MEMORY_MODEL, TYPE_INT, TYPE_ARRAY, TYPE_POINTER, CONSTANT, CONSTANT_NULL,
 SPEC_CONSTANT_OP, VARIABLE, DECORATE, DECORATION_GROUP, GROUP_DECORATE, COMPOSITE_INSERT,
 IADD) = 17, 14, 21, 28, 32, 43, 46, 52, 59, 71, 73, 74, 82, 128
(TYPE_FUNCTION, CONSTANT_COMPOSITE, FUNCTION, FUNCTION_END, CONVERT_PTR_TO_U, LABEL,
 RETURN_VALUE) = 33, 44, 54, 56, 117, 248, 254
CROSS_WORKGROUP, RESTRICT = 5, 19
INT, ONE, POINTER, FIRST = 1, 2, 3, 10


def variable(name, pointee, *initializer):
    yield TYPE_POINTER, POINTER, CROSS_WORKGROUP, pointee
    yield VARIABLE, POINTER, name, CROSS_WORKGROUP, *initializer


def nested_arrays(size):
    for name in range(FIRST, FIRST + size):
        yield TYPE_ARRAY, name, INT if name == FIRST else name - 1, ONE
    yield from variable(4, FIRST + size - 1)


def sums(size):
    for name in range(FIRST, FIRST + size):
        yield SPEC_CONSTANT_OP, INT, name, IADD, ONE if name == FIRST else name - 1, ONE
    yield from variable(4, INT, FIRST + size - 1)


def reversed_sums(size):
    yield from reversed(list(sums(size)))


def shared_sums(size):
    yield from variable(4, INT, ONE)
    yield SPEC_CONSTANT_OP, INT, FIRST, CONVERT_PTR_TO_U, 4
    for name in range(FIRST + 1, FIRST + size + 1):
        yield SPEC_CONSTANT_OP, INT, name, IADD, name - 1, name - 1


def shared_sums_in_code(size):
    yield from shared_sums(size)
    yield from [(TYPE_FUNCTION, 5, INT), (FUNCTION, INT, 6, 0, 5), (LABEL, 7),
                (RETURN_VALUE, FIRST + size), (FUNCTION_END,)]


def shared_sums_in_data(size):
    yield from shared_sums(size)
    yield VARIABLE, POINTER, 5, CROSS_WORKGROUP, FIRST + size


def shared_composites(size):
    yield CONSTANT, INT, 4, 2
    kind, value = INT, ONE
    for name in range(FIRST, FIRST + 2 * size, 2):
        yield TYPE_ARRAY, name, kind, 4
        yield CONSTANT_COMPOSITE, name, name + 1, value, value
        kind, value = name, name + 1


def high_id(size):
    yield from variable(size, INT, ONE)


def groups(size):
    yield from [(DECORATE, FIRST, RESTRICT)] * size
    yield DECORATION_GROUP, FIRST
    yield GROUP_DECORATE, FIRST, *[ONE] * size


def insertion(size):
    yield CONSTANT, INT, 4, size
    yield TYPE_ARRAY, 5, INT, 4
    yield CONSTANT_NULL, 5, 6
    yield SPEC_CONSTANT_OP, 5, 7, COMPOSITE_INSERT, ONE, 6, 0


def main():
    body = globals()[sys.argv[1]](int(sys.argv[2]))
    words = [0x07230203, 0x10000, 0, 1 << 24, 0]
    for opcode, *operands in [(CAPABILITY, 4), (CAPABILITY, 6), (MEMORY_MODEL, 2, 2),
                              (TYPE_INT, INT, 32, 0), (CONSTANT, INT, ONE, 1), *body]:
        words += [len(operands) + 1 << 16 | opcode, *operands]
    sys.stdout.buffer.write(struct.pack(f"<{len(words)}I", *words))


if __name__ == "__main__":
    main()
