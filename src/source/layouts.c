/* Follows the layout qualifiers of the storage blocks in a log's sources. */
#include "source/layouts.h"

#include "source/scan.h"

/* How a member of a storage block may lie otherwise than it would alone in std430. */
typedef enum layout_doubt { NO_DOUBT, PADDED_ARRAYS, ANY_OFFSET } layout_doubt;

/* What has been met since the last declaration ended. */
typedef struct declaration {
    layout_doubt doubt;
    bool is_buffer;
    bool is_open; /* its members have begun */
    bool is_in_parentheses;
} declaration;

static layout_doubt doubt_of(const util_map *doubts, const char *name, size_t length)
{
    const layout_doubt *found = gll_map_find(doubts, name, length);
    return found ? *found : NO_DOUBT;
}

static layout_doubt after_layout_word(layout_doubt doubt, const scan_token *word)
{
    /* Mesa drops the unused members of a packed block. */
    if (gll_scan_is_any(word, "offset packed") || doubt == ANY_OFFSET)
        return ANY_OFFSET;
    if (gll_scan_is_any(word, "std140 shared"))
        return PADDED_ARRAYS;
    return scan_is(word, "std430") ? NO_DOUBT : doubt;
}

static void note_doubts(util_arena *arena, util_map *doubts, ir_text_source source)
{
    layout_doubt by_default = PADDED_ARRAYS;
    declaration d = {.doubt = by_default};
    scan_cursor cursor = scan_start(source.text, source.size);
    for (scan_token token; (token = gll_scan_next(&cursor)).kind != SCAN_END;) {
        if (scan_is(&token, "}") || (scan_is(&token, ";") && !d.is_open)) {
            by_default = d.is_buffer && !d.is_open ? d.doubt : by_default;
            d = (declaration){.doubt = by_default};
        } else if (scan_is(&token, "(") || scan_is(&token, ")")) {
            d.is_in_parentheses = scan_is(&token, "(");
        } else if (d.is_in_parentheses) {
            d.doubt = after_layout_word(d.doubt, &token);
        } else if (!d.is_open) {
            d.is_buffer |= scan_is(&token, "buffer");
            d.is_open = d.is_buffer && scan_is(&token, "{");
        } else if (token.kind == SCAN_WORD &&
                   d.doubt > doubt_of(doubts, token.text, token.length)) {
            *scan_entry(arena, doubts, &token) = util_duplicate(arena, &d.doubt, sizeof d.doubt);
        }
    }
}

const util_map *gll_find_layout_doubts(util_arena *arena, const ir_text_index *index)
{
    util_map *doubts = UTIL_NEW_ARRAY(arena, util_map, IR_FIRST_SOURCE + index->sources.count);
    for (uint32_t i = 0; i < index->sources.count; i++) {
        note_doubts(arena, &doubts[IR_FIRST_SOURCE + i], index->sources.items[i]);
        note_doubts(arena, &doubts[IR_ANY_SOURCE], index->sources.items[i]);
    }
    return doubts;
}

static bool is_padded_in_std140(const ir_type *type)
{
    return type->base == IR_ARRAY && (type->stride % 16 != 0 || is_padded_in_std140(type->element));
}

void gll_mark_unknown_layouts(ir_shader *shader, const util_map *doubts)
{
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_DECLARE || stmt->var->mode != IR_MODE_STORAGE)
            continue;
        ir_var *var = stmt->var;
        layout_doubt doubt = doubt_of(doubts, var->name, strlen(var->name));
        if (doubt == ANY_OFFSET || (doubt == PADDED_ARRAYS && is_padded_in_std140(var->type)))
            var->qualifiers |= IR_UNKNOWN_LAYOUT;
    }
}
