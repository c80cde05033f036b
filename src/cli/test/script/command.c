/* The [test] section: one row for each command. */
#include "cli/test/script/keywords.h"

#include <ctype.h>
#include <string.h>

enum { BOTH = SCRIPT_DRAW | SCRIPT_READ, COUNTERS_BY_INDEX = SCRIPT_COUNTERS | SCRIPT_BY_INDEX };

/* A word of one character is an operand. These give a number each:
 *   n  any number      i  a count or a position    s  a size or an offset in a buffer
 *   e  an extent       b  a binding or a unit      m  more of those, up to the end
 *   l  a light, a plane or a set of coordinates    o  a viewport      x  a feedback buffer
 *   0  zero, unwritten         _  the target 2D, unwritten     ^  the target in the word before
 *   A to Z  a keyword: see keywords.c
 * and these do not:
 *   t  a type          v  values of that type      u  a uint          w  a name
 *   1, 3, 4  so many floats                        j  four ints       =  a comparison
 *   ?  the line may end here                       .  it must         *  any words
 * The first row whose other words are all in their places is taken.
 */
static const struct command_form {
    const char *syntax;
    script_verb verb;
    unsigned option;
} forms[] = {
    {"uniform t w v", SCRIPT_UNIFORM, 0},
    {"subuniform S w *", SCRIPT_SUBROUTINE, 0},
    {"active shader program S", SCRIPT_UNIFORM_ADDRESS, SCRIPT_ACTIVE_STAGE},
    {"ubo array index i", SCRIPT_UNIFORM_ADDRESS, SCRIPT_BLOCK_ELEMENT},
    {"block array index i", SCRIPT_UNIFORM_ADDRESS, SCRIPT_BLOCK_ELEMENT},
    {"block binding i", SCRIPT_UNIFORM_ADDRESS, SCRIPT_BLOCK_BINDING},
    {"block offset s", SCRIPT_UNIFORM_ADDRESS, SCRIPT_BLOCK_OFFSET},
    {"block matrix stride s", SCRIPT_UNIFORM_ADDRESS, SCRIPT_MATRIX_STRIDE},
    {"block row major i", SCRIPT_UNIFORM_ADDRESS, SCRIPT_ROW_MAJOR},

    {"clear color 4", SCRIPT_CLEAR_COLOUR, 0},
    {"clear depth n", SCRIPT_CLEAR_DEPTH, 0},
    {"clear .", SCRIPT_CLEAR, 0},

    {"draw arrays instanced P i i i", SCRIPT_DRAW_ARRAYS, SCRIPT_INSTANCED},
    {"draw arrays P i i", SCRIPT_DRAW_ARRAYS, 0},
    {"xfb draw arrays P i i", SCRIPT_DRAW_ARRAYS, SCRIPT_CAPTURED},
    {"draw rect ortho patch n n n n", SCRIPT_DRAW_RECT, SCRIPT_IN_PIXELS | SCRIPT_AS_PATCH},
    {"draw rect ortho n n n n", SCRIPT_DRAW_RECT, SCRIPT_IN_PIXELS},
    {"draw rect patch n n n n", SCRIPT_DRAW_RECT, SCRIPT_AS_PATCH},
    {"draw rect tex n n n n n n n n", SCRIPT_DRAW_RECT, SCRIPT_TEXTURED},
    {"draw rect n n n n", SCRIPT_DRAW_RECT, 0},
    {"draw instanced rect ortho patch i n n n n", SCRIPT_DRAW_RECT,
     SCRIPT_INSTANCED | SCRIPT_IN_PIXELS | SCRIPT_AS_PATCH},
    {"draw instanced rect ortho i n n n n", SCRIPT_DRAW_RECT, SCRIPT_INSTANCED | SCRIPT_IN_PIXELS},
    {"draw instanced rect i n n n n", SCRIPT_DRAW_RECT, SCRIPT_INSTANCED},
    {"compute i i i", SCRIPT_COMPUTE, 0},

    {"probe all rgba 4", SCRIPT_PROBE_COLOUR, false},
    {"probe all rgb 3", SCRIPT_PROBE_COLOUR, false},
    {"probe warn all rgba 4", SCRIPT_PROBE_COLOUR, false},
    {"probe rgba i i 4", SCRIPT_PROBE_COLOUR, false},
    {"probe rgb i i 3", SCRIPT_PROBE_COLOUR, false},
    {"probe rect rgba i i e e 4", SCRIPT_PROBE_COLOUR, false},
    {"probe rect rgb i i e e 3", SCRIPT_PROBE_COLOUR, false},
    {"relative probe rgba n n 4", SCRIPT_PROBE_COLOUR, true},
    {"relative probe rgb n n 3", SCRIPT_PROBE_COLOUR, true},
    {"relative probe rect rgba int n n n n j", SCRIPT_PROBE_COLOUR, true},
    {"relative probe rect rgba n n n n 4", SCRIPT_PROBE_COLOUR, true},
    {"relative probe rect rgb n n n n 3", SCRIPT_PROBE_COLOUR, true},
    {"probe depth i i 1", SCRIPT_PROBE_DEPTH, false},
    {"tolerance n n n n", SCRIPT_TOLERANCE, 0},

    {"ssbo b subdata t s v .", SCRIPT_FILL_BUFFER, SCRIPT_SSBO},
    {"ssbo b s", SCRIPT_BUFFER, SCRIPT_SSBO},
    {"probe ssbo t b s = v .", SCRIPT_PROBE_BUFFER, SCRIPT_SSBO},
    {"atomic counters 0 e", SCRIPT_BUFFER, COUNTERS_BY_INDEX},
    {"atomic counter buffer b e", SCRIPT_BUFFER, COUNTERS_BY_INDEX},
    {"atomic counter b i u", SCRIPT_FILL_BUFFER, COUNTERS_BY_INDEX},
    {"probe atomic counter buffer b s = u .", SCRIPT_PROBE_BUFFER, SCRIPT_COUNTERS},
    {"probe atomic counter 0 i = u .", SCRIPT_PROBE_BUFFER, COUNTERS_BY_INDEX},
    {"xfb buffer object x s", SCRIPT_BUFFER, SCRIPT_FEEDBACK},
    {"probe xfb buffer t x i v .", SCRIPT_PROBE_BUFFER, SCRIPT_FEEDBACK | SCRIPT_BY_INDEX},
    {"verify query_object GL_PRIMITIVES_GENERATED i", SCRIPT_PROBE_PRIMITIVES, false},
    {"verify query_object GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN i", SCRIPT_PROBE_PRIMITIVES,
     true},

    /* Each of these has a target, a unit and then the extents. */
    {"texture rgbw 1D ^ b", SCRIPT_TEXTURE, SCRIPT_RGBW},
    {"texture rgbw 3D ^ b", SCRIPT_TEXTURE, SCRIPT_RGBW},
    {"texture rgbw 1DArray ^ b e e", SCRIPT_TEXTURE, SCRIPT_RGBW},
    {"texture rgbw 2DArray ^ b e e e", SCRIPT_TEXTURE, SCRIPT_RGBW},
    {"texture rgbw _ b e e ? w", SCRIPT_TEXTURE, SCRIPT_RGBW},
    {"texture miptree _ b", SCRIPT_TEXTURE, SCRIPT_MIPTREE},
    {"texture checkerboard _ b Z e e 4 4", SCRIPT_TEXTURE, SCRIPT_CHECKERBOARD},
    {"texture quads _ b Z e e e e 4 4 4 4", SCRIPT_TEXTURE, SCRIPT_QUADS},
    {"texture integer _ b e e n n w", SCRIPT_TEXTURE, SCRIPT_INTEGERS},
    {"texture shadow1D ^ b e", SCRIPT_TEXTURE, SCRIPT_DEPTH_RAMP},
    {"texture shadow2D ^ b e e", SCRIPT_TEXTURE, SCRIPT_DEPTH_RAMP},
    {"texture shadowRect ^ b e e", SCRIPT_TEXTURE, SCRIPT_DEPTH_RAMP},
    {"texture shadow1DArray ^ b e e", SCRIPT_TEXTURE, SCRIPT_DEPTH_RAMP},
    {"texture shadow2DArray ^ b e e e", SCRIPT_TEXTURE, SCRIPT_DEPTH_RAMP},
    {"texture junk 2DArray ^ b e e e", SCRIPT_TEXTURE, SCRIPT_JUNK},
    /* This has a unit, a target, the levels and then the extents. */
    {"texture storage b T w e e ? e ? e", SCRIPT_TEXTURE, SCRIPT_STORAGE},
    {"image texture b w", SCRIPT_IMAGE_TEXTURE, 0},

    {"texparameter T min M", SCRIPT_TEXTURE_PARAMETER, SCRIPT_MINIFY},
    {"texparameter T mag F", SCRIPT_TEXTURE_PARAMETER, SCRIPT_MAGNIFY},
    {"texparameter T compare_func C", SCRIPT_TEXTURE_PARAMETER, SCRIPT_COMPARE},
    {"texparameter T depth_mode D", SCRIPT_TEXTURE_PARAMETER, SCRIPT_DEPTH_MODE},
    {"texparameter T lod_bias n", SCRIPT_TEXTURE_PARAMETER, SCRIPT_LOD_BIAS},
    {"texparameter T base_level i", SCRIPT_TEXTURE_PARAMETER, SCRIPT_BASE_LEVEL},
    {"texparameter T max_level i", SCRIPT_TEXTURE_PARAMETER, SCRIPT_MAX_LEVEL},
    {"texparameter T border_color n n n n", SCRIPT_TEXTURE_PARAMETER, SCRIPT_BORDER},
    {"texparameter T wrap_s W", SCRIPT_TEXTURE_PARAMETER, SCRIPT_WRAP_S},
    {"texparameter T wrap_t W", SCRIPT_TEXTURE_PARAMETER, SCRIPT_WRAP_T},
    {"texparameter T wrap_r W", SCRIPT_TEXTURE_PARAMETER, SCRIPT_WRAP_R},
    {"texparameter T swizzle_r X", SCRIPT_TEXTURE_PARAMETER, SCRIPT_SWIZZLE_R},
    {"texparameter T swizzle_g X", SCRIPT_TEXTURE_PARAMETER, SCRIPT_SWIZZLE_G},
    {"texparameter T swizzle_b X", SCRIPT_TEXTURE_PARAMETER, SCRIPT_SWIZZLE_B},
    {"texparameter T swizzle_a X", SCRIPT_TEXTURE_PARAMETER, SCRIPT_SWIZZLE_A},

    {"fb winsys", SCRIPT_FB_WINDOW, BOTH},
    {"fb draw winsys", SCRIPT_FB_WINDOW, SCRIPT_DRAW},
    {"fb read winsys", SCRIPT_FB_WINDOW, SCRIPT_READ},
    {"fb tex 2d b m", SCRIPT_FB_TEXTURES, BOTH},
    {"fb draw tex 2d b m", SCRIPT_FB_TEXTURES, SCRIPT_DRAW},
    {"fb read tex 2d b m", SCRIPT_FB_TEXTURES, SCRIPT_READ},
    {"fb tex slice T b i i", SCRIPT_FB_SLICE, BOTH},
    {"fb draw tex slice T b i i", SCRIPT_FB_SLICE, SCRIPT_DRAW},
    {"fb read tex slice T b i i", SCRIPT_FB_SLICE, SCRIPT_READ},
    {"fb tex layered b", SCRIPT_FB_LAYERED, BOTH},
    {"fb draw tex layered b", SCRIPT_FB_LAYERED, SCRIPT_DRAW},
    {"fb read tex layered b", SCRIPT_FB_LAYERED, SCRIPT_READ},
    {"blit color nearest", SCRIPT_BLIT, false},
    {"blit color linear", SCRIPT_BLIT, true},

    {"enable E", SCRIPT_ENABLE, true},
    {"disable E", SCRIPT_ENABLE, false},
    {"clip plane l n n n n", SCRIPT_CLIP_PLANE, 0},
    {"depthfunc G", SCRIPT_DEPTH_FUNCTION, 0},
    {"shade model flat", SCRIPT_SHADE_FLAT, true},
    {"shade model smooth", SCRIPT_SHADE_FLAT, false},
    {"provoking vertex first", SCRIPT_FIRST_PROVOKES, true},
    {"provoking vertex last", SCRIPT_FIRST_PROVOKES, false},
    {"polygon mode A O", SCRIPT_POLYGON_MODE, 0},
    {"viewport indexed o n n e e", SCRIPT_VIEWPORT, 0},
    {"patch parameter vertices e", SCRIPT_PATCH_VERTICES, 0},
    {"patch parameter default level outer n n n n", SCRIPT_OUTER_LEVELS, 0},
    {"patch parameter default level inner n n", SCRIPT_INNER_LEVELS, 0},

    {"ortho ? n n n n", SCRIPT_ORTHO, 0},
    {"frustum n n n n n n", SCRIPT_FRUSTUM, 0},
    {"color n n n n", SCRIPT_COLOUR, 0},
    {"texcoord l n n n n", SCRIPT_TEXCOORD, 0},
    {"light l L float n n n n", SCRIPT_LIGHT, 0},
    {"newlist GL_COMPILE", SCRIPT_NEW_LIST, false},
    {"newlist GL_COMPILE_AND_EXECUTE", SCRIPT_NEW_LIST, true},
    {"endlist", SCRIPT_END_LIST, 0},
    {"calllist", SCRIPT_CALL_LIST, 0},
    {"deletelist", SCRIPT_DELETE_LIST, 0},

    {"link success", SCRIPT_LINK, true},
    {"link error *", SCRIPT_LINK, false},
    {"verify program_query *", SCRIPT_QUERY, 0},
    {"verify program_interface_query *", SCRIPT_QUERY, 0},
    {"active uniform *", SCRIPT_QUERY, 0},

    /* Each command ends before the next starts, and OpenGL lets a driver ignore hints. */
    {"memory barrier w", SCRIPT_NOTHING, 0},
    {"hint w w", SCRIPT_NOTHING, 0},
};

static bool unsupported(script_reader *r)
{
    return script_fail(r, GLL_ERROR_INVALID, "the command '%.*s' is unknown or not supported",
                       r->text_length, r->text);
}

/* ---- Operands ---- */

static bool take_values(script_reader *r, script_command *command)
{
    for (uint32_t i = 0; i < command->type.rows * command->type.columns; i++) {
        /* Piglit lets a uniform's last components be left out, but a probe must state them all. */
        if (i > 0 && script_is_at_end(r) && command->verb == SCRIPT_UNIFORM)
            break;
        if (!script_take_scalar(r, command->type.scalar, &command->values[command->value_count++]))
            return false;
    }
    return true;
}

static bool take_number(script_reader *r, char letter, double *number)
{
    switch (letter) {
    case '0': *number = 0; return true;
    case '_': *number = SCRIPT_2D; return true;
    case '^':
        r->next--; /* to "2DArray", or to that part of "shadow2DArray" */
        r->words[r->next] += strcspn(r->words[r->next], "123R");
        return script_take_keyword(r, 'T', number);
    case 'n': return script_take_number(r, number);
    case 'i': return script_take_integer(r, 0, INT32_MAX, number);
    case 's': return script_take_integer(r, 0, SCRIPT_MAX_BUFFER, number);
    case 'e': return script_take_integer(r, 1, SCRIPT_MAX_EXTENT, number);
    case 'b': return script_take_integer(r, 0, SCRIPT_BINDINGS - 1, number);
    case 'l': return script_take_integer(r, 0, SCRIPT_LEGACY_UNITS - 1, number);
    case 'o': return script_take_integer(r, 0, PIPELINE_VIEWPORTS - 1, number);
    case 'x': return script_take_integer(r, 0, PIPELINE_FEEDBACK_BUFFERS - 1, number);
    default: return script_take_keyword(r, letter, number) || unsupported(r);
    }
}

static bool take_operand(script_reader *r, char letter, script_command *command)
{
    switch (letter) {
    case 't': return script_find_type(script_take_word(r), &command->type) || unsupported(r);
    case 'w': command->name = script_take_word(r); return *command->name || unsupported(r);
    case '=': return script_take_comparison(r, &command->comparison);
    case '.': return script_is_at_end(r) || unsupported(r);
    case '*': r->next = r->word_count; return true;
    case 'm':
        while (!script_is_at_end(r) && command->number_count < SCRIPT_MAX_NUMBERS)
            if (!take_number(r, 'b', &command->numbers[command->number_count++]))
                return false;
        return script_is_at_end(r) || unsupported(r);
    case '1':
    case '3':
    case '4': command->type = (script_type){GLL_FLOAT, (uint32_t)(letter - '0'), 1}; break;
    case 'j': command->type = (script_type){GLL_INT, 4, 1}; break;
    case 'u': command->type = (script_type){GLL_UINT, 1, 1}; break;
    case 'v': break;
    default: return take_number(r, letter, &command->numbers[command->number_count++]);
    }
    return take_values(r, command);
}

/* Piglit ignores the rest of a line, and its tests have a fourth number after `rgb`. A word there,
 * outside a comment, would be a command or an operand that is lost. */
static bool skip_surplus(script_reader *r)
{
    for (; !script_is_at_end(r) && r->words[r->next][0] != '/'; r->next++)
        if (isalpha((unsigned char)r->words[r->next][0]))
            return unsupported(r);
    return true;
}

/* ---- Rows ---- */

static const char *after_word(const char *syntax)
{
    syntax += strcspn(syntax, " ");
    return syntax + (*syntax == ' ');
}

static bool is_operand(const char *syntax)
{
    return syntax[1] == ' ' || syntax[1] == '\0';
}

/* Each operand ahead of a row's last fixed word is one word of the line. */
static bool has_fixed_words(const script_reader *r, const char *syntax)
{
    for (unsigned i = 0; *syntax; syntax = after_word(syntax), i++)
        if (!is_operand(syntax) && (i >= r->word_count || !script_starts_with(syntax, r->words[i])))
            return false;
    return true;
}

static bool take_operands(script_reader *r, const char *syntax, script_command *command)
{
    for (; *syntax && !(*syntax == '?' && script_is_at_end(r)); syntax = after_word(syntax)) {
        if (!is_operand(syntax)) {
            r->next++;
            continue;
        }
        /* A word where the first number should be makes it another of piglit's commands. */
        if (command->number_count == 0 && strchr("nib", *syntax) && !script_is_at_end(r) &&
            islower((unsigned char)r->words[r->next][0]))
            return unsupported(r);
        if (*syntax != '?' && !take_operand(r, *syntax, command))
            return false;
    }
    return skip_surplus(r);
}

bool script_read_command(script_reader *r, script_command *command)
{
    for (const struct command_form *form = forms; form < forms + SCRIPT_COUNT(forms); form++) {
        if (*form->syntax != *r->words[0] || !has_fixed_words(r, form->syntax))
            continue;
        *command = (script_command){
            .verb = form->verb,
            .option = form->option,
            .line = r->line,
            .text = r->text,
            .text_length = r->text_length,
            .words = r->words[0],
            .word_count = r->word_count,
            .comparison = SCRIPT_EQUAL,
        };
        return take_operands(r, form->syntax, command);
    }
    return unsupported(r);
}
