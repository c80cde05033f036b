"""Runs programs that know nothing of the Vulkan layer through it: on SwiftShader, which lacks all
of its features, and on lavapipe, where it is forced."""

import argparse
import csv
import json
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent))
from common import DATA, check_call, skip  # noqa: E402

SHADERS = Path(__file__).resolve().parent / "shaders"
SWIFTSHADER = Path("/usr/lib/chromium/vk_swiftshader_icd.json")
LAVAPIPE = Path("/usr/share/vulkan/icd.d/lvp_icd.x86_64.json")
VALIDATION = Path("/usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json")
VKFFT = Path("/usr/include/vkFFT.h")
FORCED = {"GLSL_LOWER_FORCE": "all"}
DEBUG = {"GLSL_LOWER_DEBUG": "1"}

arguments = argparse.Namespace()


def expect(condition, what, log=""):
    if not condition:
        sys.exit(f"expected {what}\n" + re.sub("picture=.*\n", "", log)[-6000:])


def need(*paths):
    for path in paths:
        if not path or not path.exists():
            skip(f"{path} is not installed")


def run(command, driver, layers, settings=None, status=0):
    """Gives both streams. The layers are manifests, from the program down to the driver."""
    need(driver, *layers)
    names = [json.loads(layer.read_text())["layer"]["name"] for layer in layers]
    environment = {name: value for name, value in os.environ.items()
                   if not name.startswith(("VK_", "GLSL_LOWER_"))}
    environment.update(settings or {}, VK_ICD_FILENAMES=str(driver), NODEVICE_SELECT="1",
                       VK_LAYER_PATH=":".join(str(layer.parent) for layer in layers),
                       VK_INSTANCE_LAYERS=":".join(names))
    done = subprocess.run(command, env=environment, text=True, timeout=600,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode == 77:
        skip(done.stdout)
    expect(done.returncode == status, f"status {status} of {command}, not {done.returncode}",
           done.stdout)
    return done.stdout


def host(scenarios, driver, layers, settings=None, status=0):
    log = run([arguments.program, *scenarios.split()], driver, layers, settings, status)
    expect("Validation " not in log, f"no word from validation on {scenarios}", log)
    return log


def messages(log):
    return re.findall("^glsl-lower: (.*)", log, re.MULTILINE)


def compile_glsl(name, source, *options):
    check_call("glslangValidator", "-V", *options, SHADERS / source, "-o", f"{name}.spv")


def compile_constant(name, scalar, entry="first", value=1):
    compile_glsl(name, "constant.comp", f"-DTYPE={scalar}", f"-DVALUE={value}", "-e", entry,
                 "--source-entrypoint", "main")


def compile_compute():
    for name in ("wide", "narrow", "atomic"):
        compile_glsl(name, f"{name}.comp")
    compile_constant("plain", "uint")
    for name, scalar, other in (("wide", "double", "uint64_t"), ("narrow", "float16_t", "int8_t")):
        compile_constant("half", scalar)
        compile_constant("second", other, "second", 2)
        check_call("spirv-link", "half.spv", "second.spv", "-o", f"{name}-entries.spv")
    plain = Path("plain.spv").read_bytes()
    float16, int16, int8, float64, op_capability = 9, 22, 39, 10, 2 << 16 | 17
    idle = b"".join(struct.pack("<2I", op_capability, c) for c in (float16, int16, int8, float64))
    Path("idle-capabilities.spv").write_bytes(plain[:20] + idle + plain[20:])


def compile_graphics():
    compile_glsl("vertex", "cells.vert")
    compile_glsl("narrow-vertex", "cells.vert", "-DNARROW")
    compile_glsl("words-vertex", "cells.vert", "-DWORDS")
    compile_glsl("fragment", "cells.frag")


def stacks():
    """Each driver with validation above and below the layer. Below, it sees every feature and
    capability that the driver should not get."""
    ours = arguments.manifest
    return [(SWIFTSHADER, [VALIDATION, ours], {}), (SWIFTSHADER, [ours, VALIDATION], {}),
            (LAVAPIPE, [ours, VALIDATION], FORCED)]


def check_features():
    for stack in stacks():
        driver, layers, settings = stack
        log = host("queries devices", driver, layers, {**settings, "VK_LOADER_DEBUG": "layer"})
        chain = log[log.index("vkCreateDevice layer callstack"):]
        expect(chain.index(layers[0].name) < chain.index(layers[1].name), "that order", log)
    ours = [arguments.manifest]
    log = host("atomics", LAVAPIPE, ours, FORCED)
    expect("shaderBufferInt64Atomics" in "".join(messages(log)), "the feature's name", log)
    expect("HAS_CORE" in host("queries", SWIFTSHADER, [], status=1), "SwiftShader to lack doubles")
    log = host("queries", SWIFTSHADER, ours, {"GLSL_LOWER_OFFER": "fp64,int64"}, status=1)
    expect("HAS_CORE" in log, "no shaderInt16", log)
    log = host("queries", SWIFTSHADER, ours, {"GLSL_LOWER_FORCE": "fp46"}, status=1)
    expect("found 'fp46'" in log, "the setting to be refused", log)


def check_compute():
    compile_compute()
    for stack in stacks():
        expect(not messages(host("compute narrow", *stack)), "a quiet layer")
    ours = arguments.manifest
    said = messages(host("compute", SWIFTSHADER, [ours], DEBUG))
    expect(said[1].startswith("module 1 is lowered with fp64,int64, from ") and
           said[-1].endswith("is unchanged"), "what became of each module", "\n".join(said))
    said = messages(host("compute", LAVAPIPE, [ours], DEBUG))
    expect(not any("is lowered" in line for line in said), "no lowering", "\n".join(said))
    for passes in ("fp64", "int64", "fp16", "int16"):
        host("narrow", LAVAPIPE, [ours, VALIDATION], {"GLSL_LOWER_FORCE": passes})

    said = messages(host("refusals", SWIFTSHADER, [ours, VALIDATION]))
    expect(len(said) == 4 and all("cannot be lowered" in line for line in said) and
           sum("64-bit atomics" in line for line in said) == 3, "a line each", "\n".join(said))


def check_pictures():
    compile_graphics()

    def pictures(*request):
        return set(re.findall("picture=(.*)", host(*request)))
    # Debian 12's lavapipe has doubles, but no 64-bit vertex formats.
    (right,) = pictures("words", LAVAPIPE, [])
    expect(len(set(re.findall("........", right))) > 1000, "a picture of many colours")
    for stack in stacks():
        expect(pictures("draw libraries", *stack) == {right}, f"lavapipe's picture on {stack}")
    expect(pictures("dynamic", LAVAPIPE, [arguments.manifest], FORCED) == {right},
           "lavapipe's picture from dynamic vertex input")
    compile_glsl("fragment", "cells.frag", "-DFEWER")
    expect(pictures("draw", SWIFTSHADER, [arguments.manifest, VALIDATION]) ==
           pictures("words", LAVAPIPE, []), "lavapipe's picture from fewer varyings")


def check_threads():
    """For the sanitizers. They cannot see SwiftShader's atomics, and it leaks the module that it
    makes of a compute pipeline's chained code."""
    compile_compute()
    compile_graphics()
    Path("races").write_text("race:libvk_swiftshader.so\n")
    Path("leaks").write_text("leak:compute_from_chained_code\n")
    host("threads queries devices compute narrow refusals draw", SWIFTSHADER, [arguments.manifest],
         {"TSAN_OPTIONS": "suppressions=races", "LSAN_OPTIONS": "suppressions=leaks"})


def check_recent():
    """What only a newer lavapipe than Debian 12's has."""
    compile_glsl("wide", "wide.comp")
    compile_glsl("rays", "rays.rgen", "--target-env", "vulkan1.2")
    driver = Path(os.environ.get("GLL_RECENT_LAVAPIPE", LAVAPIPE))
    log = host("objects rays", driver, [arguments.manifest], {**FORCED, **DEBUG})
    expect("shader 1 is lowered" in log and ", for its stage 'main', is lowered" in log,
           "both to be lowered", log)


def check_kernels():
    with open(DATA / "kernels" / "expected.tsv", newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    lowered = 0
    for row in rows:
        if row["checksum"] == "-" or arguments.only and row["kernel"] not in arguments.only:
            continue
        compile_glsl("kernel", DATA / "kernels" / f"{row['kernel']}.comp")
        log = run([arguments.program, "-r", "1", "kernel.spv"], SWIFTSHADER, [arguments.manifest],
                  DEBUG)
        expect(f"checksum={row['checksum']}" in log, f"the checksum of {row['kernel']}", log)
        print(row["kernel"], messages(log)[-1], flush=True)
        lowered += "is lowered" in log
    expect(lowered, "a kernel that needs the layer")


def check_fft():
    """Debian's header predates nine of glslang 12's limits, so it is mended first."""
    need(VKFFT)
    Path("vkFFT.h").write_text(
        VKFFT.read_text().replace("/* .maxDualSourceDrawBuffersEXT = */", "0," * 9))
    libraries = check_call("pkg-config", "--libs", "vulkan", "glslang", "spirv").split()
    check_call("c++", "-w", "-I.", "-DVKFFT_BACKEND=0", arguments.program, "-o", "fft64",
               "-Wl,--start-group", *libraries, "-Wl,--end-group")
    for points in arguments.only or ["16", "24", "49", "1024"]:
        log = run(["./fft64", points], SWIFTSHADER, [arguments.manifest])
        print(points, log, end="", flush=True)
        expect(float(re.findall(r"error=(\S+)", log)[0]) < 1e-15, "an error under 1e-15")


def main():
    checks = {name[6:]: check for name, check in globals().items()
              if name.startswith("check_") and check is not check_call}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("manifest", type=lambda path: Path(path).resolve())
    parser.add_argument("program", type=lambda path: Path(path).resolve(),
                        help="vulkan-host; for kernels vulkan-run, and for fft fft64.cpp")
    parser.add_argument("only", nargs="*", help="some of the kernels, or sizes of transforms")
    parser.parse_args(namespace=arguments)
    for tool in ("glslangValidator", "spirv-link"):
        if not shutil.which(tool):
            skip(f"{tool} is not installed")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        checks[arguments.check]()


if __name__ == "__main__":
    main()
