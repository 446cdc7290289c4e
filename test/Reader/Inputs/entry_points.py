"""Checks that reading some kernels equals reading all and deleting the rest.

usage: entry_points.py program SEED > PROGRAM.clcpp
       entry_points.py compare MODULE.spv [OPTION...]

"compare" takes each kernel alone and a few random sets of them. Of a compile
unit's lists it ignores what the kernels do not reach.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import random
import re
import subprocess
import sys

NAME = r'(?:"[^"]*"|[-\w.$]+)'
REFERENCE = re.compile(rf'[@%]{NAME}|[!#]\d+|"[^"]*"')
UNIT_LISTS = re.compile(r", (enums|globals|imports): !\d+")


def program(seed):
    pick = random.Random(seed)
    terms = ["x", "(int)get_global_id(0)", "(int)sqrt((float)x)", "imported(x)"]

    def value():
        return " + ".join(pick.sample(terms, 2))

    print("int imported(int);")
    for i in range(8):
        print(f"""
namespace n{i} {{
enum E {{ A = {i}, B }};
template <typename T> struct S {{
  static constexpr constant int Size = {i};
  T v; S *next; E e;
  T get(int x) const {{ return v + {value()}; }}
}};
}}
global int g{i} = {i};
global int *global p{i} = &g{pick.randint(0, i)};
constant int table{i}[2] = {{{i}, 7}};
{pick.choice(["", "static", "inline", "__attribute__((noinline))"])} int f{i}(int x) {{
  using n{i}::S;
  static global int calls;
  S<{pick.choice(["int", "long", "float"])}> s{{}};
  for (int j = 0; j < x; ++j) {{ int unused; s.v += {value()}; }}
  switch ((long)x * {value()}) {{ case 1L << 40: ++calls; case 9: s.e = n{i}::B; }}
  return s.get(x) + [&] {{ return {value()}; }}();
}}""")
        terms += [f"f{i}(x)", f"*p{i}", f"table{i}[x & 1]"]
        calls = f"k{pick.randrange(i)}(out, x);" if i % 3 == 2 else ""
        print(f"""__attribute__((reqd_work_group_size({i + 1}, 1, 1)))
kernel void k{i}(global int *__restrict out, int x) {{
  local int shared[4];
  shared[x] = {value()};
  barrier(CLK_LOCAL_MEM_FENCE);
// An older clang calls the kernel itself, which only a whole read then splits in two.
#if __clang_major__ >= 21
  {calls}
#endif
  *out = shared[0] + f{pick.randint(0, i)}(x);
}}""")


def read(module, *options):
    done = subprocess.run(["llvm-spirv", "-r", "-S", module, "-o", "-", *options],
                          capture_output=True, text=True, check=True)
    assert "debug info" not in done.stderr, done.stderr
    text = UNIT_LISTS.sub("", re.sub(r"^;.*| +; preds.*", "", done.stdout, flags=re.M))
    entities = {}
    for match in re.finditer(rf"^define [^@]*(@{NAME})(?s:.*?)^}}|^declare [^@]*(@{NAME}).*"
                             rf"|^(?:attributes )?([@%!#]{NAME}) = .*", text, re.M):
        entities[match[match.lastindex]] = match[0]
    return entities


def closure(entities, roots, follows=lambda name: True):
    order, seen = list(roots), set(roots)
    for name in order:
        for used in REFERENCE.findall(entities[name]):
            if used in entities and used not in seen and follows(used):
                seen.add(used)
                order.append(used)
    return order


def is_symbol(name):
    return name[0] == "@"


def describe(entities, kernels):
    """The lines of what the kernels reach, with what has no fixed name numbered afresh."""
    symbols = closure(entities, ["@" + name for name in kernels], is_symbol)
    entities = dict(entities)
    lists = sorted(name for name in entities if re.match(r"![a-z]", name) and name != "!llvm.dbg.cu")
    for name in lists:
        entities[name] = name + " ".join(
            item for item in re.findall(r"!\d+", entities[name])
            if set(filter(is_symbol, REFERENCE.findall(entities[item]))) <= set(symbols))
    order = closure(entities, symbols + [name for name in lists if entities[name] != name])
    numbers = {name: f"{name[0]}{number}" for number, name in enumerate(order)
               if not re.match(r'[@!][_a-z"]', name)}
    text = "\n".join(REFERENCE.sub(lambda used: numbers.get(used[0], used[0]), entities[name])
                     for name in order)
    return set(symbols), text.splitlines()


def compare(module, *options):
    whole = read(module, *options)
    kernels = [name[1:] for name, text in whole.items() if re.match("define spir_kernel", text)]
    pick = random.Random(1)
    choices = [[name] for name in pick.sample(kernels, min(len(kernels), 8))]
    choices += [pick.sample(kernels, min(len(kernels), size)) for size in (2, 3, 8)]
    for wanted in choices:
        part = read(module, *options, "--spirv-entry-points=" + ",".join(wanted))
        expected = describe(whole, wanted)[1]
        reached, got = describe(part, wanted)
        extra = set(filter(is_symbol, part)) - reached
        assert not extra, f"{wanted}: nothing reaches {extra}"
        for one, other in zip(expected + [""], got + [""]):
            assert one == other, f"{wanted}:\nwhole: {one}\npart:  {other}"
        # The first kernel's description may stay: the unit takes its producer from it.
        described = re.compile(r'distinct !DISubprogram\((?!name: "k0")').findall
        assert len(described("\n".join(part.values()))) <= len(described("\n".join(expected))), wanted
    print(len(choices), "choices of", len(kernels), "kernels agree")


if __name__ == "__main__":
    {"program": program, "compare": compare}[sys.argv[1]](*sys.argv[2:])
