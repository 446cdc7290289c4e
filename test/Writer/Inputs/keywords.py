"""Shows what becomes of each linkage, flag, ordering and property that LLVM has a keyword for.

usage: keywords.py LLTOKEN_H

A sample is translated with and without the keyword. Prints each keyword that
fares otherwise than its list says, and each that no list names.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import functools
import re
import subprocess
import sys
from pathlib import Path


def variable(text, use="store i32 1, ptr addrspace(1) @g"):
    return f"@g = {text}\ndefine spir_kernel void @k() {{\n{use}\nret void }}"


def function(head="", tail=""):
    return f"define {head} void @f() {tail} {{ ret void }}"


def code(text):
    return f"define void @f(i32 %n, float %x, ptr %p) {{\n{text}\nret void }}"


DEFINITION = variable("$ addrspace(1) global i32 0")
SUFFIX = variable("addrspace(1) global i32 0 $")
FLOAT = code("fadd $ float %x, %x")
LOAD = code("load atomic i32, ptr %p $, align 4")
TAIL = "define void @f() { $ call void @g()\nret void }\ndeclare void @g()"

# Keywords, a sample, and what stands for $ in it without and with each of them.
TRANSLATED = [
    ("private internal common weak linkonce linkonce_odr weak_odr available_externally thread_local", DEFINITION),
    ("constant", variable("addrspace(1) $ i32 0"), "global"),
    ("externally_initialized", variable("internal addrspace(1) $ global i32 0")),
    ("external extern_weak", variable("$"), "addrspace(1) global i32 0", "{} addrspace(1) global i32"),
    ("alias", "$\n" + function(), "", "@a = {} void (), ptr @f"),
    ("volatile", code("load $ i32, ptr %p")),
    ("atomic", code("load $, align 4"), "i32, ptr %p", "{} i32, ptr %p monotonic"),
    ("acquire seq_cst", LOAD, "monotonic"),
    ("release acq_rel", code("fence $"), "acquire"),
    ("syncscope", code("fence $ acquire"), "", '{}("workgroup")'),
    ("nnan ninf nsz arcp contract reassoc fast", FLOAT),
    ("nuw nsw", code("add $ i32 %n, %n")),
    ("inbounds", code("getelementptr $ i32, ptr %p, i32 %n")),
    ("addrspace", "define void @f(ptr $ %p) { ret void }", "", "{}(1)"),
    ("asm", code("$"), "", 'call void {} "nop", ""()'),
    ("sideeffect", code('call void asm $ "nop", ""()')),
]
DROPPED = [
    # Exported like any other: a second definition is then an error at link time.
    ("appending", variable("$ addrspace(1) global [1 x i32] zeroinitializer")),
    # Only an object file's linker and loader read these.
    ("dso_local dso_preemptable default hidden protected dllexport", DEFINITION),
    ("unnamed_addr local_unnamed_addr", DEFINITION),
    ("dllimport", variable("external $ addrspace(1) global i32")),
    ("section partition", SUFFIX, "", ', {} "name"'),
    ("code_model", SUFFIX, "", ', {} "large"'),
    ("localdynamic initialexec localexec", DEFINITION, "thread_local", "thread_local({})"),
    ("module", "$\n" + function(), "", '{} asm ".text"'),
    # Requests for checks.
    ("no_sanitize_address no_sanitize_hwaddress sanitize_address_dyninit", SUFFIX, "", ", {}"),
    # The plain instruction does all that these allow.
    ("unordered", LOAD, "monotonic"),
    ("weak", code("cmpxchg $ ptr %p, i32 0, i32 1 monotonic monotonic")),
    ("afn", FLOAT),
    ("exact", code("udiv $ i32 %n, %n")),
    ("disjoint", code("or $ i32 %n, %n")),
    ("nneg", code("zext $ i32 %n to i64")),
    ("samesign", code("icmp $ ult i32 %n, 1")),
    ("nusw", code("getelementptr $ i32, ptr %p, i32 %n")),
    ("inrange", variable("addrspace(1) global [2 x i32] zeroinitializer",
                         "store i32 1, ptr addrspace(1) getelementptr $ (i8, ptr addrspace(1) @g, i64 4)"),
     "", "{}(0, 4)"),
    ("tail musttail notail", TAIL),
    # The driver's assembler has one syntax.
    ("inteldialect", code('call void asm $ "nop", ""()')),
]
REFUSED = [
    ("vscale", code("load <$ 4 x i32>, ptr %p"), "", "{} x"),
    ("ifunc", "$\ndefine ptr @f() { ret ptr null }", "", "@i = {} void (), ptr @f"),
    ("gc", function(tail="$"), "", '{} "shadow-stack"'),
    ("prefix prologue", function(tail="$"), "", "{} i32 1"),
]
# These are the plain case, or only part of the syntax.
OTHERS = """x true false declare define global zeroinitializer undef poison null none to caller within from
    target triple source_filename unwind datalayout monotonic c"""


@functools.cache
def translate(text):
    """The module, or None if it is refused."""
    run = subprocess.run(["llvm-spirv", "--spirv-ext=+all", "-", "-o", "-"], capture_output=True,
                         input=f'target triple = "spir64"\n{text}'.encode())
    assert run.returncode in (0, 1) and b"invalid LLVM IR" not in run.stderr, (text, run.stderr)
    return None if run.returncode else run.stdout


def fate(keyword, sample, without="", spelling="{}"):
    given = translate(sample.replace("$", spelling.format(keyword)))
    plain = translate(sample.replace("$", without))
    assert plain, sample
    return "refused" if not given else "dropped" if given == plain else "translated"


def main():
    tokens = Path(sys.argv[1]).read_text()
    # Calling conventions and attributes follow, and then instructions, which are refused unless known.
    keywords = re.findall(r"\bkw_(\w+)", tokens[:tokens.index("kw_cc,")])
    keywords += re.findall(r"\bkw_(\w*sanitize\w*)", tokens)
    unlisted = set(keywords) - set(OTHERS.split())
    count = 0
    for wanted, rows in [("translated", TRANSLATED), ("dropped", DROPPED), ("refused", REFUSED)]:
        for names, *sample in rows:
            for keyword in filter(keywords.__contains__, names.split()):
                unlisted.discard(keyword)
                count += 1
                if (found := fate(keyword, *sample)) != wanted:
                    print(f"{keyword} is {found}, but listed as {wanted}")
    for keyword in sorted(unlisted):
        print(f"{keyword} is in no list")
    print(f"{count} keywords were tried")


main()
