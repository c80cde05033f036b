/* The qualifiers of the variables and members that others see. */
#ifndef GLL_SOURCE_WRITE_QUALIFIERS_H
#define GLL_SOURCE_WRITE_QUALIFIERS_H

#include "source/write/writer.h"

/* A list `layout(a, b = 1) ` that is being written. It starts zeroed. */
typedef struct glsl_layout_list {
    bool is_open;
} glsl_layout_list;

void gll_glsl_list_word(glsl_writer *w, glsl_layout_list *list, const char *word);
void gll_glsl_list_number(glsl_writer *w, glsl_layout_list *list, const char *word, int64_t number);

/* Writes nothing if the list is empty. */
void gll_glsl_end_list(glsl_writer *w, const glsl_layout_list *list);

/* Those of a variable's numbers that mean something, or else of one of its members'. */
void gll_glsl_list_numbers(glsl_writer *w, glsl_layout_list *list, const ir_var *var,
                           const ir_member *member);

/* `invariant flat centroid `, for an input or an output, or else for one of its members. */
void gll_glsl_put_interpolation(glsl_writer *w, const ir_var *var, const ir_member *member);

#endif
