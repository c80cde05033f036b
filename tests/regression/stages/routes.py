"""Runs a shader on every target, after passes, and as both writers give it."""

import struct

from support import Case

TARGETS = ["interp", "sse2", "sse4.1", "host", "gfx6", "gfx8", "gfx9"]
RESHAPING = "--passes=inline,split,indices,matrices,scalarize,flatten,fold,propagate,cse,dce"
HEADER = "#version 450\n#extension GL_ARB_gpu_shader_int64 : enable\n"


def flat(rows):
    return [value for row in rows for value in row]


class EveryRoute(Case):
    def load(self, name, code, values):
        """The option that gives an input these values."""
        values = list(values)
        return f"--load={name}={self.write(name, struct.pack(f'<{len(values)}{code}', *values))}"

    def routes(self, name, source):
        """Each way from the source to a run: an input, and options."""
        stage = name.split(".")[1]
        self.lower("--emit=ir", self.write(name, HEADER + source), "-o", "tree.ir")
        self.lower("--emit=spirv", "--auto-locations", "tree.ir", "-o", "written.spv")
        self.lower("--emit=glsl", "tree.ir", "-o", f"written.{stage}")
        yield from (("tree.ir", f"--target={target}") for target in TARGETS)
        yield from (("tree.ir", "--passes=exact"), ("tree.ir", "--passes=exact", "--target=gfx9"),
                    ("tree.ir", RESHAPING), ("written.spv",), (f"written.{stage}",))

    def check(self, name, source, options, expected):
        for route in self.routes(name, source):
            with self.subTest(route):
                lines = self.lower("run", "--self-check", *route, *options).splitlines()
                found = {key: [float(word) for word in values.split()]
                         for key, values in (line.split(" =") for line in lines)}
                self.assertEqual({key: found.get(key) for key in expected}, expected)
