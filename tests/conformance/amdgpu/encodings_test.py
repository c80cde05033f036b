"""LLVM's assembler must turn our text into exactly our bytes. --every=N samples piglit."""

import re
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tools import CHIPS, COMMAND, HELPERS, ROOT, assemble, main, output, sections

PIGLIT = ROOT.parent / "shared/corpus/piglit"
EVERY = next((int(word[8:]) for word in sys.argv if word.startswith("--every=")), 1)
SUFFIXES = {"vertex": "vert", "fragment": "frag", "compute": "comp"}


def compile_all(target: str, sources: list[Path], *options: str) -> dict[str, tuple[str, bytes]]:
    """The text and the object of each source that compiles."""
    results = []
    for kind in "asm", "obj":
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([COMMAND, f"--target={target}", f"--emit={kind}", "-o", folder, *options,
                            *sources], stderr=subprocess.DEVNULL)
            results.append({path.stem: path.read_bytes() for path in Path(folder).iterdir()})
    return {name: (text.decode(), results[1][name]) for name, text in results[0].items()}


def extract_piglit_shaders(folder: Path) -> list[Path]:
    for test in sorted(PIGLIT.glob("*.shader_test"))[::EVERY]:
        script = test.read_text()
        version = re.search(r"^GLSL >= (\d)\.(\d\d)", script, re.MULTILINE)
        stages = re.findall(r"^\[(vertex|fragment|compute) shader\]\n(.*?)(?=^\[|\Z)", script,
                            re.MULTILINE | re.DOTALL)
        for index, (stage, text) in enumerate(stages):
            if version and "#version" not in text:
                text = f"#version {version[1]}{version[2]}\n{text}"
            if re.search(r"\bmain\s*\(", text):
                (folder / f"{test.stem}-{index}.{SUFFIXES[stage]}").write_text(text)
    return sorted(folder.iterdir())


class Encodings(unittest.TestCase):
    def test_every_instruction(self) -> None:
        for target in CHIPS:
            listing = output(HELPERS / "every-instruction", target).decode()
            theirs = sections(assemble(target, listing))[".text"]
            for line in listing.splitlines():
                ours = b"".join(struct.pack("<I", int(word, 16))
                                for word in line.partition(";")[2].split())
                self.assertEqual(ours.hex(" ", 4), theirs[:len(ours)].hex(" ", 4), target + line)
                theirs = theirs[len(ours):]
            self.assertEqual(theirs, b"")

    def test_kernels(self) -> None:
        kernels = sorted((ROOT / "tests/data/kernels").glob("*.comp"))
        for target in CHIPS:
            for options in ["--relaxed"], ["--registers=12"]:
                compiled = compile_all(target, kernels, *options)
                self.assertEqual(len(compiled), len(kernels))
                for name, (text, ours) in compiled.items():
                    with self.subTest(target=target, kernel=name, options=options):
                        theirs = assemble(target, text)
                        for section in ".text", ".AMDGPU.config":
                            self.assertEqual(sections(ours)[section], sections(theirs)[section])
                        self.assertEqual(ours[:24], theirs[:24], "the ABI and the machine")
                        self.assertEqual(ours[48], theirs[48], "the chip")

    @unittest.skipUnless(PIGLIT.is_dir(), "needs piglit's tests")
    def test_piglit(self) -> None:
        """To save starting the assembler each time, a shader gets a section and its own labels."""
        with tempfile.TemporaryDirectory() as folder:
            sources = extract_piglit_shaders(Path(folder))
            for target in CHIPS:
                compiled = list(compile_all(target, sources).items())
                theirs = sections(assemble(target, "".join(
                    text.replace("\t.text", f"\t.section .text.{i}").replace(".L", f".L{i}_")
                    .replace("gll_main", f"main{i}") for i, (_, (text, _)) in enumerate(compiled))))
                for i, (name, (_, ours)) in enumerate(compiled):
                    self.assertEqual(sections(ours)[".text"], theirs[f".text.{i}"], target + name)
                print(f"{target}: {len(compiled)} of {len(sources)} shaders compile alone")
                self.assertGreater(len(compiled), 0.9 * len(sources))


if __name__ == "__main__":
    main("llvm-mc-19")
