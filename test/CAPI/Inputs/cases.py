"""usage: cases.py LIBRARY CASE [OTHER_LLVM]"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import ctypes
import random
import resource
import subprocess
import sys
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor
from ctypes import c_char_p, c_size_t, c_void_p
from pathlib import Path

from spirv_bridge import Error, Kernel, Library, Module

IR = (Path(__file__).parent / "kernels.ll").read_bytes()


def output(*command, given):
    return subprocess.run(command, input=given, check=True, stdout=subprocess.PIPE).stdout


class Case(unittest.TestCase):
    def setUp(self):
        self.library = Library(sys.argv[1])
        self.translate = self.library.translate
        self.spirv = self.translate(IR)


class Actions(Case):
    def test_each_gives_what_the_tool_gives(self):
        bitcode = output("llvm-as", given=IR)
        as_text = self.translate(self.spirv, "--to-text")
        for given, *options in [
                (IR,), (bitcode,), (IR, "--spirv-text"), (bitcode, "-s", "-S"),
                (IR, "--spirv-max-version", "1.1", "-spirv-ext=+all"),
                (self.spirv, "-r"), (as_text, "-r", "-S"), (as_text, "--to-binary"),
                (self.spirv, "-r", "-S", "--spec-const=7:i32:1234"),
                (self.spirv, "-r", "-S", "--fnvar-spec-enable"),
                (self.spirv, "--to-text"), (self.spirv, "--spec-const-info"),
                (self.spirv, "--spirv-print-report"), (b"", "--help")]:
            with self.subTest(options):
                # The tool names a module after its file.
                self.assertEqual(self.translate(given, *options),
                                 output("llvm-spirv", *options, given=given)
                                 .replace(b"; ModuleID = '<stdin>'\n", b""))

    def test_versions(self):
        said = self.translate(b"", "--version").decode()
        self.assertIn(f"spirv-bridge {self.library.c.spirv_bridge_version().decode()})", said)
        self.assertIn(f"LLVM version {self.library.c.spirv_bridge_llvm_version()}.", said)

    def test_warnings(self):
        with self.assertWarnsRegex(UserWarning, "--spirv-mem2reg has no effect with -r"):
            self.translate(self.spirv, "-r", "--spirv-mem2reg")

    def test_input_needs_no_null_after_it(self):
        result = self.library.c.spirv_bridge_translate(IR + b"junk", len(IR), None, 0)
        self.assertEqual(self.library.take(result), self.spirv)

    def test_module(self):
        module = Module(self.library, self.spirv)
        self.assertEqual(module.kernels(), [Kernel("plain", [], (0, 0, 0), 0),
                                            Kernel("sized", ["fp64"], (8, 4, 2), 16)])
        self.assertEqual(module.read(), self.translate(self.spirv, "-r"))
        one = module.read("-S", "--spirv-entry-points=plain", "--spec-const=7:i32:1234")
        self.assertIn(b"store i32 1234", one)
        self.assertNotIn(b"@sized", one)


class Errors(Case):
    def test_each_names_its_cause(self):
        for cause, given, *options in [
                ("empty", b""),
                ("^1:1: invalid LLVM IR", b"nonsense"),
                ("use -r", self.spirv),
                ("invalid magic number", b"hello", "-r"),
                ("this is LLVM IR, not SPIR-V", IR, "-r"),
                ("nests deeper than the limit", b"@g = global " + b"[1 x " * 3000000),
                ("nests deeper than the limit", b"!0 = " + b"!{" * 3000000),
                ("nests deeper than the limit", b"@g = global ptr " + b"no_cfi " * 3000000),
                ("needs spirv-as", b"OpCapability Kernel", "-r"),
                ("did you mean '--spirv-ext'", IR, "--spirv-exd=+all"),
                ("needs a value", IR, "--spirv-ext"),
                ("no constant with this id", self.spirv, "-r", "--spec-const=8:i32:1"),
                ("reads no file", IR, "kernel.ll"),
                ("reads no file", IR, "@options"),
                ("writes no file", IR, "-o", "kernel.spv"),
                ("SPIRV-Tools", IR, "--spirv-validate")]:
            with self.subTest(cause), self.assertRaisesRegex(Error, cause):
                self.translate(given, *options)

    def test_module(self):
        with self.assertRaisesRegex(Error, "magic number"):
            Module(self.library, IR)
        with self.assertRaisesRegex(Error, "can only be read"):
            Module(self.library, self.spirv).read("--spirv-print-report")

    def test_null_pointers(self):
        c = self.library.c
        for cause, result in [
                ("out of memory", None),
                ("out of memory", c.spirv_bridge_module_read(None, None, 0)),
                ("for the input", c.spirv_bridge_translate(None, 4, None, 0)),
                ("for the options", c.spirv_bridge_translate(IR, len(IR), None, 1)),
                ("an option is a null", c.spirv_bridge_translate(IR, len(IR), (c_char_p * 1)(), 1))]:
            with self.subTest(cause), self.assertRaisesRegex(Error, cause):
                self.library.take(result)

    def test_llvm_out_of_memory(self):
        """LLVM would abort. The parser asks for 32 GB here."""
        before = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(resource.RLIMIT_AS, (8 << 30, before[1]))
        self.addCleanup(resource.setrlimit, resource.RLIMIT_AS, before)
        with self.assertRaisesRegex(Error, "out of memory"):
            self.translate(b"@g = global <4294967295 x i64> splat (i64 1)")
        self.assertEqual(self.translate(IR), self.spirv)

    def test_cut_and_changed_input(self):
        warnings.simplefilter("ignore")
        generator = random.Random(1)
        bitcode = output("llvm-as", given=IR)
        attempts = [lambda size=size: self.translate(bitcode[:size])
                    for size in range(0, len(bitcode), 12)]
        for _ in range(200):
            for sound, use in [(IR, self.translate),
                               (self.spirv, lambda data: self.translate(data, "-r")),
                               (self.spirv, lambda data: Module(self.library, data).kernels())]:
                changed = bytearray(sound)
                changed[generator.randrange(len(sound))] = generator.randrange(256)
                attempts.append(lambda use=use, changed=bytes(changed): use(changed))
        refused = 0
        for attempt in attempts:
            try:
                attempt()
            except Error:
                refused += 1
        self.assertGreater(refused, len(attempts) / 3)
        self.assertEqual(self.translate(IR), self.spirv)


class Threads(Case):
    """ctypes lets go of the interpreter's lock during a call."""

    def test_threads_get_what_one_gets(self):
        module = Module(self.library, self.spirv)

        def work(number):
            with self.assertRaisesRegex(Error, f"unknown option '--wrong{number}'"):
                self.translate(IR, f"--wrong{number}")
            return (self.translate(IR, f"--spirv-max-version=1.{1 + number % 6}"),
                    module.read("-S", f"--spec-const=7:i32:{number}"))

        with ThreadPoolExecutor(8) as pool:
            together = list(pool.map(work, range(64)))
        self.assertEqual(together, list(map(work, range(64))))


class OtherLLVM(Case):
    def setUp(self):
        # First, and for all to bind to, as in a program that is linked with it.
        self.llvm = ctypes.CDLL(sys.argv[3], ctypes.RTLD_GLOBAL)
        super().setUp()

    def call(self, name, *arguments, returns=c_void_p):
        function = getattr(self.llvm, "LLVM" + name)
        function.restype = returns
        result = function(*arguments)
        return c_void_p(result) if returns is c_void_p else result

    def test_its_bitcode_is_translated(self):
        module = c_void_p()
        source = self.call("CreateMemoryBufferWithMemoryRangeCopy", IR, c_size_t(len(IR)), b"")
        self.assertEqual(self.call("ParseIRInContext", self.call("ContextCreate"), source,
                                   ctypes.byref(module), None, returns=ctypes.c_int), 0)
        # The second round finds the other LLVM in order after ours has run.
        for _ in range(2):
            written = self.call("WriteBitcodeToMemoryBuffer", module)
            bitcode = ctypes.string_at(self.call("GetBufferStart", written),
                                       self.call("GetBufferSize", written, returns=c_size_t))
            self.assertEqual(self.translate(bitcode), self.spirv)


unittest.main(argv=["cases.py", sys.argv[2]])
