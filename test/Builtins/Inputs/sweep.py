"""Sends the builtins that clang's opencl-c.h declares to SPIR-V and back.

usage: sweep.py wrap [--all] < PREPROCESSED_HEADER > WRAPPERS.cl
       sweep.py compare BEFORE.ll AFTER.ll

"wrap" writes a function that calls each builtin: every overload with --all,
else a few of each name. "compare" fails unless each of these functions calls,
after the round trip, a builtin that the header declares and that has its name
or is listed here as its equivalent.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import re
import sys
from collections import defaultdict
from pathlib import Path

VENDORS_WITHOUT_INSTRUCTIONS = ("amd_", "arm_")
SAMPLES_PER_NAME = 3

# What a name may come back as. The empty string stands for plain IR.
EQUIVALENTS = [
    (r"convert_.*", r"convert_.*|"),
    (r"is(equal|notequal|greater|less|ordered|unordered).*|any|all|dot", r"convert_.*|"),
    (r"atomic_init", r""),
    (r"atom(?:ic)?_(add|sub|min|max|and|or|xor)", r"atomic_fetch_\1_explicit"),
    (r"atom(?:ic)?_inc|atomic_fetch_sub.*", r"atomic_fetch_add_explicit"),
    (r"atom(?:ic)?_dec", r"atomic_fetch_sub_explicit"),
    (r"atom(?:ic)?_xchg", r"atomic_exchange_explicit"),
    (r"atom(?:ic)?_cmpxchg|atomic_compare.*", r"atomic_compare_exchange_strong_explicit"),
    (r"(atomic_.*)", r"\1_explicit"),
    (r"barrier", r"work_group_barrier"),
    (r".*mem_fence", r"atomic_work_item_fence"),
    (r"async_work_group_copy", r"async_work_group_strided_copy"),
    (r"get_image_(width|height|depth)", r"get_image_dim"),
    (r"(dot.*)_us_int", r"\1_su_int"),
    (r"bit_reverse", r""),
    (r"intel_(sub_group_(?:broadcast|reduce|scan).*)", r"\1"),
    (r"(intel_sub_group_block_(?:read|write))_ui(\d*)", r"\1\2"),
    (r"(intel_sub_group_block_prefetch).*", r"\1.*"),
    (r"(intel_sub_group_avc)_(?:ime|ref|sic)_(.*)", r"\1_mce_\2"),
    (r"intel_sub_group_(ime_ref_window_size)", r"intel_sub_group_avc_\1"),
]


def declarations(header):
    header = re.sub(r"__attribute__\(\((?:[^()]|\([^()]*\))*\)\)|(?m:^#.*)", " ", header)
    for text in header.split(";"):
        match = re.fullmatch(r"\s*(\w+)\s+(\w+)\s*\(([^()]*)\)\s*", text)
        if match and "..." not in text and not match[2].startswith(VENDORS_WITHOUT_INSTRUCTIONS):
            params = [] if match[3].strip() in ("", "void") else match[3].split(",")
            yield match[1], match[2], params


def without_name(param):
    if "[" in param:
        return "const __private size_t *"
    match = re.fullmatch(r"(.*[\s*])\w+\s*", param, re.S)
    is_named = match and re.sub(r"\b(const|volatile|unsigned|(__)?(read|write)_\w+)\b|\s", "", match[1])
    return match[1] if is_named else param


def wrap(every_overload):
    overloads = defaultdict(list)
    for result, name, params in declarations(sys.stdin.read()):
        overloads[name].append((result, [without_name(param) for param in params]))
    print("#pragma OPENCL EXTENSION all : enable\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable")
    for name, forms in overloads.items():
        step = 1 if every_overload else max(1, len(forms) // SAMPLES_PER_NAME) | 1
        for index, (result, types) in list(enumerate(forms))[::step]:
            params = ", ".join(f"{kind} p{i}" for i, kind in enumerate(types))
            args = [f"p{i}" for i in range(len(types))]
            if "clustered" in name:
                args[-1] = "4u"
            print(f"{result} wrap_{name}_{index}({params}) {{ return {name}({', '.join(args)}); }}")


def builtins_called(file):
    """The symbols that each wrapper calls."""
    bodies = re.findall(r"^define [^@]*@wrap_(\w+)\((.*?)^}", Path(file).read_text(), re.S | re.M)
    return {name: set(re.findall(r"@(_Z[\w.]+)\(", body)) for name, body in bodies}


def unmangled(symbol):
    length, rest = re.match(r"_Z(\d+)(.*)", symbol).groups()
    return rest[:int(length)]


def compare(before_file, after_file, declared):
    before, after = builtins_called(before_file), builtins_called(after_file)
    faults = 0
    for wrapper in before:
        name = wrapper.rpartition("_")[0]
        allowed = [name] + [match.expand(to) for pattern, to in EQUIVALENTS
                            if (match := re.fullmatch(pattern, name))]
        names = {unmangled(symbol) for symbol in after[wrapper]} or {""}
        if not any(re.fullmatch(a, n) for a in allowed for n in names) or (
                declared and not after[wrapper] <= declared):
            print(*before[wrapper], "came back as", *after[wrapper])
            faults += 1
    print(f"{len(before)} builtins, {faults} faults")
    return faults


if __name__ == "__main__":
    if sys.argv[1] == "wrap":
        wrap("--all" in sys.argv)
    else:
        symbols = set().union(*builtins_called(sys.argv[2]).values()) if "--all" in sys.argv else None
        sys.exit(compare(sys.argv[2], sys.argv[3], symbols) > 0)
