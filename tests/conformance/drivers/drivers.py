"""Draws a point for each sample on a real driver, and reads back the fragment shader's results."""
import base64
import ctypes
import html
import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cases import SAMPLES_PER_CASE

SAMPLE_SIZE = 16
STAGES = {"vert": 0x8b31, "tesc": 0x8e88, "tese": 0x8e87, "geom": 0x8dd9, "frag": 0x8b30,
          "comp": 0x91b9}


class Missing(Exception):
    """The driver is not installed."""


@dataclass
class Job:
    fragment: str
    attributes: list[bytes] = field(default_factory=list)  # none: only compile and link
    own_vertex: str = ""  # in place of the one that hands the samples on

    @property
    def rows(self) -> int:
        return len(self.attributes[0]) // SAMPLE_SIZE // SAMPLES_PER_CASE if self.attributes else 0

    @property
    def vertex(self) -> str:
        if self.own_vertex:
            return self.own_vertex
        version = self.fragment.splitlines()[0].replace("130", "330")
        size = f"vec2({SAMPLES_PER_CASE}, {self.rows or 1})"
        return f"""{version}
            layout(location = 0) in uvec4 in_a;
            layout(location = 1) in uvec4 in_b;
            layout(location = 2) in uvec4 in_c;
            flat out uvec4 a, b, c;
            void main() {{
                a = in_a; b = in_b; c = in_c;
                vec2 pixel = vec2(gl_VertexID % {SAMPLES_PER_CASE}, c.w) + 0.5;
                gl_Position = vec4(pixel / {size} * 2.0 - 1.0, 0, 1);
                gl_PointSize = 1.0;
            }}"""


@dataclass
class Result:
    log: str  # empty if the program linked
    uniforms: list[str]
    pixels: bytes


def run_page(jobs: list[dict[str, object]]) -> list[dict[str, Any]]:
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if not browser:
        raise Missing("chromium")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        page = Path(shutil.copy(Path(__file__).with_name("draw.html"), folder))
        page.with_name("jobs.js").write_text(f"const jobs = {json.dumps(jobs)};")
        output = subprocess.run(
            [browser, "--headless", "--use-angle=swiftshader", "--enable-unsafe-swiftshader",
             "--disable-quic", "--no-first-run", "--disable-background-networking",
             "--disable-component-update", "--disable-sync", f"--user-data-dir={folder}/profile",
             "--disable-gpu-watchdog", "--disable-dev-shm-usage",  # for slow and small machines
             *(["--no-sandbox"] if os.geteuid() == 0 else []), "--dump-dom", page.as_uri()],
            capture_output=True, text=True, check=True).stdout
    found = re.search(r"<pre>(.+)</pre>", output, re.DOTALL)
    if not found:
        raise RuntimeError(f"the page gave no results:\n{output}")
    return json.loads(html.unescape(found[1]))


def chromium(jobs: list[Job]) -> list[Result]:
    rows = run_page([{
        "vertex": job.vertex, "fragment": job.fragment, "width": SAMPLES_PER_CASE, "rows": job.rows,
        "attributes": [base64.b64encode(data).decode() for data in job.attributes],
    } for job in jobs])
    return [Result(row["log"], row["uniforms"], base64.b64decode(row["pixels"])) for row in rows]


def compile_in_chromium(shaders: list[tuple[str, str]]) -> list[str]:
    """Takes stages and sources, and gives logs, which are empty for those that compile."""
    return [row["log"] for row in
            run_page([{"stage": STAGES[stage], "source": source} for stage, source in shaders])]


class Llvmpipe:
    ARRAY_BUFFER, STATIC_DRAW, UNSIGNED_INT, POINTS = 0x8892, 0x88e4, 0x1405, 0
    FRAMEBUFFER, RENDERBUFFER, COLOR_ATTACHMENT0 = 0x8d40, 0x8d41, 0x8ce0
    RGBA32UI, RGBA_INTEGER = 0x8d70, 0x8d99
    VERTEX_SHADER, FRAGMENT_SHADER, LINK_STATUS, ACTIVE_UNIFORMS = 0x8b31, 0x8b30, 0x8b82, 0x8b86
    COMPILE_STATUS = 0x8b81
    EGL_OPENGL_API, EGL_MAJOR_VERSION, EGL_MINOR_VERSION, EGL_NONE = 0x30a2, 0x3098, 0x30fb, 0x3038

    def __init__(self) -> None:
        os.environ.update(EGL_PLATFORM="surfaceless", LIBGL_ALWAYS_SOFTWARE="1", LP_NUM_THREADS="0",
                          MESA_SHADER_CACHE_DISABLE="true", GALLIVM_PERF="nopt")
        try:
            egl, self.gl = ctypes.CDLL("libEGL.so.1"), ctypes.CDLL("libGL.so.1")
        except OSError as error:
            raise Missing("libEGL and libGL") from error
        egl.eglGetDisplay.restype = egl.eglCreateContext.restype = ctypes.c_void_p
        display = ctypes.c_void_p(egl.eglGetDisplay(None))
        egl.eglInitialize(display, None, None)
        egl.eglBindAPI(self.EGL_OPENGL_API)
        version = (ctypes.c_int * 5)(self.EGL_MAJOR_VERSION, 4, self.EGL_MINOR_VERSION, 1,
                                     self.EGL_NONE)
        context = ctypes.c_void_p(egl.eglCreateContext(display, None, None, version))
        if not context or not egl.eglMakeCurrent(display, None, None, context):
            raise Missing("llvmpipe")
        self.gl.glBindVertexArray(self.make("glGenVertexArrays"))
        self.gl.glBindFramebuffer(self.FRAMEBUFFER, self.make("glGenFramebuffers"))

    def make(self, function: str) -> ctypes.c_uint:
        name = ctypes.c_uint()
        getattr(self.gl, function)(1, ctypes.byref(name))
        return name

    def fill_buffer(self, target: int, data: bytes) -> ctypes.c_uint:
        buffer = self.make("glGenBuffers")
        self.gl.glBindBuffer(target, buffer)
        self.gl.glBufferData(target, ctypes.c_ssize_t(len(data)), data, self.STATIC_DRAW)
        return buffer

    def parameter(self, program: int, name: int) -> int:
        value = ctypes.c_int()
        self.gl.glGetProgramiv(program, name, ctypes.byref(value))
        return value.value

    def compile(self, stage: str, source: str) -> str:
        """Gives a log that is empty if it compiled."""
        gl, text, status = self.gl, ctypes.create_string_buffer(4096), ctypes.c_int()
        shader = gl.glCreateShader(STAGES[stage])
        gl.glShaderSource(shader, 1, ctypes.byref(ctypes.c_char_p(source.encode())), None)
        gl.glCompileShader(shader)
        gl.glGetShaderiv(shader, self.COMPILE_STATUS, ctypes.byref(status))
        gl.glGetShaderInfoLog(shader, len(text), None, text)
        gl.glDeleteShader(shader)
        return "" if status else f"it does not compile: {text.value.decode()}"

    def link(self, sources: dict[int, str]) -> tuple[int, str]:
        """Gives the program, and a log that is empty if it linked."""
        gl, text, log = self.gl, ctypes.create_string_buffer(4096), "it does not link: "
        program = gl.glCreateProgram()
        for stage, source in sources.items():
            shader = gl.glCreateShader(stage)
            gl.glShaderSource(shader, 1, ctypes.byref(ctypes.c_char_p(source.encode())), None)
            gl.glCompileShader(shader)
            gl.glGetShaderInfoLog(shader, len(text), None, text)
            log += text.value.decode()
            gl.glAttachShader(program, shader)
        gl.glLinkProgram(program)
        gl.glGetProgramInfoLog(program, len(text), None, text)
        linked = self.parameter(program, self.LINK_STATUS)
        return program, "" if linked else log + text.value.decode()

    def run(self, job: Job) -> Result:
        gl, text = self.gl, ctypes.create_string_buffer(4096)
        program, log = self.link({self.VERTEX_SHADER: job.vertex,
                                  self.FRAGMENT_SHADER: job.fragment})
        if log:
            return Result(log, [], b"")
        uniforms = []
        for index in range(self.parameter(program, self.ACTIVE_UNIFORMS)):
            gl.glGetActiveUniformName(program, index, len(text), None, text)
            uniforms.append(text.value.decode())
        return Result("", uniforms, self.draw(program, job) if job.rows else b"")

    def draw(self, program: int, job: Job) -> bytes:
        gl, target = self.gl, self.make("glGenRenderbuffers")
        gl.glBindRenderbuffer(self.RENDERBUFFER, target)
        gl.glRenderbufferStorage(self.RENDERBUFFER, self.RGBA32UI, SAMPLES_PER_CASE, job.rows)
        gl.glFramebufferRenderbuffer(self.FRAMEBUFFER, self.COLOR_ATTACHMENT0, self.RENDERBUFFER,
                                     target)
        for location, data in enumerate(job.attributes):
            self.fill_buffer(self.ARRAY_BUFFER, data)
            gl.glVertexAttribIPointer(location, 4, self.UNSIGNED_INT, 0, None)
            gl.glEnableVertexAttribArray(location)
        gl.glViewport(0, 0, SAMPLES_PER_CASE, job.rows)
        gl.glUseProgram(program)
        gl.glDrawArrays(self.POINTS, 0, SAMPLES_PER_CASE * job.rows)
        pixels = ctypes.create_string_buffer(len(job.attributes[0]))
        gl.glReadPixels(0, 0, SAMPLES_PER_CASE, job.rows, self.RGBA_INTEGER, self.UNSIGNED_INT,
                        pixels)
        return pixels.raw


def llvmpipe(jobs: list[Job]) -> list[Result]:
    driver = Llvmpipe()
    return [driver.run(job) for job in jobs]
