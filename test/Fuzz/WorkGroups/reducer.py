"""Makes a failing kernel smaller, one change at a time."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import time
from dataclasses import replace
from functools import partial

from tree import Block, Node


def statement_changes(kernel):
    """Each change is a function that sets something, its new value, and its old one."""
    for block in list(kernel.body.walk()):
        if isinstance(block, Block) and isinstance(block.statements, list):
            for index, old in enumerate(block.statements):
                if not isinstance(old, Block) or old.statements:
                    for new in [Block([]), *old.simpler()]:
                        yield block, partial(block.statements.__setitem__, index), new, old


def operand_changes(kernel):
    for owner in list(kernel.body.walk()):
        slots = [(partial(setattr, owner, name), old) for name, old in vars(owner).items() if name != "target"]
        slots += [(partial(owner.operands.__setitem__, index), old) for index, old in enumerate(getattr(owner, "operands", []))]
        for put, old in slots:
            if isinstance(old, Node) and hasattr(old, "type"):
                yield from ((owner, put, new, old) for new in old.simpler())


def launch_changes(kernel):
    old = kernel.launch
    flat = replace(old, groups=1, axis=0, offset=0, missing=0)
    sizes = [size for size in sorted({1, 2, old.sub_group, 32, 64}) if size <= old.group_size]
    for new in [*(replace(flat, local=(size, 1, 1)) for size in sizes), flat]:
        if new != old:
            yield kernel.body, partial(setattr, kernel, "launch"), new, old
    for name in ["plain", "restrict", "states_group_size"]:
        if getattr(kernel, name):
            yield kernel.body, partial(setattr, kernel, name), False, True


def reduce(kernel, still_fails, seconds):
    end, progress = time.monotonic() + seconds, True
    while progress:
        progress = False
        for changes in [statement_changes, launch_changes, operand_changes]:
            # What was replaced in this pass, so that its other replacements are not tried.
            replaced, present = [], set(kernel.body.walk())
            for owner, put, new, old in changes(kernel):
                if time.monotonic() > end:
                    return
                if owner not in present or any(old is each for each in replaced):
                    continue
                put(new)
                kernel.lay_out()
                if still_fails(kernel):
                    progress, present = True, set(kernel.body.walk())
                    replaced.append(old)
                else:
                    put(old)
                    kernel.lay_out()
