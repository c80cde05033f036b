"""Soft doubles in a driver: VkFFT on SwiftShader, beside the patching of release 1.0.

One program patches each module with either library, so both sides are timed alike, in processor
time. There is one round, since the old side takes up to a minute for a single pipeline.
"""
from pathlib import Path

from harness import ROOT, Bench, Skip, fields, geometric_mean, need, output, table

RELEASE = "4b295c4"
SIZES = (16, 24, 64)
LARGE = 1024
HEADER = Path("/usr/include/vkFFT.h")
SWIFTSHADER = Path("/usr/lib/chromium/vk_swiftshader_icd.json")
LAVAPIPE = Path("/usr/share/vulkan/icd.d/lvp_icd.x86_64.json")


def build_release(bench: Bench) -> Path:
    """Only what it writes matters, so it is built in the quickest way."""
    source, archive = bench.file(RELEASE), bench.file(f"{RELEASE}.tar")
    build = source / "build"
    if not (build / "build.ninja").exists():
        try:
            output([need("git"), "-C", ROOT, "archive", "-o", archive, RELEASE])
        except RuntimeError:
            raise Skip(f"needs commit {RELEASE} in git, or --baseline") from None
        source.mkdir(exist_ok=True)
        output(["tar", "-xf", archive, "-C", source])
        output(["meson", "setup", build, source, "-Doptimization=0", "-Ddebug=false",
                *(f"-D{part}=disabled" for part in ("adapters", "cli", "layer", "tests"))])
    output(["ninja", "-C", build])
    return build


def build_program(bench: Bench) -> Path:
    header = bench.file(HEADER.name)  # Debian's predates nine of glslang 12's limits.
    header.write_text(HEADER.read_text().replace("/* .maxDualSourceDrawBuffersEXT = */", "0," * 9))
    glslang = output(["pkg-config", "--libs", "glslang", "spirv"]).split()
    return bench.peer("fft64", "-O0", "-w", "-DPATCH", "-DVKFFT_BACKEND=0", f"-I{header.parent}",
                      f"-I{ROOT / 'include'}", f"-L{bench.build / 'src'}", "-lglsl-lower",
                      "-lvulkan", "-Wl,--start-group", *glslang, "-Wl,--end-group", compiler="c++")


def measure(program: Path, build: Path, driver: Path, points: int) -> dict[str, float]:
    text = output([need("time"), "--format=kibibytes=%M", program, str(points)],
                  {"LD_LIBRARY_PATH": str(build / "src"), "VK_ICD_FILENAMES": str(driver)})
    figures = {name: float(value) for name, value in fields(text).items()}
    if not figures["error"] < 1e-15:
        raise RuntimeError(f"{points} points have an error of {figures['error']}")
    return figures


def run(bench: Bench) -> None:
    if not HEADER.exists() or not SWIFTSHADER.exists():
        raise Skip("needs VkFFT and SwiftShader (Debian: libvkfft-dev, chromium-common)")
    program = build_program(bench)
    builds = {"baseline": bench.baseline or build_release(bench), "this build": bench.build}
    cases = [(SWIFTSHADER, points) for points in (*SIZES, LARGE)]
    cases += [(LAVAPIPE, SIZES[0])] if LAVAPIPE.exists() else []
    results = {(driver, points, side): measure(program, build, driver, points)
               for driver, points in cases for side, build in builds.items()}
    table(["driver", "points", "patched by", "first transform, s", "patching, ms", "transform, µs",
           "peak, MB"],
          [["lavapipe" if driver == LAVAPIPE else "SwiftShader", points, side,
            found["first_transform_ms"] / 1e3, found["patching_ms"], found["transform_us"],
            round(found["kibibytes"] * 1024 / 1e6)]
           for (driver, points, side), found in results.items()])

    def ratio(field: str) -> float:
        return geometric_mean(results[SWIFTSHADER, points, "this build"][field] /
                              results[SWIFTSHADER, points, "baseline"][field] for points in SIZES)

    bench.goal("time to the first transform over the baseline's", ratio("first_transform_ms"),
               at_most=0.5)
    bench.goal("the transform's time over the baseline's", ratio("transform_us"), at_most=1.3)
    bench.goal("patching's largest share of the first transform, in percent",
               max(100 * found["patching_ms"] / found["first_transform_ms"]
                   for (_, _, side), found in results.items() if side == "this build"), at_most=5)
