"""Soft doubles in a driver: how long VkFFT's transforms take to compile, and to run.

Drivers inline every call, and their time grows faster than the code, so the patching of
[large modules](spirv.md#large-modules) lets calls share a loop. The peer is the patching of release
1.0, which does not, and which is built from git, without optimisation. One program patches each
module with either library, and holds the transform's error under 1e-15. There is one round, since
the peer takes up to a minute for one pipeline. The means are over 16, 24 and 64 points on
SwiftShader.
"""
from pathlib import Path

import machine
from harness import ROOT, SWIFTSHADER, Bench, Skip, fields, geometric_mean, need, output

RELEASE = "4b295c4"
SIZES = (16, 24, 64)
LARGE = 1024
HEADER = Path("/usr/include/vkFFT.h")
LAVAPIPE = Path("/usr/share/vulkan/icd.d/lvp_icd.x86_64.json")


def build_release(bench: Bench) -> Path:
    """Only what it writes matters, so it is built in the quickest way."""
    source, archive = bench.file(RELEASE), bench.file(f"{RELEASE}.tar")
    build = source / "build"
    if not (build / "src/libglsl-lower.so").exists():
        try:
            output([need("git"), "-C", ROOT, "archive", "-o", archive, RELEASE])
        except RuntimeError:
            raise Skip(f"needs commit {RELEASE} in git") from None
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
                      *bench.link_flags(), "-lvulkan", "-Wl,--start-group", *glslang,
                      "-Wl,--end-group", compiler="c++")


def measure(program: Path, libraries: dict[str, str], driver: Path,
            points: int) -> dict[str, float]:
    text = output([need("time"), "--format=kibibytes=%M", program, str(points)],
                  {**libraries, "VK_ICD_FILENAMES": str(driver)})
    figures = {name: float(value) for name, value in fields(text).items()}
    if not figures["error"] < 1e-15:
        raise RuntimeError(f"{points} points have an error of {figures['error']}")
    return figures


def run(bench: Bench) -> None:
    if not HEADER.exists() or not SWIFTSHADER.exists():
        raise Skip("needs VkFFT and SwiftShader (Debian: libvkfft-dev, chromium-common)")
    section = bench.section
    section.rounds = 1
    section.peers += [f"VkFFT {machine.package_version('libvkfft-dev')}", machine.swiftshader()]
    cases = [(SWIFTSHADER, points) for points in (*SIZES, LARGE)]
    if LAVAPIPE.exists():
        section.peers += [machine.mesa("lavapipe")]
        cases += [(LAVAPIPE, SIZES[0])]
    program, release = build_program(bench), build_release(bench)
    new, old = {}, {}
    for case in cases:
        new[case] = measure(program, bench.libraries(), *case)
        old[case] = measure(program, bench.libraries(release), *case)

    def both(case: tuple[Path, int], field: str, scale: float) -> list[float]:
        return [side[case][field] * scale for side in (new, old)]

    def ratio(field: str) -> float:
        return geometric_mean(new[SWIFTSHADER, points][field] / old[SWIFTSHADER, points][field]
                              for points in SIZES)

    section.table(["Driver", "Points", "Patching, ms", "To the first transform, s", "With 1.0",
                   "A transform, µs", "With 1.0", "Peak, MB", "With 1.0"],
                  [["lavapipe" if case[0] == LAVAPIPE else "SwiftShader", case[1],
                    new[case]["patching_ms"], *both(case, "first_transform_ms", 1e-3),
                    *both(case, "transform_us", 1), *both(case, "kibibytes", 1024 / 1e6)]
                   for case in cases])
    section.figure("Time to the first transform over 1.0's, mean", ratio("first_transform_ms"),
                   at_most=0.5)
    section.figure("A transform's time over 1.0's, mean", ratio("transform_us"), at_most=1.3)
    section.figure("Patching's share of the time to the first transform, at worst, %",
                   max(100 * found["patching_ms"] / found["first_transform_ms"]
                       for found in new.values()), at_most=5)
