"""Writes the kernels that Mesa dumped as GLSL after the exact passes, and runs that on llvmpipe.
Each must give its checksum."""
import csv
import ctypes
import sys
import tempfile
from pathlib import Path

import drivers

sys.path.append(str(Path(__file__).resolve().parent.parent))
from common import DATA, argument_parser, check_call, program, skip  # noqa: E402

KERNELS = DATA / "kernels"
INVOCATIONS, GROUP_SIZE = 1 << 20, 64
COMPUTE_SHADER, STORAGE_BUFFER, ALL_BARRIERS = 0x91b9, 0x90d2, -1


def dispatch(driver: drivers.Llvmpipe, source: str, data: bytes) -> bytes:
    gl, output = driver.gl, ctypes.create_string_buffer(4 * INVOCATIONS)
    kernel, log = driver.link({COMPUTE_SHADER: source})
    if log:
        sys.exit(log)
    for binding, contents in enumerate([data, output.raw]):
        gl.glBindBufferBase(STORAGE_BUFFER, binding, driver.fill_buffer(STORAGE_BUFFER, contents))
    gl.glUseProgram(kernel)
    gl.glDispatchCompute(INVOCATIONS // GROUP_SIZE, 1, 1)
    gl.glMemoryBarrier(ALL_BARRIERS)
    gl.glGetBufferSubData(STORAGE_BUFFER, ctypes.c_ssize_t(0), ctypes.c_ssize_t(len(output)),
                          output)
    return output.raw


def main() -> bool:
    parser = argument_parser(__doc__)
    parser.add_argument("data_tool", type=program, help="the kernel-data program")
    arguments = parser.parse_args()
    try:
        driver = drivers.Llvmpipe()
    except drivers.Missing as missing:
        skip(f"needs {missing}")
    with open(KERNELS / "expected.tsv", newline="") as table:
        checksums = {row[0]: row[1] for row in csv.reader(table, delimiter="\t")}

    results = []
    with tempfile.TemporaryDirectory() as folder:
        data, output = Path(folder, "input"), Path(folder, "output")
        check_call(arguments.data_tool, "input", data)
        for dump in sorted(KERNELS.glob("*.ir")):
            source = check_call(arguments.command, "--passes=exact", "--emit=glsl", "--stage=comp",
                                f"--group-size={GROUP_SIZE},1,1", dump)
            output.write_bytes(dispatch(driver, source, data.read_bytes()))
            found = check_call(arguments.data_tool, "checksum", output).strip()
            results.append(found == checksums[dump.stem])
            print(f"{dump.name}:", "right" if results[-1] else "WRONG", flush=True)
    return bool(results) and all(results)


if __name__ == "__main__":
    sys.exit(not main())
