"""The C API through ctypes: `Library("libspirv-bridge.so.0").translate(ir)`."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import ctypes
import itertools
import warnings
from ctypes import POINTER, c_char_p, c_size_t, c_uint, c_void_p
from dataclasses import dataclass


class Error(Exception):
    pass


@dataclass
class Kernel:
    name: str
    aspects: list[str]
    work_group_size: tuple[int, int, int]
    sub_group_size: int


class CKernel(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("aspects", POINTER(c_char_p)), ("aspect_count", c_size_t),
                ("work_group_size", c_size_t * 3), ("sub_group_size", c_size_t)]


SIGNATURES = {
    "version": (c_char_p,),
    "llvm_version": (c_uint,),
    "translate": (c_void_p, c_char_p, c_size_t, POINTER(c_char_p), c_size_t),
    "result_error": (c_char_p, c_void_p),
    "result_data": (c_void_p, c_void_p),
    "result_size": (c_size_t, c_void_p),
    "result_warning": (c_char_p, c_void_p, c_size_t),
    "result_free": (None, c_void_p),
    "module_create": (c_void_p, c_char_p, c_size_t),
    "module_error": (c_char_p, c_void_p),
    "module_kernel": (POINTER(CKernel), c_void_p, c_size_t),
    "module_read": (c_void_p, c_void_p, POINTER(c_char_p), c_size_t),
    "module_free": (None, c_void_p),
}


def text(data):
    """Messages quote the input, which need not be UTF-8."""
    return data.decode(errors="replace")


def c_options(options):
    return (c_char_p * len(options))(*(option.encode() for option in options)), len(options)


def until_null(get, handle):
    return itertools.takewhile(bool, (get(handle, index) for index in itertools.count()))


class Library:
    def __init__(self, path):
        self.c = ctypes.CDLL(str(path))
        for name, (result, *parameters) in SIGNATURES.items():
            function = getattr(self.c, "spirv_bridge_" + name)
            function.restype, function.argtypes = result, parameters

    def translate(self, data, *options):
        return self.take(self.c.spirv_bridge_translate(data, len(data), *c_options(options)))

    def take(self, result):
        """The bytes of a result, which is freed."""
        try:
            for warning in until_null(self.c.spirv_bridge_result_warning, result):
                warnings.warn(text(warning))
            if (error := self.c.spirv_bridge_result_error(result)) is not None:
                raise Error(text(error))
            return ctypes.string_at(self.c.spirv_bridge_result_data(result),
                                    self.c.spirv_bridge_result_size(result))
        finally:
            self.c.spirv_bridge_result_free(result)


class Module:
    def __init__(self, library, spirv):
        self.library, self.c = library, library.c
        self.handle = self.c.spirv_bridge_module_create(spirv, len(spirv))
        if (error := self.c.spirv_bridge_module_error(self.handle)) is not None:
            raise Error(text(error))

    def __del__(self):
        self.c.spirv_bridge_module_free(self.handle)

    def kernels(self):
        found = (each.contents for each in until_null(self.c.spirv_bridge_module_kernel, self.handle))
        return [Kernel(text(kernel.name), list(map(text, kernel.aspects[:kernel.aspect_count])),
                       tuple(kernel.work_group_size), kernel.sub_group_size) for kernel in found]

    def read(self, *options):
        return self.library.take(self.c.spirv_bridge_module_read(self.handle, *c_options(options)))
