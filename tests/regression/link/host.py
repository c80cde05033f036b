"""A host for the tests of linking: it knows only the reflection, and draws on llvmpipe."""
import ctypes
import functools
import json
import sys
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from support import Case

sys.path.append(str(Path(__file__).resolve().parents[2] / "conformance" / "drivers"))
import drivers  # noqa: E402
import scene  # noqa: E402

STAGES = {"vert": 0x8b31, "tesc": 0x8e88, "tese": 0x8e87, "geom": 0x8dd9, "frag": 0x8b30}
TARGETS = ["webgl2", "gl330"]  # the two that have no locations between stages
PATCHES, MAG_FILTER, NEAREST = 0xe, 0x2800, 0x2600

# A triangle that covers the picture, under OpenGL's rules and under Vulkan's.
COVER = "gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1);"
VULKAN_COVER = COVER.replace("VertexID", "VertexIndex")
PLAIN_VERTEX = f"void main() {{ {COVER} }}"


@functools.cache
def device() -> scene.Scene:
    try:
        made = scene.Scene()
    except drivers.Missing as missing:
        raise unittest.SkipTest(f"needs {missing}") from missing
    made.gl.glDisable(scene.BLEND)
    return made


class Program:
    def __init__(self, sources: dict[str, str]) -> None:
        self.device, self.gl, self.units = device(), device().gl, 0
        self.name, log = self.device.link({STAGES[stage]: text for stage, text in sources.items()})
        if log:
            raise AssertionError("\n".join([log, *sources.values()]))
        self.mode = PATCHES if "tese" in sources else scene.TRIANGLES
        self.gl.glUseProgram(self.name)

    def location(self, uniform: str) -> int:
        found = self.gl.glGetUniformLocation(self.name, uniform.encode())
        assert found >= 0, f"there is no uniform {uniform}"
        return int(found)

    def set(self, uniform: str, *values: float, scalar: str = "f", columns: int = 1) -> None:
        shape = scene.Shape(scalar, len(values) // columns, columns)
        self.device.set_loose(self.location(uniform), shape, 1, list(values))

    def fill(self, block: str, *values: float) -> None:
        index = self.gl.glGetUniformBlockIndex(self.name, block.encode())
        assert index >= 0, f"there is no block {block}"
        self.gl.glUniformBlockBinding(self.name, index, index)
        buffer = self.device.fill_buffer(scene.UNIFORM_BUFFER, scene.pack("f", list(values)))
        self.gl.glBindBufferBase(scene.UNIFORM_BUFFER, index, buffer)

    def fill_unit(self, unit: int, red: float) -> None:
        texture = ctypes.c_uint()
        self.gl.glCreateTextures(scene.TEXTURE_2D, 1, ctypes.byref(texture))
        self.gl.glTextureStorage2D(texture, 1, scene.RGBA32F, 2, 2)
        self.gl.glTextureSubImage2D(texture, 0, 0, 0, 2, 2, scene.RGBA, scene.FLOAT,
                                    scene.pack("f", [red, 0, 0, 1] * 4))
        self.gl.glBindTextureUnit(unit, texture)

    def bind(self, sampler: str, red: float) -> None:
        """A texture of 2 by 2 equal texels."""
        self.fill_unit(self.units, red)
        self.set(sampler, self.units, scalar="i")
        self.units += 1

    def picture(self, draw_buffer: int = 0) -> scene.Picture:
        pixels = (ctypes.c_float * (4 * scene.SIZE * scene.SIZE))()
        self.gl.glClear(scene.COLOR_BUFFER_BIT)
        self.gl.glDrawArrays(self.mode, 0, 3)
        self.gl.glReadBuffer(self.device.COLOR_ATTACHMENT0 + draw_buffer)
        self.gl.glReadPixels(0, 0, scene.SIZE, scene.SIZE, scene.RGBA, scene.FLOAT, pixels)
        assert not self.gl.glGetError()
        return scene.Picture(tuple(pixels), {})

    def pixel(self, draw_buffer: int = 0) -> tuple[float, ...]:
        return tuple(round(value, 4) for value in self.picture(draw_buffer).channels[:4])


class LinkCase(Case):
    """Stages are given by their suffixes, without a #version line."""

    def files(self, stages: dict[str, str], version: str = "450") -> list[str]:
        return [self.write(f"a.{stage}", f"#version {version}\n{text}\n")
                for stage, text in stages.items()]

    def link_files(self, options: Sequence[str], files: Sequence[str]) -> dict[str, str]:
        self.lower("link", *options, *files, "-o", "out", "--reflect=r.json")
        self.reflection: dict[str, list[dict[str, Any]]] = json.loads(self.read("r.json"))
        outputs = {stage: path for path in (self.folder / "out").iterdir() for stage in STAGES
                   if f".{stage}" in path.suffixes}
        texts = {stage: path.read_text(errors="replace") for stage, path in outputs.items()}
        for path in outputs.values():
            path.replace(self.folder / f"linked{''.join(path.suffixes)}")
        return texts

    def linked(self, target: str, version: str = "450", **stages: str) -> dict[str, str]:
        option = f"--target={target}" if target else "--emit=glsl"
        return self.link_files([option], self.files(stages, version))

    def alone(self, target: str, version: str = "450", **stages: str) -> dict[str, str]:
        option = f"--target={target}" if target else "--emit=glsl"
        return {stage: self.lower(option, file)
                for stage, file in zip(stages, self.files(stages, version))}

    def draws(self, pixel: tuple[float, ...], targets: Sequence[str] = TARGETS,
              version: str = "450", also_alone: bool = True, **stages: str) -> None:
        for target in targets:
            for translate in [self.linked, self.alone][:1 + also_alone]:
                with self.subTest(target=target, how=translate.__name__):
                    self.assertEqual(Program(translate(target, version, **stages)).pixel(), pixel)

    def misfit(self, **stages: str) -> str:
        error = self.refusal("link", "--target=gl330", *self.files(stages), "-o", "none")
        self.assertFalse(list(self.folder.glob("none/*")))
        return str(error)

    def entry(self, name: str, stage: str = "") -> dict[str, Any]:
        return next(entry for entries in self.reflection.values() for entry in entries
                    if entry["name"] == name and stage in ("", entry["stage"]))
