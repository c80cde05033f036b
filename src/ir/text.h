/* IR text, in and out. docs/ir-text.md has the grammar. */
#ifndef GLL_IR_TEXT_H
#define GLL_IR_TEXT_H

#include "ir/ir.h"
#include "util/text.h"

/* GLSL that a Mesa log echoes. */
typedef struct ir_text_source {
    const char *text;
    size_t size;
} ir_text_source;

/* A log does not say which shaders a program links, so a program may come from any source. */
enum { IR_NO_SOURCE, IR_ANY_SOURCE, IR_FIRST_SOURCE };

/* Where one shader's list lies in the text, and what a Mesa log says about it. */
typedef struct ir_text_unit {
    size_t start; /* of its opening parenthesis */
    size_t end;
    size_t line_start;
    uint32_t line;
    bool is_bare; /* a sequence of items with no list around it */
    gll_stage stage;
    const char *origin;
    uint32_t origin_number;
    uint32_t source; /* one of those; from IR_FIRST_SOURCE on, it counts the index's `sources` */
} ir_text_unit;

typedef struct ir_text_index {
    const char *text; /* what the units lie in: the input, or a copy without its margins */
    UTIL_ARRAY(ir_text_unit) units;
    UTIL_ARRAY(gll_error) missing;      /* shaders that a log names but has no IR for */
    UTIL_ARRAY(ir_text_source) sources; /* only those that may have a storage block */
} ir_text_index;

/* Whether this is IR text or a Mesa log, however broken, and not GLSL. */
bool gll_ir_is_text(const char *text, size_t size);

/* Finds the shaders in IR text or a Mesa log; fails if there is none. Uses the job's arena. */
ir_text_index gll_ir_index_text(gll_job *job, const char *text, size_t size);

/* Parses and checks one of them, in the job's arena. */
ir_shader *gll_ir_parse(gll_job *job, const char *text, const ir_text_unit *unit);

/* Gives a shader that was just parsed the options' stage and work group. */
void gll_ir_apply_reading_options(ir_shader *shader, const gll_options *options);

/* Reading and printing the output again gives the same bytes. */
void gll_ir_print(const ir_shader *shader, util_text *out);

#endif
