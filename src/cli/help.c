/* --help and the lists. */
#include "cli/options.h"

#include <stdio.h>

/* In two parts, since C promises no string of more than 4,095 bytes. */
static const char HELP[] =
    "Usage: glsl-lower [OPTION]... INPUT...                lower or compile\n"
    "       glsl-lower link [OPTION]... STAGE... -o FOLDER lower a program's stages together\n"
    "       glsl-lower run [OPTION]... INPUT               run a shader on data\n"
    "       glsl-lower test [OPTION]... PATH...            run .shader_test files, or folders of "
    "them\n"
    "       glsl-lower render [OPTION]... FRAG -o OUT.png  draw a fragment shader\n"
    "       glsl-lower polyfill --target=T FUNCTION...     print GLSL for built-ins that T lacks\n"
    "       glsl-lower --list-passes | --list-targets | --version | --help\n"
    "\n"
    "An input is IR text, a Mesa log, SPIR-V or GLSL; - is standard input. An option that can\n"
    "have no effect is an error, and so is an output that would replace an input.\n"
    "\n"
    "Lowering and compiling:\n"
    "  --passes=A,B        passes to run; 'exact' is most exact ones, and -A takes one away\n"
    "  --target=T          adds the passes that T needs (run, test, render: default host)\n"
    "  --emit=K            ir, spirv, glsl, dag-invocation, dag-vector, dag, asm, obj or hsaco\n"
    "  -o, --output=PATH   a file, or a folder for several inputs\n"
    "  --relaxed           use the float latitude that GLSL gives, in compiling and fp16\n"
    "  --portable          stay exact on drivers that flush subnormals or reassociate\n"
    "  --stats             print times and sizes as JSON on standard error\n"
    "  --repeat=N          do the timed work N times, and report the best\n"
    "  --threads=N         worker threads (default: every core)\n"
    "  --registers=N       use at most N vector registers\n"
    "  --interleave=N      on x86, run 1, 2 or 4 vectors of lanes in step (default: by shader)\n"
    "  --subgroup-size=N   run the interpreter with subgroups of 4, 8 (default), 16, 32 or 64\n"
    "  --self-check        validate the IR, the DAG and the register allocation;\n"
    "                      compile GLSL output again\n"
    "\n"
    "Writing SPIR-V and GLSL (also link):\n"
    "  --target-env=E      opengl, or vulkan1.0 to vulkan1.3 (default: the lowest that serves)\n"
    "  --glsl-version=V    with no target: 330, '310 es' and so on (default: the input's, or 450)\n"
    "  --auto-locations    number a lone stage's varyings in their order\n"
    "  --strict            link: refuse what OpenGL's linker must refuse, and mend nothing\n"
    "  --reflect=FILE      JSON with each resource, input and output, as it was and as it is\n"
    "  --depfile=FILE      a Make rule with every file that was read, for any kind of output\n"
    "\n"
    "Reading:\n"
    "  --stage=S           vert, tesc, tese, geom, frag or comp (default: by the suffix)\n"
    "  --entry=NAME        the SPIR-V entry point (default: the only one, or main)\n"
    "  --group-size=X,Y,Z  the work group of a Mesa dump, which does not state it\n"
    "  -D NAME[=VALUE]     define a macro for GLSL (--define; also test)\n"
    "  -I FOLDER           look here for #include files (--include-folder; also test)\n"
    "  --vulkan            use Vulkan's rules (default: where the shader needs them)\n"
    "  --specialize ID=V   set a specialisation constant\n"
    "\n";

static const char SUBCOMMAND_HELP[] =
    "run (NAME is a variable's name or a buffer's binding):\n"
    "  --count=N           invocations along x (default 1, or a group that works together)\n"
    "                      or primitives, or for an evaluation shader the points of one patch\n"
    "  --patch-size=N      the vertices of a patch that a tessellation shader reads (default 3)\n"
    "  --groups=X,Y,Z      work groups, in place of --count\n"
    "  --set NAME=V,V,...  a uniform's or an input's components\n"
    "  --load NAME=FILE    a buffer's bytes, or an input's N values\n"
    "  --size NAME=BYTES   a zeroed buffer\n"
    "  --save NAME=FILE    write a buffer or an output; other outputs are printed\n"
    "  --loop-budget=N     stop with an error after N iterations (also test, render)\n"
    "\n"
    "Textures (run and render):\n"
    "  --texture NAME=FILE.png,...  a picture, or several as layers, faces or slices\n"
    "  --sampler NAME=WORD,...      nearest, linear or mipmap (default);\n"
    "                               repeat (default), clamp or mirror; srgb\n"
    "\n"
    "test:\n"
    "  --verbose               also name the tests that pass\n"
    "  --expect-failures=FILE  tests that should fail, each with its cause\n"
    "  --junit=FILE            also write the report as JUnit XML\n"
    "  --pictures=FOLDER       save what each test that fails has drawn, as a PNG file\n"
    "  --time-limit=SECONDS    of processor time for each test (default 60)\n"
    "  --via-spirv             lower by patching the SPIR-V, and run that\n"
    "  --via-writer=K          write the lowered shader as spirv or glsl, and run that\n"
    "\n"
    "render:\n"
    "  --size=WxH          the picture's size; --set, --load and --size NAME=... are as for run\n"
    "  --compare=FILE.png  fail if the picture differs from this one; -o is then optional\n"
    "  --tolerance=N       let each channel differ by up to N of 255 (default 0)\n"
    "\n"
    "polyfill:\n"
    "  --prefix=P          start the functions' names with P\n"
    "\n"
    "Exit status: 0, 1 for bad input or a failed test, 2 for a wrong call.\n";

void cli_print_help(void)
{
    fputs(HELP, stdout);
    fputs(SUBCOMMAND_HELP, stdout);
}

void cli_print_passes(void)
{
    static const char *const ACCURACY[] = {
        [GLL_EXACT] = "yes",
        [GLL_WITHIN_GLSL] = "within GLSL",
        [GLL_TIDYING] = "tidying",
        [GLL_CHANGES_RESULT] = "no",
    };
    gll_pass_info pass = {.size = sizeof pass};
    printf("%-11s %-12s %s\n", "PASS", "EXACT", "REMOVES");
    for (size_t i = 0; gll_get_pass(i, &pass); i++)
        printf("%-11s %-12s %s\n", pass.name, ACCURACY[pass.accuracy], pass.removes);
}

void cli_print_targets(void)
{
    gll_target_info target = {.size = sizeof target};
    for (size_t i = 0; gll_get_target(i, &target); i++)
        printf("%-7s %s\n", target.name, target.description);
}
