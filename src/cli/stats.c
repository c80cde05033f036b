/* Timing, and the JSON of --stats. */
#include "cli/stats.h"

#include "cli/message.h"

#include <time.h>

static double read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

double cli_now_us(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

double cli_processor_us(void)
{
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

void cli_keep_best(double *best, double time)
{
    if (*best == 0 || time < *best)
        *best = time;
}

/* A file's name may be any bytes; those that are not UTF-8 become U+FFFD. */
static void put_json_string(const char *text)
{
    fputc('"', stderr);
    for (size_t length; *text; text += length) {
        unsigned char byte = (unsigned char)*text;
        length = cli_utf8_length(text);
        if (length == 0 || byte < ' ' || byte == '"' || byte == '\\') {
            fprintf(stderr, "\\u%04x", length == 0 ? 0xfffdu : byte);
            length = 1;
        } else {
            fwrite(text, 1, length, stderr);
        }
    }
    fputc('"', stderr);
}

static void put_time(const char *key, double time)
{
    if (time > 0)
        fprintf(stderr, ", \"%s\": %.3f", key, time);
}

void cli_print_stats(const cli_input *input, const cli_stats *stats)
{
    const gll_program_info *program = &stats->program;
    flockfile(stderr);
    cli_clear_progress();
    fputs("{\"input\": ", stderr);
    put_json_string(input->name);
    if (program->target)
        fprintf(stderr, ", \"target\": \"%s\"", program->target);
    put_time("read_us", stats->read_us);
    put_time("lower_us", stats->lower_us);
    put_time("write_us", stats->write_us);
    put_time("compile_us", stats->compile_us);
    put_time("ns_per_invocation", stats->ns_per_invocation);
    put_time("processor_ns_per_invocation", stats->processor_ns_per_invocation);
    if (program->code_bytes)
        fprintf(stderr,
                ", \"instructions\": %u, \"code_bytes\": %zu, \"vgprs\": %u, \"sgprs\": %u, "
                "\"spills\": %u",
                program->instructions, program->code_bytes, program->vector_registers,
                program->scalar_registers, program->spills);
    if (program->interleave)
        fprintf(stderr, ", \"interleave\": %u", program->interleave);
    fputs("}\n", stderr);
    funlockfile(stderr);
}
