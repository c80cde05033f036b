/* Measures the structs, blocks and constant arrays of preprocessed source. Each may be twice the
 * size of the one before, and glslang walks or copies all of it while it parses. */
#include "glsl/adapters/front_end.h"

enum {
    MAX_MEMBERS = 16383,
    MAX_NESTED_MEMBERS = 1 << 16,
    MAX_LEVELS = 64,
    MAX_CONSTANT_VALUES = 1 << 22
};

typedef struct struct_size {
    uint32_t nested_members; /* an array counts as one of its elements */
    uint32_t levels;
} struct_size;

typedef struct aggregate_reader {
    front_end *front;
    util_arena *arena;
    util_map sizes;         /* by name: the largest, if scopes have several */
    util_map constants;     /* by name: how many values a constant array or struct holds */
    size_t constant_values; /* in all of those */
} aggregate_reader;

static void note_bool(const aggregate_reader *r, const scan_token *name, const scan_token *member)
{
    char *key = gll_arena_format(r->arena, "%.*s.%.*s", (int)name->length, name->text,
                                 (int)member->length, member->text);
    *gll_map_slot(r->arena, &r->front->bool_members, key, strlen(key)) = key;
}

/* Reads the members that follow the brace. */
static struct_size read_members(const aggregate_reader *r, const scan_token *name,
                                const scan_token *brace, bool notes_bools)
{
    struct_size whole = {.levels = 1};
    const struct_size *type = NULL;
    bool is_bool = false;
    uint32_t members = 0, depth = 0;
    for (const scan_token *at = brace + 1; at->kind != SCAN_END && !gll_scan_is_any(at, "{ }");
         at++) {
        depth += gll_scan_is_any(at, "( [");
        depth -= gll_scan_is_any(at, ") ]");
        if (depth > 0 || at->in_directive)
            continue;
        if (gll_scan_is_any(at, ", ;")) {
            whole.nested_members += type ? type->nested_members : 1;
            whole.levels = UTIL_MAX(whole.levels, type ? type->levels + 1 : 1);
            gll_front_check_count(r->front, name, ++members, MAX_MEMBERS, "members in a struct");
            gll_front_check_count(r->front, name, whole.nested_members, MAX_NESTED_MEMBERS,
                                  "members in a struct and those inside it");
            gll_front_check_count(r->front, name, whole.levels, MAX_LEVELS, "levels of structs");
        }
        if (scan_is(at, ";")) {
            type = NULL;
            is_bool = false;
        } else if (at->kind == SCAN_WORD && is_bool && notes_bools) {
            note_bool(r, name, at);
        } else if (at->kind == SCAN_WORD && !type && !gll_scan_is_any(at + 1, ", ;")) {
            type = gll_map_find(&r->sizes, at->text, at->length);
            is_bool = gll_scan_is_any(at, "bool bvec2 bvec3 bvec4");
        }
    }
    return whole;
}

static void read_struct(aggregate_reader *r, const scan_token *name, const scan_token *brace,
                        bool is_global)
{
    struct_size size = read_members(r, name, brace, is_global);
    void **slot = gll_map_slot(r->arena, &r->sizes, name->text, name->length);
    if (!*slot)
        *slot = UTIL_NEW(r->arena, struct_size);
    struct_size *largest = *slot;
    largest->nested_members = UTIL_MAX(largest->nested_members, size.nested_members);
    largest->levels = UTIL_MAX(largest->levels, size.levels);
}

/* An element or a member counts as one value, and so does a vector. */
static size_t values_in(const aggregate_reader *r, const scan_token *token)
{
    const size_t *whole = gll_map_find(&r->constants, token->text, token->length);
    return whole && !gll_scan_is_any(token + 1, "[ .") ? *whole : scan_is(token, ",");
}

/* Reads a declaration from after its `const`, unless it is a parameter's. */
static void read_constants(aggregate_reader *r, const scan_token *at)
{
    const scan_token *name = at;
    size_t *values = NULL;
    bool is_aggregate = false, in_initializer = false;
    for (int depth = 0; depth >= 0 && at->kind != SCAN_END && !gll_scan_is_any(at, "; const");
         at++) {
        if (depth == 0 && gll_scan_is_any(at, "= ,")) {
            in_initializer = scan_is(at, "=");
            values = in_initializer && is_aggregate ? UTIL_NEW(r->arena, size_t) : NULL;
            if (values)
                *gll_map_slot(r->arena, &r->constants, name->text, name->length) = values;
        } else if (depth == 0 && !in_initializer) {
            is_aggregate |= scan_is(at, "[") || gll_map_find(&r->sizes, at->text, at->length);
            name = at->kind == SCAN_WORD ? at : name;
        } else if (values) {
            size_t count = values_in(r, at);
            *values += count;
            r->constant_values += count;
            gll_front_check_count(r->front, at, r->constant_values, MAX_CONSTANT_VALUES,
                                  "values in constant arrays and structs");
        }
        depth += gll_scan_is_any(at, "( [ {") - gll_scan_is_any(at, ") ] }");
    }
}

void gll_front_read_aggregates(front_end *front, const scan_token *tokens)
{
    aggregate_reader r = {.front = front, .arena = front->job->arena};
    const scan_token *name = tokens - 1, *before_name = name;
    unsigned depth = 0;
    scan_for_each (token, tokens) {
        if (token->in_directive)
            continue;
        if (scan_is(token, "const"))
            read_constants(&r, token + 1);
        else if (scan_is(token, "{") && scan_is(before_name, "struct"))
            read_struct(&r, name, token, depth == 0);
        else if (scan_is(token, "{") && name->kind == SCAN_WORD &&
                 (depth == 0 || scan_is(name, "struct")))
            read_members(&r, name, token, false);
        depth += scan_is(token, "{");
        depth -= scan_is(token, "}");
        before_name = name;
        name = token;
    }
}
