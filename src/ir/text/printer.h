/* The printer's state. */
#ifndef GLL_IR_TEXT_PRINTER_H
#define GLL_IR_TEXT_PRINTER_H

#include "ir/text/syntax.h"
#include "util/map.h"
#include "util/text.h"

typedef struct text_printer {
    util_text *out;
    unsigned indent;

    /* Names are made unique by a number after an @. These hold 1 + that number, where 1 stands for
     * none, and 0 until it is chosen. */
    uint32_t last_number;
    uint32_t *var_numbers;
    uint32_t *function_numbers;
    util_map struct_numbers; /* by the type's address */
    util_map global_names;   /* what has been given out without a number */
    util_map local_names;
    util_map function_names;
    util_map type_names;
} text_printer;

void gll_text_new_line(text_printer *p);

/* ---- print_name.c ---- */

void gll_text_put_member_name(text_printer *p, const char *name);
void gll_text_name_variable(text_printer *p, const ir_var *var, bool is_global);
void gll_text_put_variable(text_printer *p, const ir_var *var);
void gll_text_name_function(text_printer *p, const ir_function *function);
void gll_text_put_function(text_printer *p, const ir_function *function);
void gll_text_name_struct(text_printer *p, const ir_type *type);
void gll_text_put_type(text_printer *p, const ir_type *type);

/* ---- print_value.c ---- */

void gll_text_put_value(text_printer *p, const ir_value *value);

#endif
