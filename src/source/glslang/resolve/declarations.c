/* Reads the declarations of variables, structs, blocks and functions. */
#include "source/glslang/resolve/resolver.h"

#include <strings.h>

#define PRECISIONS "lowp mediump highp"

/* What stands before the names that a declaration declares. */
typedef struct head {
    const resolve_type *type;
    const scan_token *storage; /* if that is of the interface */
    const scan_token *block;   /* its name */
    const scan_token *precision;
    bool sets_precision; /* for the declarations that follow */
    bool is_constant;
    bool is_specialized;
    bool is_reference;
    bool has_binding;
    uint32_t binding;
} head;

static head read_head(resolver *r);

/* ---- Qualifiers ---- */

/* 0 for anything but a positive int. */
static uint32_t count_of(resolve_value value)
{
    resolve_base base = resolve_base_of(value.type);
    if (!value.constant || base <= BASE_BOOL || resolve_is_float(base))
        return 0;
    uint64_t number = value.constant->numbers->integer;
    return number <= INT32_MAX ? (uint32_t)number : 0;
}

static bool is_layout(const scan_token *id, const char *name)
{
    return id->length == strlen(name) && strncasecmp(id->text, name, id->length) == 0;
}

static void note_work_group(resolver *r, const scan_token *id, resolve_value value)
{
    static const char *const ids[][2] = {{"local_size_x", "local_size_x_id"},
                                         {"local_size_y", "local_size_y_id"},
                                         {"local_size_z", "local_size_z_id"}};
    for (size_t i = 0; i < UTIL_COUNT(ids); i++) {
        if (is_layout(id, ids[i][0])) {
            r->work_group_size->numbers[i].integer = count_of(value);
            r->has_work_group = true;
            r->has_unsure_work_group |= value.is_estimate || !value.constant;
        }
        r->has_unsure_work_group |= is_layout(id, ids[i][1]);
    }
}

static void read_layout(resolver *r, head *h)
{
    do {
        const scan_token *id = resolve_advance(r);
        resolve_value value = {0};
        if (resolve_accept(r, "="))
            value = gll_resolve_assignment(r);
        gll_resolve_settle(r, &value);

        h->is_specialized |= is_layout(id, "constant_id");
        h->is_reference |= is_layout(id, "buffer_reference");
        if (is_layout(id, "binding")) {
            h->has_binding = true;
            h->binding = value.is_estimate ? 0 : count_of(value);
        }
        note_work_group(r, id, value);
    } while (resolve_accept(r, ","));
    resolve_accept(r, ")");
}

/* Extensions keep adding qualifiers, so most are told by what follows: a type and a name. */
static bool is_at_qualifier(resolver *r)
{
    const scan_token *next = front_after(r->at), *third = front_after(next);
    if (r->at->kind != SCAN_WORD || scan_is(r->at, "struct") || gll_resolve_named_type(r, r->at))
        return false;
    if (gll_scan_is_any(r->at, "const in out inout uniform buffer invariant precise " PRECISIONS))
        return true;
    return next->kind == SCAN_WORD && (third->kind == SCAN_WORD || scan_is(third, "{") ||
                                       scan_is(next, "layout") || gll_resolve_named_type(r, next));
}

static void read_qualifiers(resolver *r, head *h)
{
    for (;;) {
        if (resolve_accept(r, "layout") && resolve_accept(r, "(")) {
            read_layout(r, h);
        } else if (is_at_qualifier(r)) {
            const scan_token *word = resolve_advance(r);
            h->is_constant |= scan_is(word, "const");
            h->sets_precision |= scan_is(word, "precision");
            h->precision = gll_scan_is_any(word, PRECISIONS) ? word : h->precision;
            h->storage = gll_scan_is_any(word, "in out uniform buffer") ? word : h->storage;
        } else {
            return;
        }
    }
}

/* ---- Types ---- */

const resolve_type *gll_resolve_dimensions(resolver *r, const resolve_type *element)
{
    if (!resolve_accept(r, "["))
        return element;
    resolve_enter(r);
    resolve_value length = gll_resolve_expression(r);
    gll_resolve_settle(r, &length);
    resolve_accept(r, "]");
    element = gll_resolve_dimensions(r, element);
    r->depth--;
    return gll_resolve_array(&r->types, element, count_of(length), length.is_estimate);
}

static void declare_type(resolver *r, const scan_token *name, const resolve_type *type)
{
    resolve_symbol *symbol = gll_resolve_declare(r, name);
    symbol->kind = SYMBOL_TYPE;
    symbol->value.type = type;
}

/* The members of a block with no instance name are variables too. */
static void read_members(resolver *r, resolve_type *owner, bool are_variables)
{
    resolve_enter(r);
    while (r->at->kind == SCAN_WORD) {
        head h = read_head(r);
        do {
            const scan_token *name = resolve_advance(r);
            const resolve_type *type = gll_resolve_dimensions(r, h.type);
            gll_resolve_add_member(&r->types, owner, name, type);
            if (are_variables)
                gll_resolve_declare(r, name)->value =
                    (resolve_value){.type = type, .is_in_block = true};
        } while (resolve_accept(r, ","));
        resolve_accept(r, ";");
    }
    resolve_accept(r, "}");
    r->depth--;
}

static const resolve_type *read_struct(resolver *r)
{
    const scan_token *name = r->at->kind == SCAN_WORD ? resolve_advance(r) : NULL;
    resolve_type *type = UTIL_NEW(r->arena, resolve_type);
    if (resolve_accept(r, "{"))
        read_members(r, type, false);
    if (name)
        declare_type(r, name, type);
    return type;
}

static const resolve_type *read_block(resolver *r, head *h)
{
    const scan_token *name = resolve_advance(r);
    bool has_instance = front_after(gll_front_closing(resolve_advance(r)))->kind == SCAN_WORD;
    resolve_type *type = UTIL_NEW(r->arena, resolve_type);
    type->is_block = true;
    if (h->is_reference) {
        type->is_reference = true;
        type->leaves = 1;
        declare_type(r, name, type);
    } else {
        h->block = name;
    }
    read_members(r, type, !has_instance && !h->is_reference);
    return type;
}

static head read_head(resolver *r)
{
    head h = {0};
    read_qualifiers(r, &h);
    if (resolve_accept(r, "struct")) {
        h.type = read_struct(r);
    } else if (r->scopes == 0 && r->at->kind == SCAN_WORD && scan_is(front_after(r->at), "{")) {
        h.type = read_block(r, &h);
    } else {
        const resolve_type *named = gll_resolve_named_type(r, r->at);
        h.type = named ? named : gll_resolve_opaque(&r->types, r->at);
        if (r->at->kind == SCAN_WORD)
            resolve_advance(r);
    }
    h.type = gll_resolve_dimensions(r, h.type);
    return h;
}

/* ---- Functions ---- */

static resolve_symbol *function_named(resolver *r, const scan_token *name)
{
    resolve_symbol *symbol = scan_find(&r->symbols, name);
    if (!symbol || symbol->kind != SYMBOL_FUNCTION)
        symbol = gll_resolve_declare(r, name);
    symbol->kind = SYMBOL_FUNCTION;
    return symbol;
}

/* Reads from after the opening parenthesis. */
static void read_function(resolver *r, const scan_token *name, const resolve_type *result)
{
    resolve_symbol *function = function_named(r, name);
    resolve_overload overload = {.result = result};
    uint32_t scope = gll_resolve_open_scope(r);
    resolve_accept(r, "void");
    for (; r->at->kind == SCAN_WORD; resolve_accept(r, ",")) {
        head h = read_head(r);
        const resolve_type *type = h.type;
        if (r->at->kind == SCAN_WORD) {
            const scan_token *parameter = resolve_advance(r);
            type = gll_resolve_dimensions(r, type);
            gll_resolve_declare(r, parameter)->value.type = type;
        }
        util_push(r->arena, &overload.parameters,
                  (resolve_parameter){type, h.storage && scan_is(h.storage, "out")});
    }
    resolve_accept(r, ")");
    util_push(r->arena, &function->overloads, overload);
    gll_resolve_statement(r); /* the body, or a semicolon */
    gll_resolve_close_scope(r, scope);
}

/* ---- Variables ---- */

static void note_global(resolver *r, const head *h, const scan_token *name,
                        const resolve_type *type)
{
    const scan_token *token = h->block ? h->block : name;
    char *own_name = gll_arena_string(r->arena, token->text, token->length);
    gll_front_restore_names(own_name);
    const char *key = h->block && h->storage
                          ? gll_arena_format(r->arena, "%.*s %s", SCAN_TEXT(h->storage), own_name)
                          : own_name;
    resolve_global first = {
        .name = own_name, .token = token, .type = type, .order = r->globals->count};
    void **entry = gll_map_entry(r->arena, r->globals, key, strlen(key));
    if (!*entry)
        *entry = util_duplicate(r->arena, &first, sizeof first);
    resolve_global *global = *entry;
    global->has_binding |= h->has_binding;
    global->binding = UTIL_MAX(global->binding, h->binding);

    /* A block of memory has one binding, where any other has a location for each of its leaves. */
    bool is_memory = h->block && h->storage && gll_scan_is_any(h->storage, "uniform buffer");
    if (h->storage)
        gll_resolve_count_interface(r, name,
                                    type->leaves / (is_memory ? UTIL_MAX(h->type->leaves, 1) : 1));
    gll_resolve_count_variable(r, &(resolve_value){.type = type, .first = name});
}

/* A struct may have members that are. */
static bool is_high(const resolver *r, const head *h)
{
    return h->precision ? scan_is(h->precision, "highp") : !r->has_low_floats || !h->type->base;
}

/* A name is in scope only after its initialiser. */
static void read_variable(resolver *r, const head *h, const scan_token *name)
{
    resolve_value variable = {.type = gll_resolve_dimensions(r, h->type)};
    if (resolve_accept(r, "=")) {
        resolve_value value = gll_resolve_initializer(r, variable.type);
        if (variable.type->element && value.type && value.type->element)
            variable.type = value.type;
        if (h->is_constant && value.constant && value.type == variable.type) {
            gll_resolve_settle(r, &value);
            variable.constant = value.constant;
            variable.is_high = r->rules.has_precisions && is_high(r, h);
            variable.is_estimate = value.is_estimate || h->is_specialized;
        } else {
            gll_resolve_use(r, &value);
        }
    }
    gll_resolve_declare(r, name)->value = variable;
    if (r->scopes == 0)
        note_global(r, h, name, variable.type);
}

bool gll_resolve_is_at_declaration(resolver *r)
{
    if (r->at->kind != SCAN_WORD)
        return false;
    const scan_token *next = front_after(r->at);
    while (scan_is(next, "["))
        next = front_after(gll_front_closing(next));
    return next->kind == SCAN_WORD || gll_scan_is_any(r->at, "layout struct");
}

void gll_resolve_declaration(resolver *r)
{
    head h = read_head(r);
    /* Scopes are not followed for this, so only the top level can lower the default. */
    if (h.sets_precision && h.type->base == BASE_FLOAT && (r->scopes == 0 || is_high(r, &h)))
        r->has_low_floats = !is_high(r, &h);
    if (h.block && r->at->kind != SCAN_WORD)
        note_global(r, &h, h.block, h.type);
    while (r->at->kind == SCAN_WORD) {
        const scan_token *name = resolve_advance(r);
        if (resolve_accept(r, "(")) {
            read_function(r, name, h.type);
            return;
        }
        read_variable(r, &h, name);
        if (!resolve_accept(r, ","))
            break;
    }
    resolve_accept(r, ";");
}
