/* Chooses a spelling for each variable, function and struct that reads back as that one alone. */
#include "ir/text/printer.h"

enum { PLAIN = 1 };

/* Escapes what could not stand in an atom. */
static void put_name(text_printer *p, const char *name)
{
    while (*name) {
        const char *plain = name;
        while (*name > ')' && *name <= '~' && *name != ';' && *name != '@')
            name++;
        util_put_bytes(p->out, plain, (size_t)(name - plain));
        if (!*name)
            break;
        size_t length = gll_utf8_length(name, strnlen(name, 4));
        if (length > 1 || *name == '#' || *name == '$')
            util_put_bytes(p->out, name, length);
        else
            gll_text_format(p->out, "%%%02x", (unsigned char)*name);
        name += UTIL_MAX(length, 1);
    }
}

void gll_text_put_member_name(text_printer *p, const char *name)
{
    put_name(p, name);
    if (!*name)
        util_put(p->out, "%00");
}

static void put_numbered(text_printer *p, const char *name, uint32_t number)
{
    put_name(p, name);
    if (number > PLAIN) {
        util_put_char(p->out, '@');
        gll_text_unsigned(p->out, number - PLAIN);
    }
}

static uint32_t next_number(text_printer *p)
{
    return PLAIN + ++p->last_number;
}

/* Whether the name was still free; it is not afterwards. */
static bool claim(text_printer *p, util_map *names, const char *name)
{
    void **entry = gll_map_entry(p->out->arena, names, name, strlen(name));
    bool is_free = !*entry && *name;
    *entry = names;
    return is_free;
}

void gll_text_name_variable(text_printer *p, const ir_var *var, bool is_global)
{
    bool is_plain = !var->numbered &&
                    !gll_map_find(&p->global_names, var->name, strlen(var->name)) &&
                    claim(p, is_global ? &p->global_names : &p->local_names, var->name);
    p->var_numbers[var->id] = is_plain ? PLAIN : 0;
}

/* Numbers are given out at the first mention, so that they ascend down the page. */
void gll_text_put_variable(text_printer *p, const ir_var *var)
{
    if (text_put_word(p, &p->var_words[var->id]))
        return;
    uint32_t *number = &p->var_numbers[var->id];
    if (!*number)
        *number = next_number(p);
    size_t start = text_position(p);
    put_numbered(p, var->name, *number);
    text_remember(p, &p->var_words[var->id], start);
}

static bool same_parameters(const ir_function *a, const ir_function *b)
{
    bool same = a->parameters.count == b->parameters.count;
    for (uint32_t i = 0; same && i < a->parameters.count; i++)
        same = gll_ir_same_type(a->parameters.items[i]->type, b->parameters.items[i]->type);
    return same;
}

/* Overloads share a spelling, as long as their arguments tell them apart. */
void gll_text_name_function(text_printer *p, const ir_function *function)
{
    typedef UTIL_ARRAY(const ir_function *) overloads;
    util_arena *arena = p->out->arena;
    void **entry = gll_map_entry(arena, &p->function_names, function->name, strlen(function->name));
    if (!*entry)
        *entry = UTIL_NEW(arena, overloads);
    overloads *namesakes = *entry;

    text_span name = {function->name, strlen(function->name)};
    bool is_plain =
        name.length && !span_take(&name, "__intrinsic_") && namesakes->count < IR_MAX_OVERLOADS;
    for (uint32_t i = 0; is_plain && i < namesakes->count; i++)
        is_plain = !same_parameters(namesakes->items[i], function);
    if (is_plain)
        util_push(arena, namesakes, function);
    p->function_numbers[function->id] = is_plain ? PLAIN : next_number(p);
}

void gll_text_put_function(text_printer *p, const ir_function *function)
{
    put_numbered(p, function->name, p->function_numbers[function->id]);
}

void gll_text_reserve_type_name(text_printer *p, const char *name)
{
    claim(p, &p->type_names, name);
}

void gll_text_name_struct(text_printer *p, const ir_type *type)
{
    util_arena *arena = p->out->arena;
    text_span name = {type->name, strlen(type->name)};
    bool is_free = !gll_ir_is_reserved_type_name(name) && claim(p, &p->type_names, type->name);
    uint32_t number = PLAIN;
    while (!is_free) {
        number = next_number(p);
        is_free =
            claim(p, &p->type_names, gll_arena_format(arena, "%s@%u", type->name, number - PLAIN));
    }
    *gll_map_copied_entry(arena, &p->struct_numbers, &type, sizeof type) =
        util_duplicate(arena, &number, sizeof number);
}

void gll_text_put_type(text_printer *p, const ir_type *type)
{
    if (ir_is_numeric(type)) {
        text_put_fixed(p, &p->type_words[(type->base * 4 + type->columns - 1) * 4 + type->rows - 1],
                       type->name);
    } else if (type->base == IR_ARRAY) {
        util_put(p->out, "(array ");
        gll_text_put_type(p, type->element);
        gll_text_format(p->out, " %u", type->length);
        if (type->stride != ir_natural_stride(type->element))
            gll_text_format(p->out, " stride=%u", type->stride);
        util_put_char(p->out, ')');
    } else if (type->base == IR_STRUCT && !type->is_implied) {
        const uint32_t *number = gll_map_find(&p->struct_numbers, &type, sizeof type);
        put_numbered(p, type->name, *number);
    } else {
        util_put(p->out, type->name);
    }
}
