"""Holds each of piglit's tests that expect a link error to the kind of error that it is about. A
test that fails or is skipped is left to piglit.py."""

import re
import sys

from common import argument_parser, skip
from piglit import complain, run
from piglit_files import HOW_TO_FETCH, find_folder, find_tests, is_generated

OTHER_MEMBERS = "other members"
INPUT_TYPE = r"the input '\w+' is \S+, but the output at line \d+ is \S+$"
UNIFORM_TYPE = r"'\w+' is \S+, but at line \d+ it is \S+$"

# Part of a test's path, and what our message must say. The first row that fits a test counts.
KINDS = [
    # The stages of a program, and their layouts.
    ("no-vs|without-vs", "needs a vertex shader"),
    ("mix_compute", "compute shader cannot be linked with"),
    ("no_local_work_size", "states the size of the work group"),
    ("mismatched_local_work_sizes", "must match: gl_WorkGroupSize"),
    ("derivatives/linker/fail_linear", "multiple of four"),
    ("derivatives/linker/fail_quads", "multiple of two"),
    ("invocations-conflicting", "number of invocations must match"),
    ("gs-different-max-vertices", "Contradictory layout max_vertices"),
    ("gs-different-output-type", "Contradictory output layout"),
    ("conflicting-input-layouts", "Contradictory input layout"),
    ("must-specify-input-type|no-input-layout", "an input layout primitive"),
    ("must-specify-output-type", "an output layout primitive"),
    ("must-specify-max-vertices", r"specify a layout\(max_vertices"),
    ("layout-conflicts-with-static-usage", "index out of range"),
    ("layout-(greater|less)-than-size", "inconsistent input primitive for array size"),
    ("stream-negative", "uses stream -1"),
    ("stream-invalid-prim", "its output must be points"),
    ("stream-different-zero", "only stream 0 is rasterised"),

    # Built-ins.
    ("gl_Position-not-written", "must write gl_Position"),
    ("conservative_depth", "redeclares gl_FragDepth, and another gives it another layout"),
    ("fragcoord-layout-.*([3479]|missing)$", "uses gl_FragCoord, and another redeclares it"),
    ("fragcoord-layout", "redeclares gl_FragCoord, and another gives it another layout"),
    ("separate_shader_objects/linker/pervertex", "must redeclare out gl_PerVertex"),
    ("intrastage-pervertex", "Block: gl_PerVertex"),
    ("interstage-pervertex-redeclaration-mismatch", "gl_PerVertex with other members"),
    ("interstage-pervertex-redeclaration-needed", "uses gl_PerVertex as it is"),
    ("SecondaryColor", "'gl_SecondaryColor' differs in interpolation"),
    ("(Front|Back)Color", "'gl_Color' differs in interpolation"),
    ("fcoord-invariant", "only if gl_Position is"),
    ("pcoord-invariant", "only if gl_PointSize is"),

    # The sources of one stage.
    ("global-const-intializer|global-initializer-mismatch", "Initializers must match: global_"),
    ("global-initializer-.*-expression", "several shaders initialise a global.*must be constant"),
    ("centroid-mismatched", "auxiliary storage qualifiers must match"),
    ("invariant-mismatched", "invariant qualifier must match"),
    ("intrastage-vs-mismatch", "component qualifier must match"),
    ("intrastage-.*different-offset", "offset qualifier must match"),
    ("intrastage-unsized", "Implicit size of unsized array doesn't match"),
    ("intrastage-(dimension|interface)", "Array sizes must be compatible"),
    ("multiple-vs-member-count", "has no corresponding member"),

    # Locations.
    ("fs-out-type-mismatch", "sharing the .* must be the same basic type"),
    ("component-layout/vs-to-fs-(type|width)-mismatch",
     "their kinds of number differ|must be the same basic type"),  # glslang 16 finds it first
    ("component-layout/vs-to-fs-mismatch|explicit-location-mismatch",
     "no output of its type, location and component"),
    ("uniform_location.*(stages|reserve-location)$", r"the uniform '\w+' shares location"),
    ("set-explicit-location-twice", "has the location 1, but at line .* it has 0"),
    ("overlap", "overlapping use of location"),

    # Uniforms and their blocks.
    ("different-bindings", "has the binding 1, but at line .* it has 0"),
    ("unsized_array_member", "is not its block's last member"),
    ("uniform-precision", "differs in precision"),
    ("uniform-type|uniform-block-array-size|atomic-counter-mismatch|block-different-size",
     UNIFORM_TYPE),
    ("interstage-.*different-offset|block-different-def|interface-blocks-member-", OTHER_MEMBERS),

    # Varyings and their blocks.
    ("varying-read-but-not-written", "is read, but the vertex shader never writes it"),
    ("varying-var-mismatch", "the input 'bar' has no output"),
    ("sample-qualifier", "differs in `sample`"),
    ("invarian.*(inconsistency|not-declared)", "differs in invariance"),
    ("interface-field|vs-fs-member-|unsized-in-.*interface-block", OTHER_MEMBERS),
    ("arrays_of_arrays/linker/vs-to-|vs-fs-array-size|interface-vs-|vs-gs-(arrays|varyings)",
     INPUT_TYPE),
]


def main() -> bool:
    command = argument_parser(__doc__).parse_args().command
    folder = find_folder() or skip(HOW_TO_FETCH)
    names = [name for name in find_tests(folder)
             if (not is_generated(name) or "/linker/" in name)
             and re.search(rb"^link error", (folder / name).read_bytes(), re.M)]
    passed = {name.rpartition(".")[0]: result.message
              for name, result in run(command, ["--threads=1"], folder, names).items()
              if result.verdict == "PASS"}
    problems, unused = [], dict(KINDS)
    for name, message in passed.items():
        part, kind = next((row for row in KINDS if re.search(row[0], name)), ("", None))
        unused.pop(part, None)
        if kind is None or not re.search(kind, message):
            problems.append(f"{name}: expected {kind or 'a row in the table'}; found {message}")
    print(f"{len(passed)} of the {len(names)} tests that expect a link error pass")
    return complain(problems + [f"no test that passes fits {part}" for part in unused])


if __name__ == "__main__":
    sys.exit(not main())
