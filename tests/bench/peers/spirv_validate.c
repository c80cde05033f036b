/* Times spirv-val's own work on a module: in one process, so without start-up and reading.
 *
 * Build: cc -O2 spirv_validate.c -lSPIRV-Tools -lstdc++ -lm
 */
#include <math.h>
#include <spirv-tools/libspirv.h>
#include <stdio.h>
#include <time.h>

enum { MOST_WORDS = 1 << 22, MOST_RUNS = 20 };
static const double ENOUGH_US = 1e5;

static double cpu_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

int main(int argc, char **argv)
{
    static uint32_t words[MOST_WORDS];
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        fprintf(stderr, "usage: %s MODULE\n", argv[0]);
        return 2;
    }
    size_t count = fread(words, sizeof *words, MOST_WORDS, file);
    fclose(file);

    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    double best = INFINITY;
    for (int run = 0; run < MOST_RUNS && (run == 0 || cpu_us() < ENOUGH_US); run++) {
        double start = cpu_us();
        if (spvValidateBinary(context, words, count, NULL) != SPV_SUCCESS) {
            fprintf(stderr, "%s is not valid\n", argv[1]);
            return 1;
        }
        best = fmin(best, cpu_us() - start);
    }
    spvContextDestroy(context);
    printf("validate_us=%.1f\n", best);
    return 0;
}
