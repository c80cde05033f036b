/* Makes the types that a host sees. In a block every word stays at its offset:
 *
 *     uniform { float f; dvec3 v; double d; }    becomes
 *     uniform { float f; uvec4 gll_padding; uvec4 v; uvec2 v_z; uvec2 d; }
 */
#include "glsl/types/retype/host_types.h"

#include <stdlib.h>

enum { QUAD_SIZE = 16, ANY_ROOM = INT32_MAX };

/* Who sees the data. */
typedef enum host_rules {
    RULES_LOOSE, /* a uniform outside any block */
    RULES_INPUT,
    RULES_OUTPUT,
    RULES_UNIFORM, /* a uniform block */
    RULES_STORAGE, /* any other block */
} host_rules;

/* What a host's type depends on. It is a map's key, so it has no padding. */
typedef struct request {
    const ir_type *declared;
    const ir_type *held;  /* by the tree; null for a matrix's column or row */
    const bool *is_split; /* for a 3-vector, or for each member of a block */
    uint32_t matrix_stride;
    uint32_t room; /* bytes until the next thing in the block */
    uint32_t qualifiers;
    uint8_t rules;
    bool row_major;
    bool is_member;
    uint8_t unused;
} request;

static const host_type *find_type(host_typer *t, request wanted);

static bool is_in_block(const request *wanted)
{
    return wanted->rules == RULES_UNIFORM || wanted->rules == RULES_STORAGE;
}

bool gll_host_needs_flat(const ir_shader *shader, ir_mode mode, uint32_t qualifiers)
{
    gll_stage stage = shader->stage;
    if (qualifiers & IR_PATCH)
        return false;
    if (mode == IR_MODE_INPUT)
        return stage != GLL_STAGE_VERTEX && stage != GLL_STAGE_UNKNOWN;
    return mode == IR_MODE_OUTPUT && stage != GLL_STAGE_FRAGMENT;
}

/* ---- Vectors, matrices and arrays ---- */

static host_type make_vector(host_typer *t, const request *wanted)
{
    unsigned rows = wanted->declared->rows;
    bool is_crowded = is_in_block(wanted) && rows == 3 && wanted->room < 2 * QUAD_SIZE;
    wide_setting setting = is_crowded ? WIDE_DENSE : WIDE_INTERFACE;
    /* An array in a uniform block cannot be dense. */
    if (wanted->is_split || (is_crowded && wanted->rules == RULES_UNIFORM && wanted->is_member))
        setting = WIDE_SPLIT;
    wide_shape words = gll_wide_shape(setting, rows);
    return (host_type){HOST_VECTOR, gll_wide_shape_type(t->b, words, 0), words, rows,
                       .is_aligned_to_32 = rows > 2};
}

static host_type make_sequence(host_typer *t, const host_type *element, uint32_t length,
                               uint32_t stride)
{
    const ir_type *type = gll_ir_array_type(t->b->shader, t->b->at, element->type, length, stride);
    return (host_type){HOST_ARRAY, type, .count = length, .element = element,
                       .is_aligned_to_32 = element->is_aligned_to_32};
}

static host_type make_matrix(host_typer *t, const request *wanted)
{
    const ir_type *matrix = wanted->declared;
    bool by_rows = wanted->row_major;
    uint32_t stride = ir_matrix_stride((ir_place){matrix, 0, wanted->matrix_stride, by_rows});
    request vector = {ir_vector_type(matrix->base, by_rows ? matrix->columns : matrix->rows),
                      .room = stride, .rules = wanted->rules};
    host_type made =
        make_sequence(t, find_type(t, vector), by_rows ? matrix->rows : matrix->columns,
                      is_in_block(wanted) ? stride : 0);
    made.form = by_rows ? HOST_ROWS : HOST_ARRAY;
    return made;
}

static host_type make_array(host_typer *t, const request *wanted)
{
    const ir_type *array = wanted->declared;
    bool is_of_blocks = ir_without_arrays(array)->is_block;
    uint32_t stride = is_in_block(wanted) && !is_of_blocks ? array->stride : 0;
    request inner = *wanted;
    inner.declared = array->element;
    inner.held = wanted->held->element;
    inner.room = stride ? stride : wanted->room;
    inner.is_member = false;
    const host_type *element = find_type(t, inner);
    if (element->form == HOST_UNCHANGED)
        return (host_type){HOST_UNCHANGED, .type = wanted->held};
    return make_sequence(t, element, array->length, stride);
}

/* ---- Structs ---- */

typedef struct struct_builder {
    util_arena *scratch;
    UTIL_ARRAY(ir_member) members;
    uint32_t limit; /* the offset of whatever lies behind the last member */
} struct_builder;

static int compare_offsets(const void *first, const void *second)
{
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

/* The offset of what lies behind each member. Offsets nearly always ascend, but need not. */
static uint32_t *find_limits(util_arena *scratch, const ir_type *record, uint32_t room)
{
    uint32_t *sorted = UTIL_NEW_ARRAY(scratch, uint32_t, record->length);
    uint32_t *limits = UTIL_NEW_ARRAY(scratch, uint32_t, record->length);
    for (uint32_t i = 0; i < record->length; i++)
        sorted[i] = record->members[i].offset;
    qsort(sorted, record->length, sizeof *sorted, compare_offsets);
    const uint32_t *end = sorted + record->length;
    for (uint32_t i = 0; i < record->length; i++) {
        uint32_t offset = record->members[i].offset;
        const uint32_t *next =
            bsearch(&offset, sorted, record->length, sizeof *sorted, compare_offsets);
        while (next < end && *next == offset)
            next++;
        limits[i] = UTIL_MAX(next < end ? *next : room, offset);
    }
    return limits;
}

static uint32_t end_of(const ir_member *member)
{
    const ir_type *type = member->type;
    if (!ir_is_matrix(type))
        return member->offset + type->size;
    ir_place matrix = {type, 0, member->matrix_stride, member->row_major};
    return member->offset +
           ir_matrix_stride(matrix) * (member->row_major ? type->rows : type->columns);
}

/* Nothing new is aligned to 32 bytes, and GLSL without explicit offsets needs the gap filled. The
 * name holds the last member's, since the members of blocks may all share one scope. */
static void pad_to_32(struct_builder *made, uint32_t limit)
{
    const ir_member *last = &util_last(&made->members);
    uint32_t end = (uint32_t)util_align_up(end_of(last), QUAD_SIZE);
    if (end % (2 * QUAD_SIZE) == 0 || end + QUAD_SIZE > UTIL_MIN(limit, made->limit))
        return;
    const char *name = gll_arena_format(made->scratch, "gll_padding%u%s%s", made->members.count,
                                        last->name[0] == '_' ? "" : "_", last->name);
    util_push(made->scratch, &made->members,
              (ir_member){.name = name, .type = ir_vector_type(IR_UINT, 4), .offset = end});
}

static void add_sibling(struct_builder *made)
{
    ir_member sibling = util_last(&made->members);
    sibling.name = gll_arena_format(made->scratch, "%s_z", sibling.name);
    sibling.type = ir_vector_type(IR_UINT, 2);
    sibling.offset += QUAD_SIZE;
    if (sibling.layout[IR_LAYOUT_LOCATION])
        sibling.layout[IR_LAYOUT_LOCATION]++;
    util_push(made->scratch, &made->members, sibling);
}

static const host_type *find_member_type(host_typer *t, const request *wanted, uint32_t index,
                                         uint32_t limit)
{
    ir_place place = gll_ir_place_member((ir_place){.type = wanted->declared}, index);
    request part = {place.type, wanted->held->members[index].type, .rules = wanted->rules};
    if (wanted->is_split && wanted->is_split[index])
        part.is_split = &wanted->is_split[index];
    if (is_in_block(wanted)) {
        part.matrix_stride = place.matrix_stride;
        part.row_major = place.row_major;
        part.room = limit == ANY_ROOM ? ANY_ROOM : limit - place.offset;
        part.is_member = true;
    }
    return find_type(t, part);
}

static bool gains_flat(const host_typer *t, const request *wanted, uint32_t index)
{
    const ir_member *declared = &wanted->declared->members[index];
    bool is_varying = wanted->rules == RULES_INPUT || wanted->rules == RULES_OUTPUT;
    return is_varying && wanted->declared->is_block &&
           declared->type->contains & ~wanted->held->members[index].type->contains &&
           declared->interpolation != GLL_INTERPOLATION_FLAT &&
           gll_host_needs_flat(t->b->shader,
                               wanted->rules == RULES_INPUT ? IR_MODE_INPUT : IR_MODE_OUTPUT,
                               wanted->qualifiers | declared->qualifiers);
}

static host_type make_struct(host_typer *t, const request *wanted)
{
    const ir_type *record = wanted->held;
    struct_builder made = {.scratch = t->b->shader->job->scratch};
    const uint32_t *limits = find_limits(made.scratch, record, wanted->room);
    host_member *members = UTIL_NEW_ARRAY(made.scratch, host_member, record->length);
    host_type result = {HOST_STRUCT, .count = record->length, .members = members};
    bool pads = wanted->rules == RULES_UNIFORM, changes = false;

    for (uint32_t i = 0; i < record->length; i++) {
        const host_type *held = find_member_type(t, wanted, i, limits[i]);
        ir_member member = record->members[i];
        member.type = held->type;
        if (gains_flat(t, wanted, i))
            member.interpolation = GLL_INTERPOLATION_FLAT;
        changes |= held->form != HOST_UNCHANGED ||
                   member.interpolation != record->members[i].interpolation;

        if (pads && i > 0 && held->is_aligned_to_32)
            pad_to_32(&made, member.offset);
        members[i] = (host_member){held, made.members.count};
        util_push(made.scratch, &made.members, member);
        if (host_has_sibling(held))
            add_sibling(&made);
        made.limit = limits[i];
        result.is_aligned_to_32 |= held->is_aligned_to_32;
    }
    if (!changes)
        return (host_type){HOST_UNCHANGED, .type = record};
    if (pads && result.is_aligned_to_32 && !record->is_block)
        pad_to_32(&made, (uint32_t)util_align_up(record->size, 2 * QUAD_SIZE));

    unsigned flags = (record->is_block ? IR_STRUCT_BLOCK : 0) |
                     (is_in_block(wanted) ? IR_STRUCT_EXPLICIT_LAYOUT : 0);
    result.type = gll_ir_struct_type(t->b->shader, t->b->at, record->name, made.members.items,
                                     made.members.count, flags);
    return result;
}

/* ---- Any type ---- */

static host_type make_type(host_typer *t, const request *wanted)
{
    const ir_type *declared = wanted->declared, *held = wanted->held;
    if (held && (ir_is_scalar(declared) || !(declared->contains & ~held->contains)))
        return (host_type){HOST_UNCHANGED, .type = held};
    if (declared->base == IR_STRUCT)
        return make_struct(t, wanted);
    if (declared->base == IR_ARRAY)
        return make_array(t, wanted);
    return ir_is_matrix(declared) ? make_matrix(t, wanted) : make_vector(t, wanted);
}

static const host_type *find_type(host_typer *t, request wanted)
{
    util_arena *scratch = t->b->shader->job->scratch;
    host_type *found = gll_map_find(&t->known, &wanted, sizeof wanted);
    if (found)
        return found;
    found = UTIL_NEW(scratch, host_type);
    *found = make_type(t, &wanted);
    return *gll_map_copied_entry(scratch, &t->known, &wanted, sizeof wanted) = found;
}

static host_rules rules_of(const ir_var *var)
{
    if (var->mode == IR_MODE_INPUT || var->mode == IR_MODE_OUTPUT)
        return var->mode == IR_MODE_INPUT ? RULES_INPUT : RULES_OUTPUT;
    if (var->mode == IR_MODE_STORAGE || var->qualifiers & IR_PUSH_CONSTANT)
        return RULES_STORAGE;
    return ir_without_arrays(var->type)->is_block ? RULES_UNIFORM : RULES_LOOSE;
}

const host_type *gll_host_type(host_typer *typer, const ir_var *var, const bool *is_split)
{
    request wanted = {var->extra->declared_type, var->type, is_split, .rules = rules_of(var)};
    wanted.room = is_in_block(&wanted) ? ANY_ROOM : 0;
    wanted.qualifiers = var->qualifiers & IR_PATCH;
    return find_type(typer, wanted);
}
