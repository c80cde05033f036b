/* --help and the lists. */
#include "cli/options.h"

#include <stdio.h>
#include <string.h>

static const char USAGE[] =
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
    "have no effect is an error, and so is an output that would replace an input.\n";

static void print_option(const char *spelling, char letter, const char *value, const char *summary)
{
    enum { COLUMN = 24 };
    int width = letter ? printf("  -%c, ", letter) : printf("  ");
    width += printf("--%s%s%s", spelling, !*value ? "" : strchr(value, '=') ? " " : "=", value);
    if (width >= COLUMN) {
        putchar('\n');
        width = 0;
    }
    printf("%*s", COLUMN - width, "");
    for (const char *at = summary; *at; at++) {
        if (*at == '\n')
            printf("\n%*s", COLUMN, "");
        else if (*at != '`')
            putchar(*at);
    }
    putchar('\n');
}

void cli_print_help(void)
{
    fputs(USAGE, stdout);
#define HEADING(text) printf("\n%s:\n", text);
#define OPTION(name, spelling, letter, value, subcommands, needs, summary, more)                   \
    print_option(spelling, letter, value, summary);
#include "cli/options.def"
#undef OPTION
    puts("\nExit status: 0, 1 for bad input or a failed test, 2 for a wrong call.");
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
