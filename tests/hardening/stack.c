/* Takes shaders at the nesting limit through everything, on a stack of the size that base.h
 * states. An overrun hits the guard page. */
#include "workload.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { LEVELS = GLL_MAX_NESTING - 8 };

#define STEP "(assign (x) (var_ref r) (expression int + (var_ref r) (var_ref a)))"
#define TEST "(expression bool < (var_ref r) (var_ref a))"

/* `open` and `close` stand around `core` once for each level. */
static const struct shape {
    const char *before, *open, *core, *close, *after;
} SHAPES[] = {
    {"(assign (x) (var_ref r) ", "(expression int * (var_ref a) ", "(var_ref a)", ")", ")"},
    {"(assign (x) (var_ref r) ", "(expression int bit_count ", "(var_ref a)", ")", ")"},
    {"(assign (x) (var_ref r) ", "(array_ref (var_ref table) ", "(var_ref a)", ")", ")"},
    {"(assign (x) (var_ref r) (expression int i642i ", "(expression int64_t ~ ",
     "(expression int64_t i2i64 (var_ref a))", ")", "))"},
    {"", "(if " TEST " (" STEP, STEP, ") ())", ""},
    {"", "(loop (", STEP, " break))", ""},
    {"(call f0 ())", "", "", "", ""},
};

static char *write_shader(const struct shape *shape, size_t *size)
{
    char *text;
    FILE *out = open_memstream(&text, size);
    fputs("((declare (shader_in) int a) (declare (shader_out) int r)"
          "(declare (uniform) (array int 4) table)",
          out);
    for (int i = 0; !*shape->open && i < LEVELS; i++) {
        fprintf(out, "(function f%d (signature void (parameters) (" STEP, i);
        if (i + 1 < LEVELS)
            fprintf(out, "(call f%d ())", i + 1);
        fputs(")))\n", out);
    }
    fprintf(out, "(function main (signature void (parameters) (%s", shape->before);
    for (int i = 0; i < LEVELS; i++)
        fputs(shape->open, out);
    fputs(shape->core, out);
    for (int i = 0; i < LEVELS; i++)
        fputs(shape->close, out);
    fprintf(out, "%s))))", shape->after);
    fclose(out);
    return text;
}

static gll_status write_for_drivers(const char *text, size_t size)
{
    gll_options options = {.size = sizeof options, .stage = GLL_STAGE_VERTEX};
    gll_shader *shader;
    uint64_t hash = 0;
    gll_status status = gll_shader_read(text, size, &options, &shader, NULL);
    if (status == GLL_OK)
        status = workload_link(&shader, 1, &hash);
    gll_shader_free(shader);
    return status;
}

static void *work(void *failures)
{
    static const char *const WAYS[][2] = {
        {"exact,inline,fold,dce", "interp"}, {"", "interp"}, {"", "sse2"}, {"", "gfx9"}};
    for (size_t shape = 0; shape < sizeof SHAPES / sizeof *SHAPES; shape++) {
        size_t size;
        char *text = write_shader(&SHAPES[shape], &size);
        for (size_t way = 0; way < sizeof WAYS / sizeof *WAYS; way++) {
            uint64_t hash = 0;
            gll_status status = workload_shader(text, size, WAYS[way][0], WAYS[way][1], &hash);
            printf("shape %zu on %s: status %d\n", shape, WAYS[way][1], status);
            fflush(stdout);
            *(int *)failures += status != GLL_OK;
        }
        gll_status status = write_for_drivers(text, size);
        printf("shape %zu for drivers: status %d\n", shape, status);
        *(int *)failures += status != GLL_OK;
        free(text);
    }
    return NULL;
}

int main(void)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, GLL_STACK_SIZE);
    pthread_attr_setguardsize(&attributes, GLL_STACK_SIZE);
    pthread_t thread;
    int failures = 0;
    if (pthread_create(&thread, &attributes, work, &failures) != 0)
        return 1;
    pthread_join(thread, NULL);
    return failures != 0;
}
