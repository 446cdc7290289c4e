"""Turns the SPIRV-Headers grammar and overlay.json into C++ enums and tables.

usage: generate.py GRAMMAR_FOLDER OVERLAY OUTPUT_FOLDER

Opcodes and extended instructions are treated as enumerants of kinds of their
own, so one table serves every token. In the overlay, "extensions" lists those
that we support. Under "tokens", a row with a name adds a token unless the
grammar has that number by now; a row without one amends the published token,
where modules in the field disagree with the grammar.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import json
import sys
from dataclasses import dataclass, field
from pathlib import Path

INSTRUCTION_SETS = {
    "Op": "spirv.core",
    "OpenCLStd": "extinst.opencl.std.100",
    "OpenCLDebug": "extinst.opencl.debuginfo.100",
    "ShaderDebug": "extinst.nonsemantic.shader.debuginfo.100",
}
QUANTIFIERS = {"?": "Optional", "*": "Repeated"}


@dataclass
class Token:
    name: str
    value: int
    aliases: list = field(default_factory=list)
    operands: list = field(default_factory=list)  # "Kind", "Kind?" or "Kind*"
    capabilities: list = field(default_factory=list)
    extensions: list = field(default_factory=list)
    version: str = "None"
    legacy: str = ""
    is_published: bool = True

    def legacy_name(self):
        """The spelling from before a vendor suffix was renamed."""
        renamed = [alias for alias in self.aliases if alias.endswith("INTEL")]
        if self.name.endswith("ALTERA") and renamed:
            return self.legacy or renamed[0]
        khr = self.name + "KHR"
        return self.legacy or (khr if "Dot" in khr and khr in self.aliases else self.name)


def published(entry, known_kinds, prefix=""):
    def operand(o):
        kind = o["kind"] if o["kind"] in known_kinds else "LiteralInteger"
        return kind + o.get("quantifier", "")

    return Token(
        name=entry.get("enumerant") or entry["opname"].removeprefix(prefix),
        value=int(str(entry.get("value", entry.get("opcode"))), 0),
        aliases=[alias.removeprefix(prefix) for alias in entry.get("aliases", [])],
        operands=[operand(o) for o in entry.get("operands", entry.get("parameters", []))],
        capabilities=entry.get("capabilities", []),
        extensions=entry.get("extensions", []),
        version=entry.get("version", "1.0"))


def load(folder, overlay):
    """Returns the tokens and the category of each kind."""
    def grammar(name):
        return json.loads((folder / f"{name}.grammar.json").read_text())

    core = grammar("spirv.core")["operand_kinds"]
    categories = {kind["kind"]: kind["category"] for kind in core}
    kinds = {kind["kind"]: [published(e, categories) for e in kind.get("enumerants", [])]
             for kind in core}
    for kind, name in INSTRUCTION_SETS.items():
        prefix = "Op" if kind == "Op" else ""
        kinds[kind] = [published(i, categories, prefix) for i in grammar(name)["instructions"]]
    categories |= dict.fromkeys(INSTRUCTION_SETS, "ValueEnum")

    for kind, rows in overlay["tokens"].items():
        by_value = {token.value: token for token in kinds[kind]}
        for row in rows:
            if "operands" in row:
                row["operands"] = row["operands"].split()
            known = by_value.get(row["value"])
            if not known:
                kinds[kind].append(Token(**row, is_published=False))
            elif "name" not in row:
                vars(known).update(row, is_published="operands" not in row)
            elif row["name"] not in [known.name, *known.aliases]:
                known.aliases.append(row["name"])
    for tokens in kinds.values():
        tokens.sort(key=lambda token: token.value)
    return kinds, categories


def identifier(kind, name):
    if kind == "OpenCLStd":
        return "".join(part.capitalize() for part in name.split("_"))
    return kind + name if name[0].isdigit() else name


def enums(kinds, categories, extensions):
    def enum(name, base, members):
        return f"enum class {name} : {base} {{\n" + "".join(f"  {m},\n" for m in members) + "};\n"

    yield enum("OperandKind", "uint8_t", kinds)
    yield enum("Extension", "uint16_t", extensions)
    yield f"inline constexpr unsigned NumExtensions = {len(extensions)};\n"
    for kind, tokens in kinds.items():
        if not tokens:
            continue
        members = {identifier(kind, name): token.value
                   for token in tokens for name in [token.name, *token.aliases]}
        yield enum(kind, "Word", (f"{name} = {value}" for name, value in members.items()))
        yield f"constexpr OperandKind kindOf({kind}) {{ return OperandKind::{kind}; }}\n"
        if categories[kind] == "BitEnum":
            yield f"template <> inline constexpr bool IsMask<{kind}> = true;\n"


class Pool:
    """A flat array that slices point into; equal slices are stored once."""

    def __init__(self):
        self.items, self.starts = [], {}

    def slice(self, items):
        key = tuple(items)
        if key not in self.starts:
            self.starts[key] = len(self.items)
            self.items += key
        return f"{{{self.starts[key]}, {len(key)}}}"


def tables(kinds, categories, extensions, supported):
    text, operands, capabilities, extension_lists = Pool(), Pool(), Pool(), Pool()
    token_rows, name_rows, kind_rows = [], [], []
    for kind, tokens in kinds.items():
        names = {}
        for index, token in enumerate(tokens, len(token_rows)):
            names |= dict.fromkeys([token.name, *token.aliases], index)
            names.setdefault(token.legacy_name(), index)
            version = 0 if token.version == "None" else 0x10000 | int(token.version[2]) << 8
            # Drivers know the INTEL names, so the writer should find them first.
            in_order = sorted(token.extensions, key=lambda name: "_ALTERA_" in name)
            token_rows.append("{" + ", ".join([
                str(token.value), hex(version), text.slice(token.name),
                text.slice(token.legacy_name()),
                operands.slice(
                    f"{{OperandKind::{o.rstrip('?*')}, Quantifier::{QUANTIFIERS.get(o[-1], 'One')}}}"
                    for o in token.operands),
                capabilities.slice(f"Capability::{name}" for name in token.capabilities),
                extension_lists.slice(f"Extension::{name}" for name in in_order),
                str(int("IdResultType" in token.operands)),
                str(int("IdResult" in token.operands)),
                str(int(token.is_published))]) + "}")
        kind_rows.append(f"{{{text.slice(kind)}, Category::{categories[kind]}, "
                         f"{{{len(token_rows) - len(tokens)}, {len(tokens)}}}, "
                         f"{{{len(name_rows)}, {len(names)}}}}}")
        name_rows += [f"{{{text.slice(name)}, {index}}}" for name, index in sorted(names.items())]
    extension_rows = [f"{{{text.slice(name)}, {int(name in supported)}}}" for name in extensions]

    yield f'constexpr char Text[] = "{"".join(text.items)}";\n'
    for declaration, rows in [("OperandInfo Operands", operands.items),
                              ("Capability Capabilities", capabilities.items),
                              ("Extension ExtensionLists", extension_lists.items),
                              ("Token Tokens", token_rows), ("NameRow Names", name_rows),
                              ("KindRow Kinds", kind_rows),
                              ("ExtensionRow Extensions", extension_rows)]:
        yield f"constexpr {declaration}[] = {{\n" + "".join(f"  {r},\n" for r in rows) + "};\n"


def main():
    folder, overlay_file, output = map(Path, sys.argv[1:])
    overlay = json.loads(overlay_file.read_text())
    kinds, categories = load(folder, overlay)
    extensions = sorted({*overlay["extensions"], *(
        name for tokens in kinds.values() for token in tokens for name in token.extensions)})
    # A renamed extension is supported under both names.
    supported = {spelling for name in overlay["extensions"]
                 for spelling in (name, name.replace("_INTEL_", "_ALTERA_"))}
    output.mkdir(parents=True, exist_ok=True)
    for name, parts in [("Enums.inc", enums(kinds, categories, extensions)),
                        ("Tables.inc", tables(kinds, categories, extensions, supported))]:
        content = "// Generated by generate.py.\n" + "".join(parts)
        # An untouched Enums.inc spares a rebuild of everything.
        if not (output / name).exists() or (output / name).read_text() != content:
            (output / name).write_text(content)


if __name__ == "__main__":
    main()
