/* Helpers shared by the benchmark peers: options, files, input data, timing. */
#ifndef PEER_H
#define PEER_H

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { GROUP_SIZE = 64, WORDS_IN = 4, MAX_GROUPS = 65535 };

struct options {
    const char *warmup_path; /* compiled first, so start-up cost is not timed */
    const char *kernel_path;
    const char *input_path;  /* NULL: generate the input */
    const char *output_path; /* NULL: discard the output */
    size_t invocations;
    int runs;
};

static inline _Noreturn void die(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vfprintf(stderr, format, args);
    va_end(args);
    fputc('\n', stderr);
    exit(1);
}

static inline void *allocate(size_t size)
{
    void *p = calloc(1, size);
    if (!p)
        die("out of memory");
    return p;
}

/* CPU time of all threads of the process, so other processes are not counted. */
static inline double cpu_ms(void)
{
    struct timespec t;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &t);
    return t.tv_sec * 1e3 + t.tv_nsec * 1e-6;
}

static inline double min_ms(double a, double b)
{
    return a < b ? a : b;
}

/* Returns the contents followed by a NUL that *size does not count. */
static inline void *read_file(const char *path, size_t *size)
{
    FILE *f = fopen(path, "rb");
    long length;
    if (!f || fseek(f, 0, SEEK_END) || (length = ftell(f)) < 0)
        die("cannot read %s", path);
    rewind(f);
    *size = (size_t)length;
    char *data = allocate(*size + 1);
    if (fread(data, 1, *size, f) != *size)
        die("cannot read %s", path);
    fclose(f);
    return data;
}

static inline void write_file(const char *path, const void *data, size_t size)
{
    FILE *f = fopen(path, "wb");
    if (!f || fwrite(data, 1, size, f) != size || fclose(f))
        die("cannot write %s", path);
}

/* The input file, or else the high halves of SplitMix64 outputs from seed 0. */
static inline uint32_t *load_input(const struct options *o)
{
    size_t words = o->invocations * WORDS_IN;
    if (o->input_path) {
        size_t size;
        uint32_t *data = read_file(o->input_path, &size);
        if (size < words * sizeof *data)
            die("%s: need %zu bytes", o->input_path, words * sizeof *data);
        return data;
    }
    uint32_t *data = allocate(words * sizeof *data);
    for (size_t i = 0; i < words; i++) {
        uint64_t z = (i + 1) * 0x9e3779b97f4a7c15u;
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
        z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
        data[i] = (uint32_t)((z ^ (z >> 31)) >> 32);
    }
    return data;
}

/* FNV-1a over words: equal checksums show that two peers agree. */
static inline uint32_t checksum(const uint32_t *words, size_t count)
{
    uint64_t h = 0xcbf29ce484222325u;
    for (size_t i = 0; i < count; i++)
        h = (h ^ words[i]) * 0x100000001b3u;
    return (uint32_t)(h ^ (h >> 32));
}

static inline struct options parse_options(int argc, char **argv)
{
    static const char usage[] =
        "usage: %s [-w warmup] [-i input] [-o output] [-n invocations] [-r runs] kernel";
    struct options o = {.invocations = 1 << 20, .runs = 5};
    for (int c; (c = getopt(argc, argv, "w:i:o:n:r:")) != -1;) {
        switch (c) {
        case 'w': o.warmup_path = optarg; break;
        case 'i': o.input_path = optarg; break;
        case 'o': o.output_path = optarg; break;
        case 'n': o.invocations = strtoul(optarg, NULL, 0); break;
        case 'r': o.runs = atoi(optarg); break;
        default: die(usage, argv[0]);
        }
    }
    if (optind != argc - 1 || o.runs < 1)
        die(usage, argv[0]);
    if (!o.invocations || o.invocations % GROUP_SIZE || o.invocations / GROUP_SIZE > MAX_GROUPS)
        die("-n must be a multiple of %d, at most %d", GROUP_SIZE, GROUP_SIZE * MAX_GROUPS);
    o.kernel_path = argv[optind];
    return o;
}

/* Prints the result fields common to every peer that runs a kernel. */
static inline void report_run(const struct options *o, double best_ms, const uint32_t *output)
{
    printf("ns_per_invocation=%.3f checksum=%08x\n", best_ms * 1e6 / (double)o->invocations,
           checksum(output, o->invocations));
    if (o->output_path)
        write_file(o->output_path, output, o->invocations * sizeof *output);
}

#endif
