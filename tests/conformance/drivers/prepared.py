"""Checks what the passes before the GLSL writer make of arrays of arrays, of variable indices and
of 64-bit values in blocks. On llvmpipe each output must draw what its source draws; in Chromium it
must link."""
import random
import struct
import sys
import tempfile
from pathlib import Path

import drivers
from scene import UNIFORM_BUFFER, Scene

sys.path.append(str(Path(__file__).resolve().parent.parent))
from common import argument_parser, check_call, skip  # noqa: E402

HEAD = "#version 450\nflat in uvec4 a, b, c;\nlayout(location = 0) out uvec4 o;\n"
INDICES = "int i = int(a.x & 1u); uint j = a.x / 2u % 3u;"

# Declarations and code, which draw from samples and from the bytes of one uniform buffer.
SAMPLED = {
    "rows": ("""
        const uint K[2][3] = {{1u, 2u, 3u}, {4u, 5u, 6u}};
        uint[3] turn(inout uint row[3], inout int n) {
            n = 1 - n; row[0] += 7u; return row;
        }""", """
        uint g[2][3] = K; int n = i; uint last[3] = turn(g[n], n);
        o = uvec4(g[i][j], last[j], K[n][j], g[0] == K[0]);"""),
    "nested-block": ("layout(std140) uniform U { uint g[2][3]; uvec2 h[3][2]; };",
                     "uvec2 row[2] = h[j]; o = uvec4(g[i][j], row[i], g[1][2]);"),
    "remainders": ("", "int x = int(a.x); o = uvec4(x % 7, (x + 9) % (i + 2), 0, 0);"),
    "doubles": ("""
        struct S { float mass; dvec3 at; float after; };
        layout(std140) uniform U {
            float f; dvec3 v; double d; layout(row_major) dmat2x3 r; S s[2]; uint e; dmat3x2 m;
        };
        uvec2 bits(double x) { return unpackDouble2x32(x); }""", """
        S one = s[i]; dvec3 column = r[i];
        o.xy = bits(v[j]) + 3u * bits(d) + 5u * bits(column[j]) + 7u * bits(m[j][i]);
        o.zw = bits(one.at[j]) + 3u * bits(r[i][j]) + uvec2(floatBitsToUint(one.after), e);"""),
}

# These draw from a scene's textures and blocks.
VERTEX = "#version 330\nlayout(location = 0) in vec4 p;\nvoid main() { gl_Position = p; }\n"
PICTURED = {
    "samplers": """#version 450
        uniform sampler2D t[3]; uniform int one; out vec4 o; int n = 0;
        vec2 next() { return gl_FragCoord.xy / float(16 + n++); }
        vec4 fetch(sampler2D s) { return texture(s, vec2(0.3)); }
        void main() {
            o = texture(t[2 - one], next()) * fetch(t[one + one]);
            for (int k = 0; k < 3; k++) o += float(k) * texture(t[k], gl_FragCoord.yx / 16.0);
        }""",
    "outputs": """#version 450
        uniform int one; layout(location = 0) out vec4 o[2];
        void main() { o[1 - one] = vec4(1); o[one] = o[1 - one] * gl_FragCoord.x; }""",
}


def sampled_source(declarations: str, code: str) -> str:
    return f"{HEAD}{declarations}\nvoid main() {{ {INDICES}{code} }}\n"


def translate(command: Path, source: str, target: str, suffix: str = "frag") -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"shader.{suffix}")
        path.write_text(source)
        return check_call(command, f"--target={target}", path)


def faults_on_llvmpipe(command: Path) -> list[str]:
    faults, targets = [], ["webgl2", "gl330", "gl410"]
    driver = drivers.Llvmpipe()
    data = bytes(byte & 0xbf for byte in random.Random(0).randbytes(1024))  # no NaNs
    driver.gl.glBindBufferBase(UNIFORM_BUFFER, 0, driver.fill_buffer(UNIFORM_BUFFER, data))
    counts = b"".join(struct.pack("<4I", x, 0, 0, 0) for x in range(drivers.SAMPLES_PER_CASE))
    samples = [counts] * 3
    for name, parts in SAMPLED.items():
        source = sampled_source(*parts)
        wanted = driver.run(drivers.Job(source, samples))
        for target in targets:
            found = driver.run(drivers.Job(translate(command, source, target), samples))
            if not any(wanted.pixels) or found.pixels != wanted.pixels:
                faults.append(f"{name}, {target}: other pixels {wanted.log}{found.log}")

    scene = Scene()
    for name, source in PICTURED.items():
        picture = scene.picture(VERTEX, source)
        for target in targets:
            drawn = scene.picture(translate(command, VERTEX, target, "vert"),
                                  translate(command, source, target))
            if picture.is_blank or picture.differences(drawn):
                faults.append(f"{name}, {target}: another picture")
    return faults


def faults_in_chromium(command: Path) -> list[str]:
    sources = {name: sampled_source(*parts) for name, parts in SAMPLED.items()} | PICTURED
    results = drivers.chromium([drivers.Job(translate(command, source, "webgl2"))
                                for source in sources.values()])
    return [f"{name}: {result.log}" for name, result in zip(sources, results, strict=True)
            if result.log]


def main() -> bool:
    judges = {"llvmpipe": faults_on_llvmpipe, "chromium": faults_in_chromium}
    parser = argument_parser(__doc__)
    parser.add_argument("judge", choices=judges)
    arguments = parser.parse_args()
    try:
        faults = judges[arguments.judge](arguments.command)
    except drivers.Missing as missing:
        skip(f"needs {missing}")
    print(*faults, f"{len(SAMPLED) + len(PICTURED)} shaders, {len(faults)} faults", sep="\n")
    return not faults


if __name__ == "__main__":
    sys.exit(not main())
