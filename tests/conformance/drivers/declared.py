"""Checks the declarations of GLSL output. The programs in declarations.txt are translated, most of
them a stage at a time. On llvmpipe the outputs must draw, or leave in a buffer, what the sources
do; in Chromium they must link."""
import ctypes
import math
import random
import re
import struct
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import drivers
import scene

sys.path.append(str(Path(__file__).resolve().parent.parent))
from common import argument_parser, call, skip  # noqa: E402

LANGUAGES = {
    "webgl2": ["--target=webgl2"], "gl330": ["--target=gl330"], "gl410": ["--target=gl410"],
    "linked-gl330": ["link", "--target=gl330"], "linked-gl410": ["link", "--target=gl410"],
    "own": ["--emit=glsl"], "exact": ["--emit=glsl", "--passes=exact"],
    "430": ["--emit=glsl", "--passes=exact", "--glsl-version=430"],
    "320es": ["--emit=glsl", "--passes=exact", "--glsl-version=320 es"],
}
VERTEX = "#version 330\nlayout(location = 0) in vec4 p;\nvoid main() { gl_Position = p; }\n"
STORAGE_BUFFER, PATCHES, BINDINGS, WORDS, GROUPS = 0x90d2, 0xe, 4, 1024, 4

Stages = dict[str, str]


@dataclass
class Program:
    name: str
    languages: list[str]
    draw_buffers: int
    stages: Stages


def read_programs() -> list[Program]:
    text, programs = Path(__file__).with_name("declarations.txt").read_text(), []
    for name, buffers, languages, body in re.findall(
            r"^== (\S+)(?: to (\d) buffers)?: (.*?)\n(.*?)(?=^==|\Z)", text, re.M | re.S):
        stages = dict(re.findall(r"^-- (\w+)\n(.*?)(?=^--|\Z)", body, re.M | re.S))
        if "comp" not in stages:
            stages.setdefault("vert", VERTEX)
        programs.append(Program(name, languages.split(), int(buffers or 1), stages))
    return programs


def translate(command: Path, programs: list[Program], language: str) -> dict[str, Stages]:
    with tempfile.TemporaryDirectory() as name:
        folder, outputs = Path(name), defaultdict[str, Stages](dict)
        for program in programs:
            for stage, source in program.stages.items() if language in program.languages else []:
                (folder / f"{program.name}.{stage}").write_text(source)
        sources = sorted(folder.iterdir())
        (folder / "out").mkdir()
        options = LANGUAGES[language]
        for _, group in groupby(sources, lambda source: "link" in options and source.stem):
            result = call(command, *options, "--self-check", *group, "-o", folder / "out")
            print(result.stderr, end="")
        for source in sources:
            output = folder / "out" / source.name
            text = output.read_text() if output.exists() else "#error refused"
            outputs[source.stem][source.suffix[1:]] = text
        return outputs


class Host(scene.Scene):
    """Gives every block the same bytes, so a member that has moved reads other ones."""

    def __init__(self) -> None:
        super().__init__()
        chance = random.Random(0)
        self.data = scene.pack("f", [chance.uniform(1.7, 1.99) for _ in range(WORDS)])

    def bind(self, program: int) -> None:
        for target in scene.UNIFORM_BUFFER, STORAGE_BUFFER:
            buffer = self.fill_buffer(target, self.data)
            for binding in range(BINDINGS):
                self.gl.glBindBufferBase(target, binding, buffer)
        units = 0
        for name, uniform in self.resources(program, scene.UNIFORM, scene.LOCATION, scene.TYPE,
                                            scene.ARRAY_SIZE):
            target = scene.SAMPLERS.get(uniform[scene.TYPE], 0)
            for element in range(uniform[scene.ARRAY_SIZE] if target else 0):
                self.bind_texture(f"{name}{element}", target, units)
                self.gl.glUniform1i(uniform[scene.LOCATION] + element, units)
                units += 1

    def dispatch(self) -> list[float]:
        words = ctypes.create_string_buffer(len(self.data))
        self.gl.glDispatchCompute(GROUPS, 1, 1)
        self.gl.glFinish()
        self.gl.glGetBufferSubData(STORAGE_BUFFER, ctypes.c_ssize_t(0),
                                   ctypes.c_ssize_t(len(self.data)), words)
        return [float(new - old) for (new,), (old,) in
                zip(struct.iter_unpack("<I", words.raw), struct.iter_unpack("<I", self.data))]

    def paint(self, primitive: int, draw_buffers: int) -> list[float]:
        gl, channels = self.gl, []
        gl.glClear(scene.COLOR_BUFFER_BIT)
        gl.glDrawArraysInstanced(primitive, 0, scene.VERTICES, scene.INSTANCES)
        for index in range(draw_buffers):
            pixels = (ctypes.c_float * (4 * scene.SIZE * scene.SIZE))()
            gl.glReadBuffer(self.COLOR_ATTACHMENT0 + index)
            gl.glReadPixels(0, 0, scene.SIZE, scene.SIZE, scene.RGBA, scene.FLOAT, pixels)
            channels += list(pixels)
        return channels

    def results(self, stages: Stages, draw_buffers: int) -> list[float]:
        program, log = self.link({drivers.STAGES[stage]: text for stage, text in stages.items()})
        if log:
            raise scene.CannotDraw(log)
        self.gl.glUseProgram(program)
        self.bind(program)
        if "comp" in stages:
            return self.dispatch()
        self.set_attributes(program)
        return self.paint(PATCHES if "tese" in stages else scene.TRIANGLES, draw_buffers)


def compare(host: Host, program: Program, wanted: list[float], output: Stages) -> str:
    try:
        found = host.results(output, program.draw_buffers)
    except scene.CannotDraw as reason:
        return str(reason)
    wrong = sum(not math.isclose(a, b, rel_tol=1e-6) for a, b in zip(wanted, found, strict=True))
    return f"{wrong} values differ" if wrong else "" if any(wanted) else "it does nothing"


def faults_on_llvmpipe(command: Path, programs: list[Program]) -> list[str]:
    host, wanted = Host(), {}
    for program in programs:
        stand_in = program.stages.pop("same", None)
        wanted[program.name] = host.results({"comp": stand_in} if stand_in else program.stages,
                                            program.draw_buffers)
    faults = []
    for language in LANGUAGES:
        outputs = translate(command, programs, language)
        faults += [f"{p.name}, {language}: {fault}" for p in programs if p.name in outputs
                   and (fault := compare(host, p, wanted[p.name], outputs[p.name]))]
    return faults


def faults_in_chromium(command: Path, programs: list[Program]) -> list[str]:
    outputs = translate(command, programs, "webgl2")
    results = drivers.chromium([drivers.Job(stages["frag"], own_vertex=stages["vert"])
                                for stages in outputs.values()])
    return [f"{name}: {result.log}" for name, result in zip(outputs, results, strict=True)
            if result.log]


def main() -> bool:
    judges = {"llvmpipe": faults_on_llvmpipe, "chromium": faults_in_chromium}
    parser = argument_parser(__doc__)
    parser.add_argument("judge", choices=judges)
    arguments = parser.parse_args()
    programs = read_programs()
    try:
        faults = judges[arguments.judge](arguments.command, programs)
    except drivers.Missing as missing:
        skip(f"needs {missing}")
    print(*faults, f"{len(programs)} programs, {len(faults)} faults", sep="\n")
    return not faults


if __name__ == "__main__":
    sys.exit(not main())
