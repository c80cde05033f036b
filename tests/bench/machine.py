"""Finds out what the figures are measured on: the processor, the compiler and the peers."""
import os
import re
from pathlib import Path
from typing import Optional

from harness import Command, output

VERSION = r"\d+(?:\.\d+)+"


def ask(command: Command, pattern: str) -> str:
    """The part of a command's output that matches. No measurement is lost for want of it."""
    try:
        found = re.findall(pattern, output(command))
    except (OSError, RuntimeError):
        found = []
    return str(found[0]) if found else "(unknown)"


def program_version(program: str) -> str:
    return ask([program, "--version"], VERSION)


def package_version(package: str) -> str:
    return ask(["dpkg-query", "--show", "--showformat=${source:Upstream-Version}\n", package], ".+")


def mesa(part: str, other: Optional[Path] = None) -> str:
    """A driver of the system's Mesa, and of the one under another prefix."""
    package = "libgl1-mesa-dri" if part == "llvmpipe" else "mesa-vulkan-drivers"
    versions = [package_version(package)]
    if other:
        versions += [ask(["grep", "^Version:", other / "lib/pkgconfig/dri.pc"], VERSION)]
    return f"{part} of Mesa {' and '.join(versions)}"


def swiftshader() -> str:
    return f"SwiftShader of Chromium {package_version('chromium-common')}"


def has_feature(flag: str) -> bool:
    return flag in Path("/proc/cpuinfo").read_text().split()


def describe(build: Path) -> str:
    kind = "virtual cores" if has_feature("hypervisor") else "logical cores"
    processor = ask(["cat", "/proc/cpuinfo"], r"model name\s*: (.+)")
    system = ask(["cat", "/etc/os-release"], r'PRETTY_NAME="(.+)"')
    compiler = ask(["grep", "^C compiler for the host", build / "meson-logs/meson-log.txt"],
                   rf"\((\w+ {VERSION})")
    level = ask(["cat", build / "compile_commands.json"], r" (-O\w) ")
    return f"{os.cpu_count()} {kind} of {processor}; {system}; {compiler} {level}"
