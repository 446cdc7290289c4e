"""Sends the builtins that clang's opencl-c.h declares to SPIR-V and back.

usage: sweep.py wrap < PREPROCESSED_HEADER > WRAPPERS.cl
       sweep.py compare BEFORE.ll AFTER.ll
       sweep.py disguise < WRAPPERS.ll > DISGUISED.ll
       sweep.py same ONE.ll OTHER.ll [PREFIX...]

"wrap" writes a function that calls each overload. "compare" fails unless each
of these calls, after the round trip, a builtin of its name or one listed here
as equivalent, and only symbols that clang itself has mangled.
"disguise" keeps the wrappers that take a pointer, and has them first use it as
a pointer to something else, then pass an offset in bytes from it.
"same" fails unless each wrapper of OTHER calls the very symbols that it calls
in ONE. A builtin that starts with a PREFIX need only come back as an overload
that some wrapper of ONE calls.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import re
import sys
from collections import defaultdict
from pathlib import Path

# Extensions that have no instructions, printf, and the header's own mistake.
LEFT_OUT = re.compile(r"\b(amd|arm)_|\.\.\.|block_write\w*\(\s*read_only")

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
        if match and not LEFT_OUT.search(text):
            params = [] if match[3].strip() in ("", "void") else match[3].split(",")
            yield match[1], match[2], params


def without_name(param):
    if "[" in param:
        return "const __private size_t *"
    match = re.fullmatch(r"(.*[\s*])\w+\s*", param, re.S)
    is_named = match and re.sub(r"\b(const|volatile|unsigned|(__)?(read|write)_\w+)\b|\s", "", match[1])
    return match[1] if is_named else param


def wrap():
    overloads = defaultdict(list)
    for result, name, params in declarations(sys.stdin.read()):
        overloads[name].append((result, [without_name(param) for param in params]))
    print("#pragma OPENCL EXTENSION all : enable\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable")
    for name, forms in overloads.items():
        for index, (result, types) in enumerate(forms):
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


def compare(before_file, after_file):
    before, after = builtins_called(before_file), builtins_called(after_file)
    declared = set().union(*before.values())
    faults = 0
    for wrapper in before:
        name = wrapper.rpartition("_")[0]
        allowed = [name] + [match.expand(to) for pattern, to in EQUIVALENTS
                            if (match := re.fullmatch(pattern, name))]
        names = {unmangled(symbol) for symbol in after[wrapper]} or {""}
        if after[wrapper] - declared or not any(re.fullmatch(a, n) for a in allowed for n in names):
            print(*before[wrapper], "came back as", *after[wrapper])
            faults += 1
    print(f"{len(before)} builtins, {faults} faults")
    return faults


def disguise():
    def rewrite(function):
        head, body = function.groups()
        pointers = re.findall(r"(ptr(?: addrspace\(\d\))?)[^,%]* (%[\w.]+)", head)
        start = ""
        for i, (kind, name) in enumerate(pointers):
            body = re.sub(re.escape(name) + r"\b", f"%offset.{i}", body)
            start += f"  %as.{i} = load [3 x i8], {kind} {name}\n"
            start += f"  %offset.{i} = getelementptr i8, {kind} {name}, i64 128\n"
        return head + start + body if pointers else ""

    print(re.sub(r"^(define [^\n]*\n(?:\w+:\n)?)(.*?^})", rewrite, sys.stdin.read(), flags=re.S | re.M))


def same(one_file, other_file, *counted_in_bytes):
    one, other = builtins_called(one_file), builtins_called(other_file)
    existing = set().union(*one.values())
    changed = [wrapper for wrapper in other if one[wrapper] != other[wrapper] and not (
        wrapper.startswith(counted_in_bytes) and other[wrapper] and other[wrapper] <= existing)]
    for wrapper in changed:
        print(*one[wrapper], "became", *other[wrapper])
    print(f"{len(other)} builtins, {len(changed)} faults")
    return len(changed)


if __name__ == "__main__":
    command = {"wrap": wrap, "compare": compare, "disguise": disguise, "same": same}[sys.argv[1]]
    sys.exit(bool(command(*sys.argv[2:])))
