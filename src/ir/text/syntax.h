/* The spellings that the parser and the printer share. */
#ifndef GLL_IR_TEXT_SYNTAX_H
#define GLL_IR_TEXT_SYNTAX_H

#include "ir/ir.h"

/* A piece of the input. */
typedef struct text_span {
    const char *start;
    size_t length;
} text_span;

static inline bool span_is(text_span span, const char *word)
{
    return strlen(word) == span.length && !memcmp(span.start, word, span.length);
}

/* Takes a prefix off the span, if it starts with it. */
static inline bool span_take_span(text_span *span, text_span prefix)
{
    if (prefix.length > span->length || memcmp(span->start, prefix.start, prefix.length) != 0)
        return false;
    *span = (text_span){span->start + prefix.length, span->length - prefix.length};
    return true;
}

static inline bool span_take(text_span *span, const char *prefix)
{
    return span_take_span(span, (text_span){prefix, strlen(prefix)});
}

/* For "%.*s" in a message, which has no room for more. */
#define SPAN_ARGUMENTS(span) (int)UTIL_MIN((span).length, 100), (span).start

/* Spellings by enum value or by bit number, ended by a null. */
extern const char *const gll_ir_mode_names[];
extern const char *const gll_ir_qualifier_names[];
extern const char *const gll_ir_layout_names[];
extern const char *const gll_ir_interpolation_names[];
extern const char *const gll_ir_stage_names[];
extern const char *const gll_ir_statement_names[];

/* The index of a word in one of those, or -1. */
int gll_ir_find_name(const char *const *names, text_span word);

/* How a conversion's name refers to a scalar type: the `u64` and the `f` of `u642f`. */
const char *gll_ir_conversion_name(ir_base base);

static inline bool ir_is_conversion(ir_op op)
{
    return op == IR_convert || op == IR_bitcast || op == IR_to_mediump;
}

enum { IR_CONVERSION_NAME_SIZE = 24 };
void gll_ir_spell_conversion(const ir_value *conversion, char name[IR_CONVERSION_NAME_SIZE]);

/* A call looks through the signatures that share a spelling, so there may be only this many. */
enum { IR_MAX_OVERLOADS = 256 };

/* The numeric type or void that has this name, or null. */
const ir_type *gll_ir_find_builtin_type(text_span name);

/* Whether this names an opaque type; if so, `*opaque` says which. */
bool gll_ir_read_opaque_name(text_span name, ir_opaque *opaque);

/* Whether no struct may have this name. */
bool gll_ir_is_reserved_type_name(text_span name);

/* The length of the well-formed UTF-8 sequence at `text`, or 0. */
size_t gll_utf8_length(const char *text, size_t available);

#endif
