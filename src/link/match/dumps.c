/* Reads a Mesa dump's interface as its source had it. A dump declares every legacy variable, used
 * or not, and its locations are Mesa's own numbers, which count the built-ins first:
 *
 *     (declare (location=32 shader_out) vec3 normal)     was     layout(location = 0) out
 */
#include "link/edit.h"
#include "link/match/match.h"

enum { FIRST_OUTPUT = 4, FIRST_ATTRIBUTE = 15, FIRST_VARYING = 32, FIRST_PATCH = 64 };
enum { TEXTURE_COORDINATES = 8 };

static bool is_legacy(const link_item *item)
{
    return gll_link_is_legacy(item->var, item->stage->shader->stage);
}

/* gl_TexCoord may have no size. */
static void keep_used_legacy(link_stage *stage)
{
    gll_link_count_uses(stage);
    link_for_each_item (item, stage) {
        const ir_type *type = item->var->type;
        if (!is_legacy(item))
            continue;
        link_set_layout(item, IR_LAYOUT_LOCATION, IR_ABSENT);
        if (type->base == IR_ARRAY && type->length == 0 && ir_is_numeric(type->element))
            item->var->type = gll_ir_array_type(stage->shader, item->var->at, type->element,
                                                TEXTURE_COORDINATES, 0);
        gll_link_remember(item);
        if (item->uses.all == 0) {
            gll_link_remove(item);
            item->origin = LINK_DRIVERS;
        }
    }
    gll_link_refresh_types(stage);
}

static int32_t first_location(const link_item *item)
{
    if (link_is_varying(item))
        return item->var->qualifiers & IR_PATCH ? FIRST_PATCH : FIRST_VARYING;
    return item->var->mode == IR_MODE_INPUT ? FIRST_ATTRIBUTE : FIRST_OUTPUT;
}

static bool is_located(const link_item *item)
{
    return !ir_is_resource(item->var) && link_has(item->var, IR_LAYOUT_LOCATION);
}

/* A dump may have been cut from its log, so only its numbers tell. */
static bool has_mesas_numbers(const link_stage *stage)
{
    if (stage->source.binary || stage->source.marks.count == 0 || stage->shader->dialect.version)
        return false;
    link_for_each_item (item, stage) {
        if (is_located(item) && link_layout(item->var, IR_LAYOUT_LOCATION) < first_location(item))
            return false;
    }
    return true;
}

void gll_link_read_as_source(link_stage *stage)
{
    bool has_legacy = false;
    link_for_each_item (item, stage)
        has_legacy |= is_legacy(item);
    if (has_legacy)
        keep_used_legacy(stage);
    if (!has_mesas_numbers(stage))
        return;
    link_for_each_item (item, stage) {
        if (!is_located(item))
            continue;
        link_set_layout(item, IR_LAYOUT_LOCATION,
                        link_layout(item->var, IR_LAYOUT_LOCATION) - first_location(item));
        if (stage->shader->origin)
            gll_link_remember(item);
    }
}
