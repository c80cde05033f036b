/* Measures the structs, blocks and constant arrays of preprocessed source. Each may be twice the
 * size of the one before, and glslang walks or copies all of it while it parses. */
#include "source/glslang/measure/measure.h"

enum {
    MAX_MEMBERS = 16383,
    MAX_NESTED_MEMBERS = 1 << 16,
    MAX_LEVELS = 64,
    MAX_MEMBER_VISITS = 1 << 25,
    MAX_CONSTANT_VALUES = 1 << 22
};

typedef struct struct_size {
    uint32_t nested_members; /* an array counts as one of its elements */
    uint32_t levels;
} struct_size;

/* An element or a member counts as one value, as does each argument of a vector. */
typedef struct constant_size {
    size_t whole;
    size_t largest_part;
} constant_size;

typedef struct aggregate_reader {
    front_files *files;
    util_arena *arena;
    util_map *bool_members;
    util_map sizes;   /* by name: the largest, if scopes have several */
    util_map holders; /* the same, by the name of whatever has such a type or is its member */
    size_t member_visits;
    util_map constants; /* the size of each constant array or struct, by name */
    size_t values_used; /* from those */
} aggregate_reader;

static void note_bool(const aggregate_reader *r, const scan_token *name, const scan_token *member)
{
    char *key = gll_arena_format(r->arena, "%.*s.%.*s", SCAN_TEXT(name), SCAN_TEXT(member));
    *gll_map_entry(r->arena, r->bool_members, key, strlen(key)) = key;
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
            gll_front_check_count(r->files, name, ++members, MAX_MEMBERS, "members in a struct");
            gll_front_check_count(r->files, name, whole.nested_members, MAX_NESTED_MEMBERS,
                                  "members in a struct and those inside it");
            gll_front_check_count(r->files, name, whole.levels, MAX_LEVELS, "levels of structs");
        }
        if (scan_is(at, ";")) {
            type = NULL;
            is_bool = false;
        } else if (at->kind == SCAN_WORD && is_bool && notes_bools) {
            note_bool(r, name, at);
        } else if (at->kind == SCAN_WORD && !type && !gll_scan_is_any(at + 1, ", ;")) {
            type = scan_find(&r->sizes, at);
            is_bool = gll_scan_is_any(at, "bool bvec2 bvec3 bvec4");
        }
    }
    return whole;
}

static void note_size(const aggregate_reader *r, util_map *sizes, const scan_token *name,
                      struct_size size)
{
    void **entry = scan_entry(r->arena, sizes, name);
    if (!*entry)
        *entry = UTIL_NEW(r->arena, struct_size);
    struct_size *largest = *entry;
    largest->nested_members = UTIL_MAX(largest->nested_members, size.nested_members);
    largest->levels = UTIL_MAX(largest->levels, size.levels);
}

/* glslang visits all members of a struct wherever it is used. `declared` is the largest struct that
 * the statement has named so far. In `S a, b[2];` both a and b get its size. */
static void count_members(aggregate_reader *r, const scan_token *word, struct_size *declared)
{
    const struct_size *type = scan_find(&r->sizes, word);
    const struct_size *used = type ? type : scan_find(&r->holders, word);
    r->member_visits += used ? used->nested_members : 0;
    gll_front_check_count(r->files, word, r->member_visits, MAX_MEMBER_VISITS,
                          "pairs of a struct's use and one of its members");
    if (type && type->nested_members > declared->nested_members)
        *declared = *type;
    else if (declared->nested_members > 0 &&
             (gll_scan_is_declared(word) || gll_scan_is_any(word - 1, ", }")))
        note_size(r, &r->holders, word, *declared);
}

/* The size of what a name stands for, with the index or the member that follows it. */
static constant_size size_of_use(const aggregate_reader *r, const scan_token *name)
{
    const constant_size *size = scan_find(&r->constants, name);
    if (!size || (scan_is(name + 1, ".") && scan_is(name + 2, "length") && scan_is(name + 3, "(")))
        return (constant_size){0};
    return gll_scan_is_any(name + 1, "[ .")
               ? (constant_size){size->largest_part, size->largest_part}
               : *size;
}

static void check_values(const aggregate_reader *r, const scan_token *token, size_t count)
{
    gll_front_check_count(r->files, token, count, MAX_CONSTANT_VALUES,
                          "values in the uses of constant arrays and structs");
}

/* Reads a declaration from after its `const`, unless it is a parameter's. */
static void read_constants(aggregate_reader *r, const scan_token *at)
{
    const scan_token *name = at;
    constant_size *size = NULL;
    size_t part = 0;
    bool is_aggregate = false, in_initializer = false;
    for (int depth = 0; depth >= 0 && at->kind != SCAN_END && !gll_scan_is_any(at, "; const");
         at++) {
        if (depth == 0 && gll_scan_is_any(at, "= ,")) {
            in_initializer = scan_is(at, "=");
            size = in_initializer && is_aggregate ? UTIL_NEW(r->arena, constant_size) : NULL;
            if (size)
                *scan_entry(r->arena, &r->constants, name) = size;
        } else if (depth == 0 && !in_initializer) {
            is_aggregate |= scan_is(at, "[") || scan_find(&r->sizes, at);
            name = at->kind == SCAN_WORD ? at : name;
        } else if (size) {
            constant_size used = size_of_use(r, at);
            size_t values = used.whole + scan_is(at, ",");
            size->whole += values;
            if (depth == 0 || (depth == 1 && scan_is(at, ",")))
                part = used.largest_part;
            else
                part += values;
            size->largest_part = UTIL_MAX(size->largest_part, part);
            check_values(r, at, size->whole);
        }
        depth += gll_scan_is_any(at, "( [ {") - gll_scan_is_any(at, ") ] }");
    }
}

void gll_front_check_aggregates(front_files *files, const scan_token *tokens,
                                util_map *bool_members)
{
    aggregate_reader r = {.files = files, .arena = files->job->arena, .bool_members = bool_members};
    const scan_token *name = tokens - 1, *before_name = name;
    unsigned depth = 0;
    struct_size declared = {0};
    bool in_members = false;
    scan_for_each (token, tokens) {
        if (token->in_directive)
            continue;
        if (scan_is(token, "const")) {
            read_constants(&r, token + 1);
        } else if (token->kind == SCAN_WORD) {
            count_members(&r, token, &declared);
            r.values_used += size_of_use(&r, token).whole;
            check_values(&r, token, r.values_used);
        } else if (scan_is(token, "{") && name->kind == SCAN_WORD) {
            bool is_named_struct = scan_is(before_name, "struct");
            in_members = is_named_struct || depth == 0 || scan_is(name, "struct");
            if (in_members)
                declared = read_members(&r, name, token, depth == 0);
            if (is_named_struct)
                note_size(&r, &r.sizes, name, declared);
        } else if (scan_is(token, ";") && !in_members) {
            declared = (struct_size){0};
        }
        in_members &= !scan_is(token, "}");
        depth += scan_is(token, "{");
        depth -= scan_is(token, "}");
        before_name = name;
        name = token;
    }
}
