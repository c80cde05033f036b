/* Timing, and --stats. */
#ifndef GLL_CLI_STATS_H
#define GLL_CLI_STATS_H

#include "cli/files.h"
#include "glsl-lower/program.h"

/* What --stats prints; a time of zero does not apply. */
typedef struct cli_stats {
    double read_us;
    double lower_us;
    double write_us;
    double compile_us;
    double ns_per_invocation;
    double processor_ns_per_invocation;
    gll_program_info program; /* printed if it has code */
} cli_stats;

/* Wall-clock time. */
double cli_now_us(void);

/* The processor time that all threads have used. */
double cli_processor_us(void);

/* Keeps the smaller of a best time and a new one. */
void cli_keep_best(double *best, double time);
void cli_print_stats(const cli_input *input, const cli_stats *stats);

#endif
