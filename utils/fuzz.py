"""Runs the libFuzzer targets, seeded from the tests, then generated kernels, llvm-stress and real libraries.

usage: fuzz.py BUILD_FOLDER FUZZ_BUILD_FOLDER SECONDS [NAME...]
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import os
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent / "test"
# The others start from their dictionary.
SEED_FORMS = {"Reader": "spv", "RuntimeModule": "spv", "Text": "spt"}
GENERATORS = ["Kernels", "Stress", "Libraries"]


def make_seeds(translator, folder):
    """Every test input that translates, as a binary and as text."""
    for form in SEED_FORMS.values():
        (folder / form).mkdir(parents=True, exist_ok=True)
    for source in sorted(TESTS.rglob("*")):
        if source.suffix not in {".ll", ".spvasm", ".spt"}:
            continue
        name = "-".join(source.relative_to(TESTS).parts)
        binary = folder / "spv" / name
        action = "--spirv-ext=+all" if source.suffix == ".ll" else "--to-binary"
        if subprocess.run([translator, action, source, "-o", binary], capture_output=True).returncode == 0:
            subprocess.run([translator, "--to-text", binary, "-o", folder / "spt" / name], check=True)


def run_fuzzer(name, fuzz_build, seconds):
    corpus = fuzz_build / name / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    command = [fuzz_build / f"bin/fuzz-{name}", corpus, f"-max_total_time={seconds}", "-timeout=10",
               "-max_len=16384", "-verbosity=0", "-print_funcs=0", "-print_final_stats=1", f"-artifact_prefix={corpus.parent}/"]
    if name in SEED_FORMS:
        command.append(fuzz_build / "seeds" / SEED_FORMS[name])
    if (dictionary := TESTS / f"Fuzz/{name}.dict").exists():
        command.append(f"-dict={dictionary}")
    return subprocess.run(command).returncode


def run_generator(name, build, fuzz_build, seconds):
    """Each run takes a new seed; a finding is kept as a file. The libraries take as long as they take."""
    seed, work = int.from_bytes(os.urandom(3), "little"), fuzz_build / name
    arguments = {"Kernels": ["Kernels/compare.py", work, f"--seed={seed}", f"--seconds={seconds}", "--kernels=1000000"],
                 "Stress": ["Kernels/stress.py", work, str(seed), "1000000", str(seconds)],
                 "Libraries": ["Libraries/check.py", work]}[name]
    path = f"{build / 'bin'}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run([sys.executable, TESTS / "Fuzz" / arguments[0], *arguments[1:]],
                          env={**os.environ, "PATH": path}).returncode


def main():
    build, fuzz_build, seconds = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
    known = sorted(source.stem for source in TESTS.glob("Fuzz/*.cpp")) + GENERATORS
    names = sys.argv[4:] or known
    if unknown := set(names) - set(known):
        sys.exit(f"fuzz: there is no {', '.join(sorted(unknown))}; choose from {', '.join(known)}")
    make_seeds(build / "bin/llvm-spirv", fuzz_build / "seeds")
    failed = []
    for name in names:
        print(f"fuzz: {name}, for {seconds} s", flush=True)
        if run_generator(name, build, fuzz_build, seconds) if name in GENERATORS else run_fuzzer(name, fuzz_build, seconds):
            failed.append(name)
    print(f"fuzz: findings in {', '.join(failed)}" if failed else "fuzz: no finding")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
