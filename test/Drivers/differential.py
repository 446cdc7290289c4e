#!/usr/bin/env python3
"""Compares our translator with DPC++'s, the stock one, in the eyes of drivers.

Each kernel in Inputs is compiled at each level and translated by both. It fails
if a consumer takes the stock module and not ours, if a device computes other
results from ours, if a consumer refuses both and refusals.txt does not say why,
or if the two use different tokens and differences.txt does not say why. What
other programs made is cached by the hash of their input.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import argparse
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

sys.dont_write_bytecode = True
from tokens import Grammar  # noqa: E402

HERE = Path(__file__).resolve().parent
INPUTS = HERE / "Inputs"
LEVELS = {"O0": ["-O0"], "O2": ["-O2"], "O2-g": ["-O2", "-g"]}
# Each gives the instructions other fast-math flags. They are for math.cl alone.
RELAXED = {"fast": "-cl-fast-relaxed-math", "unsafe": "-cl-unsafe-math-optimizations",
           "finite": "-cl-finite-math-only", "zeros": "-cl-no-signed-zeros", "mad": "-cl-mad-enable"}
LEVELS |= {f"O2-{name}": ["-O2", flag] for name, flag in RELAXED.items()}
CONSUMERS = ["llvm-spirv-15", "tgllp", "dg2", "pvc", "intel-cpu", "pocl"]
CPU_SECONDS = 120


@dataclass
class Case:
    name: str  # such as sycl.Atomics.O2
    bitcode: Path
    flags: list
    stock: Path = None
    ours: Path = None


@dataclass
class Verdict:
    taken: bool
    said: str  # the results, or else the complaint


def run(command, folder=None):
    """Returns whether it succeeded, and what it printed."""
    done = subprocess.run(["prlimit", f"--cpu={CPU_SECONDS}", "--core=0", *map(str, command)],
                          cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode == 0:
        return True, done.stdout or done.stderr
    return False, f"{done.stdout}{done.stderr}status {done.returncode}"


def must(command, folder=None):
    succeeded, said = run(command, folder)
    if not succeeded:
        sys.exit(f"{shlex.join(map(str, command))}\n{said}")
    return said


def gist(said):
    lines = said.splitlines()
    cause = next((line for line in lines if re.search("(?i)error[ :]|cannot find", line)), None)
    return (cause or " ".join(lines))[:240]


class Bench:
    def __init__(self, options):
        self.translator = options.build / "bin/llvm-spirv"
        self.folder = options.build / "drivers"
        self.packages = options.packages
        self.dpcpp = options.packages / "dpcpp/bin"
        for name in ["cache", "modules"]:
            (self.folder / name).mkdir(parents=True, exist_ok=True)
        # An upgrade of a consumer or compiler outdates the cache.
        self.versions = must(["dpkg-query", "-W", "libigc1", "intel-opencl-icd", "llvm-spirv-15"])
        for name in ["dpcpp", "pocl"]:
            self.versions += str(sorted(p.name for p in self.packages.glob(f"{name}/conda-meta/*.json")))

    def cached(self, key, make):
        """The folder that make(folder) filled, once for each key. Paths count by their bytes."""
        digest = hashlib.sha256(self.versions.encode())
        for part in key:
            digest.update(part.read_bytes() if isinstance(part, Path) else repr(part).encode())
        result = self.folder / "cache" / digest.hexdigest()[:24]
        if not result.exists():
            with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
                work = Path(scratch) / "work"
                work.mkdir()
                make(work)
                try:
                    work.rename(result)
                except OSError:
                    if not result.exists():  # or else another job made the same
                        raise
        return result

    def compile_sycl(self, source, level, work):
        """Runs icpx's steps for the device, up to the translator, and keeps its flags."""
        with tempfile.TemporaryDirectory() as scratch:
            plan = must(["env", f"TMPDIR={scratch}", self.dpcpp / "icpx", "-fsycl", "-w", "-###",
                         "-fsycl-device-code-split=per_kernel", *LEVELS[level], source])
            steps = [shlex.split(line) for line in plan.splitlines() if line.startswith(' "')]
            for step in (step for step in steps if "-fsycl-is-host" not in step):
                output = Path(step[step.index("-o") + 1])
                output.parent.mkdir(exist_ok=True)
                must(step)
                if step[0].endswith("sycl-post-link"):
                    break
            images = [line.split("|") for line in output.read_text().splitlines()[1:]]
            for name in re.findall(r"(?:KERNEL\(|<class )(\w+)", source.read_text()):
                # A reduction has several kernels.
                own = [bitcode for bitcode, _, symbols in images
                       if f"{len(name)}{name}" in Path(symbols).read_text()]
                if not own:
                    sys.exit(f"no image has the kernel {name}")
                for number, bitcode in enumerate(own):
                    shutil.copy(bitcode, work / f"{source.stem}.{name}{number or ''}.bc")
        flags = [word for step in steps for word in step if word.startswith("-spirv-")]
        (work / "flags").write_text(" ".join(flags))

    def compile_opencl(self, source, level, work):
        """With DPC++'s clang, since its translator misreads newer bitcode."""
        version = "CL2.0" if source.stem == "version-2" else "CL1.2"
        must([self.dpcpp / "compiler/clang", "-x", "cl", "--target=spir64", f"-cl-std={version}", "-w",
              *LEVELS[level], "-c", "-emit-llvm", source, "-o", work / f"opencl.{source.stem}.bc"])
        (work / "flags").write_text("")

    def compile(self, source, level):
        step = self.compile_sycl if source.suffix == ".cpp" else self.compile_opencl
        folder = self.cached([LEVELS[level], source, *sorted(INPUTS.glob("*.h*"))],
                             lambda work: step(source, level, work))
        flags = (folder / "flags").read_text().split()
        return [Case(f"{path.stem}.{level}", path, flags) for path in sorted(folder.glob("*.bc"))]

    def translate(self, case):
        """Leaves the input and both outputs in modules/. Returns our error, if any."""
        stem = self.folder / "modules" / case.name
        shutil.copy(case.bitcode, f"{stem}.bc")
        stock = self.cached([case.bitcode, case.flags], lambda work: must(
            [self.dpcpp / "compiler/llvm-spirv", *case.flags, f"{stem}.bc", "-o", work / "spv"]))
        case.stock = Path(shutil.copy(stock / "spv", f"{stem}.stock.spv"))
        succeeded, said = run([self.translator, *case.flags, f"{stem}.bc", "-o", f"{stem}.ours.spv"])
        case.ours = Path(f"{stem}.ours.spv") if succeeded else None
        return None if succeeded else f"{case.name}: not translated: {gist(said)}"

    def consume(self, consumer, case, module):
        if consumer == "llvm-spirv-15":
            command = [consumer, "-r", module, "-o", "back.bc"]
        elif consumer in ["intel-cpu", "pocl"]:
            vendors = self.packages / ("pocl" if consumer == "pocl" else "dpcpp") / "etc/OpenCL/vendors"
            command = ["env", f"OCL_ICD_VENDORS={vendors}", sys.executable, HERE / "launch.py", module]
        else:
            command = ["ocloc", "compile", "-spirv_input", "-device", consumer, "-file", module]
            command += ["-options", "-vc-codegen"] * case.name.startswith("esimd")
        runs = HERE / "launch.py" in command

        def judge(work):
            with tempfile.TemporaryDirectory() as scratch:
                taken, said = run(["env", f"POCL_CACHE_DIR={scratch}", *command], scratch)
            (work / "verdict").write_text(json.dumps([taken, said if runs or not taken else ""]))

        verdict = self.cached([consumer, module, runs, runs and HERE / "launch.py"], judge)
        return Verdict(*json.loads((verdict / "verdict").read_text()))


class Allowed:
    """A file of patterns, each at the start of a line, and indented reasons."""

    def __init__(self, name):
        self.name = name
        self.patterns = re.findall(r"(?m)^[^#\s].*", (HERE / name).read_text())
        self.unused = set(self.patterns)

    def has(self, text):
        matching = {pattern for pattern in self.patterns if re.fullmatch(pattern, text)}
        self.unused -= matching
        return bool(matching)

    def outdated(self):
        return (f"{self.name} no longer needs {pattern}" for pattern in sorted(self.unused))


def compare_tokens(cases, grammar, allowed):
    """Yields each difference that is not allowed."""
    differences = defaultdict(list)
    for case in cases:
        stock, ours = (grammar.tokens_of(path.read_bytes()) for path in [case.stock, case.ours])
        for token in stock ^ ours:
            differences[f"{'ours' if token in ours else 'stock'} {token}"].append(case.name)
    for token, names in sorted(differences.items()):
        if not allowed.has(token):
            yield f"'{token}' is not in {allowed.name}: {len(names)} modules, such as {names[0]}"


def compare_verdicts(bench, consumer, cases, allowed, pool, verbose):
    """Yields each module that fares worse than it should, and prints the counts."""
    def both(case):
        return [bench.consume(consumer, case, module) for module in [case.stock, case.ours]]

    count = Counter()
    for case, (stock, ours) in zip(cases, pool.map(both, cases)):
        ran = stock.taken and ours.taken and "results" in stock.said
        count.update(stock=stock.taken, ours=ours.taken, ran=ran, same=ran and stock == ours)
        where = f"{case.name}: {consumer}"
        if stock.taken and not ours.taken:
            yield f"{where} takes only the stock module: {gist(ours.said)}"
        elif ran and stock != ours:
            yield f"{where} computes {ours.said!r}; from the stock module, {stock.said!r}"
        elif not ours.taken and not allowed.has(f"{consumer} {case.name}"):
            yield f"{where} refuses both, and {allowed.name} lacks it: {gist(ours.said)}"
        elif verbose and not stock.taken:
            print(f"{where} refuses {'only the stock module' if ours.taken else 'both'}:", gist(stock.said))
    print(f"{consumer:16}{count['stock']:6}{count['ours']:6}"
          + f"  {count['same']} of {count['ran']}" * bool(count["ran"]), flush=True)


def main():
    packages = Path(os.environ.get("SPIRV_BRIDGE_CACHE") or Path.home() / ".cache/spirv-bridge")
    parser = argparse.ArgumentParser(description=__doc__)
    absolute = lambda text: Path(text).absolute()  # noqa: E731
    parser.add_argument("--build", type=absolute, default=HERE.parents[1] / "build")
    parser.add_argument("--packages", type=absolute, default=packages, help="has dpcpp/ and pocl/")
    parser.add_argument("--grammar", type=absolute, help="the folder of spirv.core.grammar.json")
    parser.add_argument("--sources", nargs="+", default=["*.cl", "*.cpp"], help="patterns in Inputs")
    parser.add_argument("--levels", nargs="+", choices=LEVELS, default=list(LEVELS))
    parser.add_argument("--consumers", nargs="*", choices=CONSUMERS, default=CONSUMERS)
    parser.add_argument("-k", default="", metavar="REGEX", help="give consumers only these modules")
    parser.add_argument("-j", type=int, default=os.cpu_count(), help="jobs at a time")
    parser.add_argument("-v", action="store_true", help="say why stock modules are refused")
    options = parser.parse_args()
    grammar = Grammar(options.grammar or options.packages / "deps/include/spirv/unified1")
    differences, refusals = Allowed("differences.txt"), Allowed("refusals.txt")

    def unlimited(*names):
        return all(getattr(options, name) == parser.get_default(name) for name in names)

    bench, failures = Bench(options), 0
    units = [(source, level) for pattern in options.sources
             for source in sorted(INPUTS.glob(pattern)) for level in options.levels
             if source.name == "math.cl" or level.removeprefix("O2-") not in RELAXED]

    def report(problems):
        nonlocal failures
        for problem in filter(None, problems):
            print("FAIL", problem, flush=True)
            failures += 1

    with ThreadPoolExecutor(options.j) as pool:
        cases = [case for unit in pool.map(lambda unit: bench.compile(*unit), units) for case in unit]
        report(pool.map(bench.translate, cases))
        cases = [case for case in cases if case.ours]
        report(compare_tokens(cases, grammar, differences))
        cases = [case for case in cases if re.search(options.k, case.name)]
        if not cases:
            sys.exit("no module was selected")
        print(f"{f'of {len(cases)} modules':16}{'stock':>6}{'ours':>6}  same results")
        for consumer in options.consumers:
            report(compare_verdicts(bench, consumer, cases, refusals, pool, options.v))
    if unlimited("sources", "levels"):
        report(differences.outdated())
    if unlimited("sources", "levels", "consumers", "k"):
        report(refusals.outdated())
    print(f"{failures} failures; the modules are in {bench.folder / 'modules'}")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
