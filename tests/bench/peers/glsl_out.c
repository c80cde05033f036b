/* Times SPIR-V to GLSL 4.50 in one process, through our library or through SPIRV-Cross's.
 *
 * Build: cc -O2 glsl_out.c -lglsl-lower -lspirv-cross-c-shared -lm
 */
#include <glsl-lower/shader.h>
#include <math.h>
#include <spirv_cross/spirv_cross_c.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { MOST_WORDS = 1 << 24, MOST_RUNS = 20 };
static const double ENOUGH_US = 1e5;

static double cpu_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* Reading that clock is a system call, which can take a tenth as long as a small shader. */
static double clock_cost_us(void)
{
    double least = INFINITY;
    for (int run = 0; run < MOST_RUNS; run++) {
        double start = cpu_us();
        least = fmin(least, cpu_us() - start);
    }
    return least;
}

/* The kernel's count of the peak is off by a megabyte, but this one is exact. */
static long anonymous_kib(void)
{
    long kib = 0;
    char line[256];
    FILE *file = fopen("/proc/self/smaps_rollup", "r");
    while (file && fgets(line, sizeof line, file) && sscanf(line, "Anonymous: %ld", &kib) != 1)
        continue;
    if (file)
        fclose(file);
    return kib;
}

/* When our first run hands over its output, it still holds all that it has used. */
static long held_kib;

static bool count_bytes(void *total, const void *bytes, size_t size)
{
    (void)bytes;
    if (!held_kib)
        held_kib = anonymous_kib();
    *(size_t *)total += size;
    return true;
}

/* Each gives the length of the GLSL, or 0 if it refuses the module. */
static size_t ours(const uint32_t *words, size_t count)
{
    size_t length = 0;
    gll_options options = {sizeof options, .target_env = "vulkan1.2"};
    gll_status status = gll_translate(words, count * sizeof *words, &options, GLL_FORMAT_GLSL,
                                      count_bytes, &length, NULL);
    return status == GLL_OK ? length : 0;
}

static size_t cross(const uint32_t *words, size_t count)
{
    spvc_context context;
    spvc_parsed_ir module;
    spvc_compiler compiler;
    spvc_compiler_options options;
    const char *text = "";
    spvc_context_create(&context);
    if (spvc_context_parse_spirv(context, words, count, &module) == SPVC_SUCCESS &&
        spvc_context_create_compiler(context, SPVC_BACKEND_GLSL, module,
                                     SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler) == SPVC_SUCCESS) {
        spvc_compiler_create_compiler_options(compiler, &options);
        spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_VERSION, 450);
        spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_ES, SPVC_FALSE);
        spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_VULKAN_SEMANTICS,
                                       SPVC_TRUE);
        spvc_compiler_install_compiler_options(compiler, options);
        spvc_compiler_compile(compiler, &text);
    }
    size_t length = strlen(text);
    spvc_context_destroy(context);
    return length;
}

int main(int argc, char **argv)
{
    static uint32_t words[MOST_WORDS];
    FILE *file = argc == 3 ? fopen(argv[2], "rb") : NULL;
    if (!file) {
        fprintf(stderr, "usage: %s ours|cross MODULE\n", argv[0]);
        return 2;
    }
    size_t count = fread(words, sizeof *words, MOST_WORDS, file);
    fclose(file);

    double first = 0, best = INFINITY, overhead = clock_cost_us();
    size_t length = 0;
    for (int run = 0; run < MOST_RUNS && (run < 2 || cpu_us() < ENOUGH_US); run++) {
        double start = cpu_us();
        length = (strcmp(argv[1], "ours") == 0 ? ours : cross)(words, count);
        best = fmin(best, cpu_us() - start - overhead);
        first = run ? first : best;
    }
    printf("write_us=%.1f first_us=%.1f bytes=%zu kib=%ld\n", best, first, length, held_kib);
    return 0;
}
