"""Draws with any program on llvmpipe, as a host would that knows only names and locations.

Every uniform, texture and attribute gets data that follows from its name or its location, so two
programs that mean the same draw the same picture. Matrices are near the identity, so the
triangles stay in view."""
import ctypes
import math
import random
import struct
from dataclasses import dataclass
from itertools import zip_longest

from drivers import Llvmpipe

SIZE, TARGETS, VERTICES, INSTANCES = 16, 4, 12, 2
FLOAT, INT, UINT, RGBA, RGBA32F, TRIANGLES = 0x1406, 0x1404, 0x1405, 0x1908, 0x8814, 4
UNIFORM, UNIFORM_BLOCK, PROGRAM_INPUT, PROGRAM_OUTPUT = range(0x92e1, 0x92e5)
ACTIVE_RESOURCES, TYPE, ARRAY_SIZE, OFFSET, BLOCK_INDEX = 0x92f5, *range(0x92fa, 0x92fe)
ARRAY_STRIDE, MATRIX_STRIDE, IS_ROW_MAJOR = range(0x92fe, 0x9301)
DATA_SIZE, LOCATION, UNIFORM_BUFFER, COLOR_BUFFER_BIT = 0x9303, 0x930e, 0x8a11, 0x4000
MIN_FILTER, LINEAR, BLEND, ONE = 0x2801, 0x2601, 0x0be2, 1
TEXTURE_2D, TEXTURE_3D, TEXTURE_CUBE, TEXTURE_2D_ARRAY = 0x0de1, 0x806f, 0x8513, 0x8c1a
SAMPLERS = {0x8b5e: TEXTURE_2D, 0x8b5f: TEXTURE_3D, 0x8b60: TEXTURE_CUBE, 0x8dc1: TEXTURE_2D_ARRAY}


class CannotDraw(Exception):
    """The program does not link, or needs something that a scene lacks."""


@dataclass
class Shape:
    scalar: str  # as the struct module spells it
    rows: int
    columns: int = 1


SHAPES = {
    FLOAT: Shape("f", 1), INT: Shape("i", 1), UINT: Shape("I", 1), 0x8b56: Shape("i", 1),
    **{first + rows - 2: Shape(scalar, rows) for rows in (2, 3, 4)
       for first, scalar in ((0x8b50, "f"), (0x8b53, "i"), (0x8dc6, "I"), (0x8b57, "i"))},
    **{0x8b5a + rows - 2: Shape("f", rows, rows) for rows in (2, 3, 4)},
    **{0x8b65 + i: Shape("f", rows, columns) for i, (columns, rows)
       in enumerate([(2, 3), (2, 4), (3, 2), (3, 4), (4, 2), (4, 3)])},
}


@dataclass
class Picture:
    channels: tuple[float, ...]
    offsets: dict[str, int]  # of the members of blocks

    @property
    def is_blank(self) -> bool:
        return not any(math.isfinite(value) and value for value in self.channels)

    def differences(self, other: "Picture") -> int:
        """Counts channels. Where this picture is not finite, GLSL defines nothing."""
        return sum(math.isfinite(ours) and not math.isclose(ours, theirs, rel_tol=2e-3,
                                                            abs_tol=2e-3)
                   for ours, theirs in zip_longest(self.channels, other.channels, fillvalue=0))


def numbers(name: str, shape: Shape, count: int) -> list[float]:
    """Column after column. Integers are 1, as they choose modes and count turns of loops."""
    source = random.Random(name)
    if shape.scalar != "f":
        return [1] * (count * shape.columns * shape.rows)
    if shape.columns == 1:
        return [source.uniform(0.1, 0.9) for _ in range(count * shape.rows)]
    return [(row == column) + source.uniform(-0.06, 0.06) for _ in range(count)
            for column in range(shape.columns) for row in range(shape.rows)]


def shape_of(resource: dict[int, int]) -> Shape:
    if resource[TYPE] not in SHAPES:
        raise CannotDraw(f"a scene has nothing of type {resource[TYPE]:#x}")
    return SHAPES[resource[TYPE]]


def pack(scalar: str, values: list[float]) -> bytes:
    return struct.pack(f"<{len(values)}{scalar}", *values)


class Scene(Llvmpipe):
    def __init__(self) -> None:
        super().__init__()
        gl, attachments = self.gl, range(self.COLOR_ATTACHMENT0, self.COLOR_ATTACHMENT0 + TARGETS)
        for attachment in attachments:
            target = self.make("glGenRenderbuffers")
            gl.glBindRenderbuffer(self.RENDERBUFFER, target)
            gl.glRenderbufferStorage(self.RENDERBUFFER, RGBA32F, SIZE, SIZE)
            gl.glFramebufferRenderbuffer(self.FRAMEBUFFER, attachment, self.RENDERBUFFER, target)
        gl.glDrawBuffers(TARGETS, (ctypes.c_uint * TARGETS)(*attachments))
        gl.glViewport(0, 0, SIZE, SIZE)
        gl.glEnable(BLEND)  # so that every triangle counts
        gl.glBlendFunc(ONE, ONE)

    def resources(self, program: int, kind: int, *keys: int) -> list[tuple[str, dict[int, int]]]:
        gl, count, name = self.gl, ctypes.c_int(), ctypes.create_string_buffer(1024)
        gl.glGetProgramInterfaceiv(program, kind, ACTIVE_RESOURCES, ctypes.byref(count))
        found, row = [], ctypes.c_int * len(keys)
        for index in range(count.value):
            values = row()
            gl.glGetProgramResourceName(program, kind, index, len(name), None, name)
            gl.glGetProgramResourceiv(program, kind, index, len(keys), row(*keys), len(keys), None,
                                      values)
            found.append((name.value.decode(), dict(zip(keys, values))))
        return found

    def bind_texture(self, name: str, target: int, unit: int) -> None:
        gl, source, texture = self.gl, random.Random(name), ctypes.c_uint()
        layers = 1 if target == TEXTURE_2D else 6
        gl.glCreateTextures(target, 1, ctypes.byref(texture))
        if target in (TEXTURE_2D, TEXTURE_CUBE):
            gl.glTextureStorage2D(texture, 1, RGBA32F, 4, 4)
        else:
            gl.glTextureStorage3D(texture, 1, RGBA32F, 4, 4, layers)
        texels = pack("f", [source.uniform(0.3, 1) for _ in range(4 * 4 * layers * 4)])
        if target == TEXTURE_2D:
            gl.glTextureSubImage2D(texture, 0, 0, 0, 4, 4, RGBA, FLOAT, texels)
        else:
            gl.glTextureSubImage3D(texture, 0, 0, 0, 0, 4, 4, layers, RGBA, FLOAT, texels)
        gl.glTextureParameteri(texture, MIN_FILTER, LINEAR)
        gl.glBindTextureUnit(unit, texture)

    def set_loose(self, location: int, shape: Shape, count: int, values: list[float]) -> None:
        data = pack(shape.scalar, values)
        if shape.columns == 1:
            suffix = "ui" if shape.scalar == "I" else shape.scalar
            getattr(self.gl, f"glUniform{shape.rows}{suffix}v")(location, count, data)
        else:
            size = shape.rows if shape.rows == shape.columns else f"{shape.columns}x{shape.rows}"
            getattr(self.gl, f"glUniformMatrix{size}fv")(location, count, False, data)

    def set_uniforms(self, program: int) -> dict[str, int]:
        """A member's data follows from its own name, whatever its block or its struct is called."""
        blocks = [bytearray(block[DATA_SIZE])
                  for _, block in self.resources(program, UNIFORM_BLOCK, DATA_SIZE)]
        offsets, units = {}, 0
        for name, u in self.resources(program, UNIFORM, LOCATION, *range(TYPE, IS_ROW_MAJOR + 1)):
            if u[TYPE] in SAMPLERS:
                for element in range(u[ARRAY_SIZE]):
                    self.bind_texture(f"{name}{element}", SAMPLERS[u[TYPE]], units)
                    self.gl.glUniform1i(u[LOCATION] + element, units)
                    units += 1
                continue
            if name.startswith("gll_"):
                continue  # what glsl-lower adds may stay 0
            shape = shape_of(u)
            values = numbers(name.split(".", 1)[-1], shape, u[ARRAY_SIZE])
            if u[BLOCK_INDEX] < 0:
                self.set_loose(u[LOCATION], shape, u[ARRAY_SIZE], values)
                continue
            offsets[name] = u[OFFSET]
            down, across = (u[MATRIX_STRIDE], 4) if u[IS_ROW_MAJOR] else (4, u[MATRIX_STRIDE])
            places = [u[OFFSET] + element * u[ARRAY_STRIDE] + column * across + row * down
                      for element in range(u[ARRAY_SIZE]) for column in range(shape.columns)
                      for row in range(shape.rows)]
            for place, value in zip(places, values):
                struct.pack_into(f"<{shape.scalar}", blocks[u[BLOCK_INDEX]], place, value)
        for index, data in enumerate(blocks):
            self.gl.glUniformBlockBinding(program, index, index)
            self.gl.glBindBufferBase(UNIFORM_BUFFER, index,
                                     self.fill_buffer(UNIFORM_BUFFER, bytes(data)))
        return offsets

    def set_attributes(self, program: int) -> None:
        gl = self.gl
        gl.glBindVertexArray(self.make("glGenVertexArrays"))
        for _, attribute in self.resources(program, PROGRAM_INPUT, LOCATION, TYPE):
            shape, first = shape_of(attribute), attribute[LOCATION]
            for location in range(first, first + shape.columns) if first >= 0 else []:
                source = random.Random(location)
                if shape.scalar == "f":
                    values = [1 if i % 4 == 3 else source.uniform(-0.9 if location == 0 else 0, 0.9)
                              for i in range(4 * VERTICES)]
                    self.fill_buffer(self.ARRAY_BUFFER, pack("f", values))
                    gl.glVertexAttribPointer(location, 4, FLOAT, False, 0, None)
                else:
                    values = [source.randrange(2) for _ in range(4 * VERTICES)]
                    self.fill_buffer(self.ARRAY_BUFFER, pack("i", values))
                    gl.glVertexAttribIPointer(location, 4, INT, 0, None)
                gl.glEnableVertexAttribArray(location)

    def picture(self, vertex: str, fragment: str) -> Picture:
        gl = self.gl
        program, log = self.link({self.VERTEX_SHADER: vertex, self.FRAGMENT_SHADER: fragment})
        if log:
            raise CannotDraw(log)
        gl.glUseProgram(program)
        offsets = self.set_uniforms(program)
        self.set_attributes(program)
        gl.glClear(COLOR_BUFFER_BIT)
        gl.glDrawArraysInstanced(TRIANGLES, 0, VERTICES, INSTANCES)
        channels: tuple[float, ...] = ()
        outputs = [output for _, output in self.resources(program, PROGRAM_OUTPUT, LOCATION, TYPE)
                   if output[LOCATION] >= 0]
        for output in sorted(outputs, key=lambda output: output[LOCATION]):
            pixels, rows = (ctypes.c_float * (4 * SIZE * SIZE))(), shape_of(output).rows
            gl.glReadBuffer(self.COLOR_ATTACHMENT0 + output[LOCATION])
            gl.glReadPixels(0, 0, SIZE, SIZE, RGBA, FLOAT, pixels)
            channels += tuple(value for i, value in enumerate(pixels) if i % 4 < rows)
        if error := gl.glGetError():
            raise CannotDraw(f"OpenGL's error {error:#x}")
        return Picture(channels, offsets)
