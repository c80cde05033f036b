/* The tree has an offset for each member, and GLSL has three rules. The first rule that fits is
 * taken. Members may lie later than it says, and structs further apart, since gaps can be padded:
 *
 *     (member (offset=0) float a) (member (offset=32) vec2 c)
 * becomes
 *     layout(std140) uniform P { float a; uvec4 gll_padding_P_16; vec2 c; };
 *
 * The rules are those of the OpenGL specification's section 7.6.2.2. */
#include "source/write/layout.h"

#include "source/write/require.h"

#include <stdlib.h>

enum { BY_COLUMNS = 1, BY_ROWS = 2, WORD = 4, VEC4 = 16 };

typedef struct extent {
    uint32_t size;
    uint32_t alignment; /* 0 if the packing does not fit */
    uint8_t orders;     /* of the matrices in it */
    bool has_gaps;      /* at any depth */
} extent;

typedef struct attempt {
    extent extent;
    glsl_layout layout;
    const char *misfit; /* the member that does not fit */
} attempt;

typedef struct known_struct {
    const ir_type *type;
    attempt *attempts[GLSL_PACKING_COUNT];
    const glsl_layout *settled;
} known_struct;

typedef struct fitter {
    glsl_writer *w;
    glsl_layouts *layouts;
    glsl_packing packing;
} fitter;

static const extent no_fit = {0};

static known_struct *known(const fitter *f, const ir_type *type)
{
    known_struct *found = gll_map_find(&f->layouts->structs, &type, sizeof(const ir_type *));
    if (!found) {
        found = util_duplicate(f->w->arena, &(known_struct){.type = type}, sizeof *found);
        *gll_map_entry(f->w->arena, &f->layouts->structs, &found->type, sizeof(const ir_type *)) =
            found;
    }
    return found;
}

static uint32_t round_up(uint32_t offset, uint32_t alignment)
{
    return (uint32_t)util_align_up(offset, alignment);
}

static uint32_t aggregate_alignment(const fitter *f, uint32_t alignment)
{
    return f->packing == GLSL_STD140 ? UTIL_MAX(alignment, VEC4) : alignment;
}

static extent fit_vector(const fitter *f, const ir_type *type)
{
    uint32_t alignment = f->packing == GLSL_SCALAR ? type->size / type->rows : type->alignment;
    return (extent){.size = type->size, .alignment = alignment};
}

static extent repeat(const fitter *f, extent element, uint32_t count, uint32_t stride)
{
    if (!element.alignment)
        return no_fit;
    element.alignment = aggregate_alignment(f, element.alignment);
    if (stride != round_up(element.size, element.alignment))
        return no_fit;
    element.size =
        f->packing == GLSL_SCALAR && count ? (count - 1) * stride + element.size : count * stride;
    return element;
}

static extent fit_matrix(const fitter *f, ir_place place)
{
    const ir_type *type = place.type;
    extent vector =
        fit_vector(f, ir_vector_type(type->base, place.row_major ? type->columns : type->rows));
    vector.orders = place.row_major ? BY_ROWS : BY_COLUMNS;
    return repeat(f, vector, place.row_major ? type->rows : type->columns, ir_matrix_stride(place));
}

static const attempt *fit_struct(const fitter *f, const ir_type *type, uint32_t stride);

/* `stride` is that of the array which holds it, if one does. */
static extent fit(const fitter *f, ir_place place, uint32_t stride)
{
    const ir_type *type = place.type;
    if (type->base == IR_STRUCT)
        return fit_struct(f, type, stride)->extent;
    if (type->base == IR_ARRAY) {
        place.type = type->element;
        return repeat(f, fit(f, place, type->stride), type->length, type->stride);
    }
    if (!ir_is_numeric(type))
        return no_fit;
    return ir_is_matrix(type) ? fit_matrix(f, place) : fit_vector(f, type);
}

/* ---- Structs ---- */

/* `gap_start` holds the offset while the fields are sorted. */
static int compare_fields(const void *first, const void *second)
{
    const glsl_field *a = first, *b = second;
    if (a->gap_start != b->gap_start)
        return a->gap_start < b->gap_start ? -1 : 1;
    return a->member < b->member ? -1 : a->member > b->member;
}

/* An empty struct takes no room, so it is left out. */
static glsl_field *list_fields(const fitter *f, const ir_type *type, bool *is_reordered)
{
    glsl_field *fields = UTIL_NEW_ARRAY(f->w->arena, glsl_field, type->length + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < type->length; i++) {
        if (ir_is_empty_struct(type->members[i].type) && (count || i + 1 < type->length)) {
            *is_reordered = true;
            continue;
        }
        *is_reordered |= count && type->members[i].offset < fields[count - 1].gap_start;
        fields[count++] = (glsl_field){.member = i, .gap_start = type->members[i].offset};
    }
    if (*is_reordered)
        qsort(fields, count, sizeof *fields, compare_fields);
    fields[count].member = type->length;
    return fields;
}

/* Pads with words, if need be, so that what has this alignment comes to lie at `offset`. */
static bool reach(attempt *a, glsl_field *field, uint32_t offset, uint32_t alignment)
{
    field->gap_start = 0;
    if (round_up(a->extent.size, alignment) == offset)
        return true;
    field->gap_start = round_up(a->extent.size, WORD);
    field->gap_end = offset / WORD * WORD;
    a->extent.alignment = UTIL_MAX(a->extent.alignment, WORD);
    a->layout.has_gaps = true;
    return field->gap_start < field->gap_end && round_up(field->gap_end, alignment) == offset;
}

/* A block's member has one order for all the matrices in it. */
static bool add_field(const fitter *f, attempt *a, const ir_type *type, glsl_field *field)
{
    ir_place place = gll_ir_place_member((ir_place){.type = type}, field->member);
    extent part = fit(f, place, 0);
    if (!part.alignment || part.orders == (BY_ROWS | BY_COLUMNS) ||
        !reach(a, field, place.offset, part.alignment))
        return false;
    field->is_row_major = part.orders == BY_ROWS;
    a->extent.size = place.offset + part.size;
    a->extent.alignment = UTIL_MAX(a->extent.alignment, part.alignment);
    a->extent.orders |= part.orders;
    a->extent.has_gaps |= part.has_gaps;
    return true;
}

static const attempt *fit_struct(const fitter *f, const ir_type *type, uint32_t stride)
{
    attempt **entry = &known(f, type)->attempts[f->packing];
    if (*entry)
        return *entry;
    attempt *a = *entry = UTIL_NEW(f->w->arena, attempt);
    glsl_field *field = list_fields(f, type, &a->layout.has_gaps);
    a->layout.packing = f->packing;
    a->layout.fields = field;
    a->extent.alignment = aggregate_alignment(f, 1);
    for (; field->member < type->length && !a->misfit; field++) {
        if (!add_field(f, a, type, field))
            a->misfit = type->members[field->member].name;
    }
    if (a->misfit || (stride && !reach(a, field, stride, a->extent.alignment))) {
        a->extent = no_fit;
        return a;
    }
    a->extent.size = UTIL_MAX(a->extent.size, field->gap_end);
    if (f->packing != GLSL_SCALAR)
        a->extent.size = round_up(a->extent.size, a->extent.alignment);
    a->extent.has_gaps |= a->layout.has_gaps;
    return a;
}

/* A struct has one declaration, which must serve each block that holds it. */
static bool settle_members(const fitter *f, const ir_type *type)
{
    for (uint32_t i = 0; i < type->length; i++) {
        const ir_type *inner = ir_without_arrays(type->members[i].type);
        known_struct *k = inner->base == IR_STRUCT ? known(f, inner) : NULL;
        if (!k || !k->attempts[f->packing])
            continue;
        const glsl_layout *layout = &k->attempts[f->packing]->layout;
        if (k->settled == layout)
            continue;
        if (k->settled && (k->settled->has_gaps || layout->has_gaps))
            return false;
        k->settled = layout;
        if (!settle_members(f, inner))
            return false;
    }
    return true;
}

/* ---- Blocks ---- */

glsl_layout gll_glsl_lay_out_block(glsl_writer *w, glsl_layouts *layouts, const ir_var *var,
                                   const ir_type *block)
{
    static const glsl_packing for_uniforms[] = {GLSL_STD140, GLSL_STD430, GLSL_SCALAR};
    static const glsl_packing for_buffers[] = {GLSL_STD430, GLSL_STD140, GLSL_SCALAR};
    bool is_uniform = var->mode == IR_MODE_UNIFORM && !(var->qualifiers & IR_PUSH_CONSTANT);
    const glsl_packing *packings = is_uniform ? for_uniforms : for_buffers;
    unsigned plain = is_uniform ? 1 : 2; /* the others need an extension of Vulkan's */

    fitter f = {w, layouts, packings[0]};
    const attempt *first = fit_struct(&f, block, 0), *best = first;
    unsigned chosen = 0;
    for (unsigned i = 1; i < (w->language->vulkan ? GLSL_PACKING_COUNT : plain); i++) {
        if (best->extent.alignment && (i >= plain || !best->extent.has_gaps))
            break;
        f.packing = packings[i];
        const attempt *other = fit_struct(&f, block, 0);
        if (!best->extent.alignment || (other->extent.alignment && !other->extent.has_gaps)) {
            best = other;
            chosen = i;
        }
    }
    if (!best->extent.alignment)
        gll_glsl_lacks(w, var->at,
                       gll_arena_format(w->arena, "layout that gives '%s' its offset and strides",
                                        first->misfit));
    f.packing = packings[chosen];
    if (!settle_members(&f, block))
        gll_glsl_lacks(w, var->at, "way to pad one struct differently in two blocks");
    if (chosen >= plain)
        GLSL_NEED(w, var->at, "scalar layout", 0, 0, "GL_EXT_scalar_block_layout",
                  "GL_EXT_scalar_block_layout");
    return best->layout;
}

bool gll_glsl_can_be_std140(util_arena *arena, const ir_type *block)
{
    glsl_writer w = {.arena = arena};
    glsl_layouts layouts = {0};
    fitter f = {&w, &layouts, GLSL_STD140};
    return fit_struct(&f, block, 0)->extent.alignment && settle_members(&f, block);
}

const glsl_layout *gll_glsl_padded_layout(const glsl_layouts *layouts, const ir_type *type)
{
    const known_struct *found = gll_map_find(&layouts->structs, &type, sizeof(const ir_type *));
    return found && found->settled && found->settled->has_gaps ? found->settled : NULL;
}
