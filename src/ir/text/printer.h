/* The printer's state. */
#ifndef GLL_IR_TEXT_PRINTER_H
#define GLL_IR_TEXT_PRINTER_H

#include "ir/text/syntax.h"
#include "util/map.h"
#include "util/text.h"

/* A short spelling that is worked out once, and then copied in one fixed-size move. */
typedef struct text_word {
    char bytes[23];
    uint8_t length; /* 0 until it is known, and if it does not fit */
} text_word;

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
    bool reserves_names; /* define_type only notes the types that cannot be renamed */

    text_word *var_words;
    text_word op_words[IR_OP_COUNT];
    text_word type_words[IR_SCALAR_COUNT * 4 * 4];
} text_printer;

/* Returns false if the word is not known; then print it, and call text_remember. */
static inline bool text_put_word(text_printer *p, const text_word *word)
{
    util_put_first(p->out, word, sizeof *word, word->length);
    return word->length > 0;
}

/* Where the output stands, counting what has been flushed. */
static inline size_t text_position(const text_printer *p)
{
    return p->out->flushed + p->out->size;
}

static inline void text_remember(const text_printer *p, text_word *word, size_t start)
{
    size_t length = text_position(p) - start;
    if (length <= sizeof word->bytes && length <= p->out->size) {
        memcpy(word->bytes, p->out->bytes + p->out->size - length, length);
        word->length = (uint8_t)length;
    }
}

/* Prints a string that is the same each time for this word. */
static inline void text_put_fixed(text_printer *p, text_word *word, const char *string)
{
    if (text_put_word(p, word))
        return;
    size_t start = text_position(p);
    util_put(p->out, string);
    text_remember(p, word, start);
}

static inline void text_new_line(text_printer *p)
{
    /* Deeper levels are not indented further, which would make the output grow quadratically. */
    static const char LINE[] = "\n                                                            ";
    util_put_first(p->out, LINE, sizeof LINE, 1 + UTIL_MIN(2 * (size_t)p->indent, sizeof LINE - 2));
}

/* ---- print_name.c ---- */

void gll_text_put_member_name(text_printer *p, const char *name);
void gll_text_name_variable(text_printer *p, const ir_var *var, bool is_global);
void gll_text_put_variable(text_printer *p, const ir_var *var);
void gll_text_name_function(text_printer *p, const ir_function *function);
void gll_text_put_function(text_printer *p, const ir_function *function);
void gll_text_reserve_type_name(text_printer *p, const char *name);
void gll_text_name_struct(text_printer *p, const ir_type *type);
void gll_text_put_type(text_printer *p, const ir_type *type);

/* ---- print_value.c ---- */

void gll_text_put_value(text_printer *p, const ir_value *value);

#endif
