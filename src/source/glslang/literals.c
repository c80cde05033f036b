/* The core's folding spells subnormals and infinities by their bits, which glslang cannot evaluate.
 * It does read their literals exactly:
 *
 *     packDouble2x32(uvec2(1u, 0u))      becomes      (5e-324lf)
 */
#include "source/glslang/edits.h"
#include "source/glslang/legacy.h"
#include "util/number.h"

#include <math.h>

void gll_front_put_literal(util_text *text, double value)
{
    if (isinf(value))
        util_put(text, value < 0 ? "-1e999" : "1e999");
    else
        gll_text_float(text, util_double_bits(value), 64);
}

/* Each # is a word of the number, the low one first. */
static const struct {
    unsigned width;
    const char *suffix;
    const char *tokens[10];
} spellings[] = {
    {32, "", {"uintBitsToFloat", "(", "#", ")"}},
    {64, "lf", {"packDouble2x32", "(", "uvec2", "(", "#", ",", "#", ")", ")"}},
};

/* Returns the last token, or null if they are not these. */
static const scan_token *read_bits(const scan_token *token, const char *const *wanted,
                                   uint64_t *bits)
{
    for (unsigned shift = 0; *wanted; wanted++, token++) {
        if (**wanted != '#' ? !scan_is(token, *wanted)
                            : gll_scan_number(token).kind != SCAN_UNSIGNED ||
                                  gll_scan_number(token).bits > UINT32_MAX)
            return NULL;
        if (**wanted == '#') {
            *bits |= gll_scan_number(token).bits << shift;
            shift += 32;
        }
    }
    return token - 1;
}

const char *gll_front_spell_bits(util_arena *arena, const char *text)
{
    front_edits edits = gll_front_start_edits(arena, gll_scan(arena, text, strlen(text)));
    for (size_t i = 0; i < UTIL_COUNT(spellings); i++) {
        scan_for_each (token, edits.tokens) {
            /* From here on, the name may be the source's own. */
            if (scan_is(token, spellings[i].tokens[0]) && gll_scan_is_declared(token))
                break;
            uint64_t bits = 0;
            const scan_token *last = read_bits(token, spellings[i].tokens, &bits);
            double value = util_float_value(bits, spellings[i].width);
            if (!last || isnan(value))
                continue;
            util_text literal = {.arena = arena};
            util_put_char(&literal, '(');
            gll_front_put_literal(&literal, value);
            gll_text_format(&literal, "%s)", spellings[i].suffix);
            gll_front_edit(&edits, token, last, gll_text_string(&literal));
        }
    }
    return gll_front_apply_edits(&edits, text);
}
