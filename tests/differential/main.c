/* Compares the interpreter with passes, a writer or a target, on seeded random shaders. */
#include "route.h"
#include "trial.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const char USAGE[] =
    "usage: differential [OPTION]... [FILE]\n"
    "Tries random shaders, or replays FILE, which an earlier run saved.\n"
    "  --target=T      what to compare with the interpreter (default: interp)\n"
    "  --passes=LIST   or 'random', the default on interp: exact and tidying passes\n"
    "  --via=STEPS     first take these steps, of spirv, glsl, val and opt, and read afresh\n"
    "  --portable      as for glsl-lower\n"
    "  --relaxed       as for glsl-lower, on shaders whose results survive it\n"
    "  --registers=N   as for glsl-lower\n"
    "  --interleave=N  as for glsl-lower\n"
    "  --seed=N        the first seed (default: 0)\n"
    "  --count=N       how many shaders (default: 1000)\n"
    "  --size=N        about the most statements in one (default: 24)\n"
    "  --failures=N    stop after this many (default: 1)\n"
    "  --whole         do not shrink them\n"
    "  --save=FOLDER   write each shrunk failure to FOLDER/SEED.ir, not to standard output\n"
    "  --replace=OLD   plant a fault: in the target's copy of the text, replace OLD...\n"
    "  --with=NEW      ...with NEW (default: nothing)\n"
    "  --print         print the first seed's shader, and run nothing\n";

enum { EXIT_SKIPPED = 77 };

typedef struct request {
    uint64_t count;
    uint64_t failures;
    const char *folder;
    bool prints;
    bool leaves_whole;
} request;

static _Noreturn void refuse_arguments(void)
{
    fputs(USAGE, stderr);
    exit(2);
}

static uint64_t number(const char *text)
{
    char *end;
    uint64_t value = strtoull(text, &end, 0);
    if (end == text || *end || *text == '-')
        refuse_arguments();
    return value;
}

static void check_route(const char *route)
{
    switch (route_check(route)) {
    case ROUTE_READY: return;
    case ROUTE_UNKNOWN_STEP: refuse_arguments();
    case ROUTE_LACKS_TOOL: puts("skipped: a step's tool is missing"); exit(EXIT_SKIPPED);
    }
}

static request read_arguments(int count, char **arguments, trial *t)
{
    static const struct option OPTIONS[] = {
        {"target", 1, NULL, 't'},
        {"passes", 1, NULL, 'p'},
        {"portable", 0, NULL, 'o'},
        {"relaxed", 0, NULL, 'x'},
        {"replace", 1, NULL, 'e'},
        {"with", 1, NULL, 'w'},
        {"registers", 1, NULL, 'r'},
        {"seed", 1, NULL, 's'},
        {"count", 1, NULL, 'c'},
        {"size", 1, NULL, 'z'},
        {"failures", 1, NULL, 'f'},
        {"save", 1, NULL, 'v'},
        {"print", 0, NULL, 'n'},
        {"via", 1, NULL, 'a'},
        {"whole", 0, NULL, 'h'},
        {"interleave", 1, NULL, 'i'},
        {0},
    };
    request r = {.count = 1000, .failures = 1};
    gll_options *options = &t->tested.options;
    *options = (gll_options){sizeof *options, .target = "interp", .flags = GLL_SELF_CHECK};
    t->tested.replacement = "";
    t->plan.size = 24;
    for (int option; (option = getopt_long(count, arguments, "", OPTIONS, NULL)) != -1;) {
        switch (option) {
        case 't': options->target = optarg; break;
        case 'p': options->passes = optarg; break;
        case 'a': t->tested.route = optarg; break;
        case 'o': options->flags |= GLL_PORTABLE; break;
        case 'x': options->flags |= GLL_RELAXED; break;
        case 'e': t->tested.replaced = *optarg ? optarg : NULL; break;
        case 'w': t->tested.replacement = optarg; break;
        case 'r': options->register_limit = (uint32_t)number(optarg); break;
        case 'i': options->interleave = (uint32_t)number(optarg); break;
        case 's': t->plan.seed = number(optarg); break;
        case 'c': r.count = number(optarg); break;
        case 'z': t->plan.size = (unsigned)number(optarg); break;
        case 'f': r.failures = number(optarg); break;
        case 'v': r.folder = optarg; break;
        case 'h': r.leaves_whole = true; break;
        case 'n': r.prints = true; break;
        default: refuse_arguments();
        }
    }
    const char *route = t->tested.route;
    if (route)
        check_route(route);
    t->plan.same_functions = strcmp(options->target, "interp") == 0 && !route;
    t->plan.aligns_words = options->passes && strncmp(options->target, "gfx", 3) == 0;
    t->plan.is_for_driver = route != NULL;
    t->plan.is_for_glsl = route && strstr(route, "glsl");
    t->plan.is_relaxed = options->flags & GLL_RELAXED || (route && route_is_relaxed(route));
    t->has_random_passes = options->passes ? strcmp(options->passes, "random") == 0
                                           : t->plan.same_functions && optind == count;
    if (t->has_random_passes)
        options->passes = NULL;
    return r;
}

static void print_verdict(const verdict *result)
{
    static const char *const KINDS[] = {
        "agrees", "differs: ", "refused: ", "the interpreter refused: ", "crashed: "};
    printf("%s%s\n", KINDS[result->kind], result->detail);
}

/* In this process, so that a debugger follows it. */
static int replay(const char *path, const candidate *tested)
{
    FILE *file = fopen(path, "r");
    char *text = NULL;
    size_t capacity = 0;
    ssize_t size = file ? getdelim(&text, &capacity, '\0', file) : -1;
    verdict result = {VERDICT_NO_REFERENCE, "the file cannot be read"};
    if (size >= 0)
        result = compare_with_interpreter(text, tested);
    print_verdict(&result);
    free(text);
    if (file)
        fclose(file);
    return result.kind != VERDICT_AGREES;
}

static void write_shader(trial *t, const char *folder)
{
    char path[4096] = "";
    if (folder)
        snprintf(path, sizeof path, "%s/%llu.ir", folder, (unsigned long long)t->plan.seed);
    FILE *file = folder ? fopen(path, "w") : NULL;
    if (folder && !file)
        perror(path);
    char *text = trial_text(t);
    fputs(text, file ? file : stdout);
    free(text);
    if (file)
        fclose(file);
}

static int try_seeds(trial *t, const request *r)
{
    uint64_t first = t->plan.seed, failures = 0;
    while (failures < r->failures && !trial_run_seeds(t, first + r->count)) {
        if (t->result.kind == VERDICT_REFUSED && strstr(t->result.detail, "processor")) {
            print_verdict(&t->result);
            return EXIT_SKIPPED;
        }
        failures++;
        if (!r->leaves_whole)
            trial_shrink(t);
        printf("seed %llu ", (unsigned long long)t->plan.seed);
        print_verdict(&t->result);
        write_shader(t, r->folder);
        t->plan.seed++;
    }
    printf("%llu shaders, %llu failed\n", (unsigned long long)(t->plan.seed - first),
           (unsigned long long)failures);
    return failures > 0;
}

int main(int count, char **arguments)
{
    trial *t = trial_create();
    if (!t) {
        perror("differential");
        return 2;
    }
    request r = read_arguments(count, arguments, t);
    gll_error error = {.size = sizeof error};
    if (gll_options_check(&t->tested.options, &error) != GLL_OK) {
        fprintf(stderr, "differential: %s\n", error.message);
        return 2;
    }
    if (r.prints) {
        write_shader(t, NULL);
        return 0;
    }
    return optind < count ? replay(arguments[optind], &t->tested) : try_seeds(t, &r);
}
