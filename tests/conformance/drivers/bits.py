#!/usr/bin/env python3
"""Checks that polyfills and lowered GLSL give the interpreter's bits on a real driver.

usage: bits.py GLSL_LOWER chromium|llvmpipe
"""
import struct
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import cases
import drivers

SKIP = 77
EVERYTHING = Path(__file__).with_name("everything.frag")
MANDELBROT = Path(__file__).resolve().parents[3] / "examples/web/mandelbrot.frag"
UNIFORMS = {
    EVERYTHING: ["Fog.density", "albedo", "light.direction", "light.power", "origin", "seed",
                 "tint", "zoom"],
    MANDELBROT: ["center", "middle", "most_steps", "pixel_size"],
}
INT64 = "#extension GL_ARB_gpu_shader_int64 : require\n"
NATIVE = f"#version 450\n{INT64}#extension GL_INTEL_shader_integer_functions2 : require\n"


@dataclass
class Check:
    name: str
    fragment: str
    cases: list[str]
    uniforms: list[str]  # the names that the driver must report


def glsl_lower(*arguments: str, source: str = "") -> str:
    return subprocess.run([sys.argv[1], *arguments], input=source, text=True, check=True,
                          stdout=subprocess.PIPE).stdout


def polyfilled(target: str, header: str, chosen: list[str]) -> Check:
    names = sorted({case.split("$")[1].split("(")[0] for case in chosen})
    header += glsl_lower("polyfill", f"--target={target}", "--prefix=my_", *names)
    return Check(f"polyfills for {target}", cases.shader(header, chosen, "my_"), chosen, [])


def lowered(target: str, chosen: list[str]) -> Check:
    source = cases.shader(NATIVE, chosen)
    fragment = glsl_lower(f"--target={target}", "--stage=frag", "-", source=source)
    return Check(f"lowered for {target}", fragment, chosen, [])


def lowered_file(target: str, path: Path) -> Check:
    fragment = glsl_lower(f"--target={target}", "-DREAL=double", str(path))
    return Check(f"{path.name} for {target}", fragment, [], UNIFORMS[path])


def checks_for(driver: str) -> list[Check]:
    if driver == "chromium":
        return [polyfilled("webgl2", "#version 300 es\n", cases.INTEGER + cases.PAIRS),
                lowered("webgl2", cases.INTEGER), lowered("webgl2", cases.INT64),
                lowered("webgl2", cases.DOUBLE),
                lowered_file("webgl2", EVERYTHING), lowered_file("webgl2", MANDELBROT)]
    return [polyfilled("gl330", "#version 130\n#extension GL_ARB_shader_bit_encoding : require\n",
                       cases.INTEGER + cases.PAIRS),
            polyfilled("gl410", f"#version 410\n{INT64}#define my_INT64\n", cases.WIDE_POLYFILLS),
            lowered("gl330", cases.INTEGER + cases.PAIRS), lowered("gl330", cases.DOUBLE[:4]),
            lowered("gl410", cases.INT64[:3] + cases.PAIRS[:2]),
            lowered_file("gl330", EVERYTHING), lowered_file("gl410", EVERYTHING)]


def interpret(chosen: list[str], attributes: list[bytes]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        loads = []
        for name, data in zip("abc", attributes):
            Path(folder, name).write_bytes(data)
            loads += ["--load", f"{name}={folder}/{name}"]
        glsl_lower("run", "--target=interp", "--stage=frag", "-", *loads,
                   f"--count={len(chosen) * cases.SAMPLES_PER_CASE}",
                   "--save", f"result={folder}/result", source=cases.shader(NATIVE, chosen))
        return Path(folder, "result").read_bytes()


def differences(check: Check, job: drivers.Job, result: drivers.Result) -> list[str]:
    if result.log:
        return [result.log]
    if sorted(result.uniforms) != check.uniforms:
        return [f"its uniforms are {result.uniforms}"]
    if not check.cases:
        return []

    expected = interpret(check.cases, job.attributes)
    first_by_case: dict[str, str] = {}
    for at in range(0, len(expected), drivers.SAMPLE_SIZE):
        span = slice(at, at + drivers.SAMPLE_SIZE)
        if result.pixels[span] != expected[span]:
            case = check.cases[at // drivers.SAMPLE_SIZE // cases.SAMPLES_PER_CASE]
            rows = zip(["a", "b", "c", "expected", "observed"],
                       [*job.attributes, expected, result.pixels])
            first_by_case.setdefault(case, case + "".join(
                f"\n  {name:8}" + " {:08x} {:08x} {:08x} {:08x}".format(
                    *struct.unpack("<4I", data[span])) for name, data in rows))
    return list(first_by_case.values())


def main() -> int:
    checks = checks_for(sys.argv[2])
    jobs = [drivers.Job(check.fragment, cases.samples(len(check.cases)) if check.cases else [])
            for check in checks]
    try:
        results = {"chromium": drivers.chromium, "llvmpipe": drivers.llvmpipe}[sys.argv[2]](jobs)
    except drivers.Missing as missing:
        print(f"skipped: needs {missing}")
        return SKIP
    failures = 0
    for check, job, result in zip(checks, jobs, results, strict=True):
        found = differences(check, job, result)
        print(f"{check.name}: {len(check.cases)} cases, {len(found)} wrong", *found, sep="\n")
        failures += len(found)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
