/* The [test] section: one row for each command. */
#include "cli/test/script/reader.h"

#include <ctype.h>
#include <string.h>

/* A letter for each operand:
 *   n  a number        i  a count or a position    b  a binding or unit    e  an extent
 *   s  a size or an offset in a buffer             p  a primitive          f  a texture's format
 *   t  a type          u  the type uint, unwritten w  a name               v  values of the type
 *   3, 4  a colour     =  a comparison             ?  what follows may be left out
 *   d  the word `subdata`                          .  the end of the line
 * Longer phrases come before those that they start with.
 */
static const struct command_form {
    const char *phrase;
    const char *operands;
    script_verb verb;
} forms[] = {
    {"uniform", "twv", SCRIPT_UNIFORM},
    {"clear color", "nnnn", SCRIPT_CLEAR_COLOR},
    {"clear", ".", SCRIPT_CLEAR},
    {"color", "nnnn", SCRIPT_COLOR},
    {"ortho", "?nnnn", SCRIPT_ORTHO},
    {"tolerance", "nnnn", SCRIPT_TOLERANCE},
    {"draw rect ortho", "nnnn", SCRIPT_DRAW_RECT_ORTHO},
    {"draw rect", "nnnn", SCRIPT_DRAW_RECT},
    {"draw arrays", "pii", SCRIPT_DRAW_ARRAYS},
    {"compute", "iii", SCRIPT_COMPUTE},
    {"texture rgbw", "bee?f", SCRIPT_TEXTURE_RGBW},
    {"image texture", "bf", SCRIPT_IMAGE_TEXTURE},
    {"fb tex 2d", "b.", SCRIPT_FB_TEX},
    {"atomic counters", "e", SCRIPT_ATOMIC_COUNTERS},
    {"ssbo", "bdtsv.", SCRIPT_SSBO_SUBDATA},
    {"ssbo", "bs", SCRIPT_SSBO},
    {"link success", "", SCRIPT_LINK_SUCCESS},
    {"probe all rgba", "4", SCRIPT_PROBE_ALL},
    {"probe all rgb", "3", SCRIPT_PROBE_ALL},
    {"probe rgba", "ii4", SCRIPT_PROBE_PIXEL},
    {"probe rgb", "ii3", SCRIPT_PROBE_PIXEL},
    {"probe rect rgba", "iiee4", SCRIPT_PROBE_RECT},
    {"probe rect rgb", "iiee3", SCRIPT_PROBE_RECT},
    {"relative probe rgba", "nn4", SCRIPT_PROBE_RELATIVE_PIXEL},
    {"relative probe rgb", "nn3", SCRIPT_PROBE_RELATIVE_PIXEL},
    {"relative probe rect rgba", "nnnn4", SCRIPT_PROBE_RELATIVE_RECT},
    {"relative probe rect rgb", "nnnn3", SCRIPT_PROBE_RELATIVE_RECT},
    {"probe atomic counter", "iu=v.", SCRIPT_PROBE_COUNTER},
    {"probe ssbo", "tbs=v.", SCRIPT_PROBE_SSBO},
};

static bool unsupported(script_reader *r)
{
    return script_fail(r, GLL_ERROR_INVALID, "the command '%.*s' is unknown or not supported",
                       r->text_length, r->text);
}

static bool take_primitive(script_reader *r, pipeline_primitive *primitive)
{
    static const char *const names[] = {
        [PIPELINE_TRIANGLES] = "GL_TRIANGLES",
        [PIPELINE_TRIANGLE_STRIP] = "GL_TRIANGLE_STRIP",
        [PIPELINE_TRIANGLE_FAN] = "GL_TRIANGLE_FAN",
        [PIPELINE_QUADS] = "GL_QUADS",
    };
    for (*primitive = 0; *primitive < SCRIPT_COUNT(names); ++*primitive)
        if (names[*primitive] && script_take_phrase(r, names[*primitive]))
            return true;
    return unsupported(r);
}

static bool take_values(script_reader *r, script_command *command)
{
    for (uint32_t i = 0; i < command->type.rows * command->type.columns; i++) {
        /* Piglit lets a uniform's last components be left out, but a probe must state them all. */
        if (i > 0 && r->next == r->word_count && command->verb == SCRIPT_UNIFORM)
            break;
        if (!script_take_scalar(r, command->type.scalar, &command->values[i]))
            return false;
    }
    return true;
}

static bool take_operand(script_reader *r, char letter, script_command *command, double **number)
{
    switch (letter) {
    case 'n': return script_take_number(r, (*number)++);
    case 'i': return script_take_integer(r, 0, INT32_MAX, (*number)++);
    case 'b': return script_take_integer(r, 0, SCRIPT_BINDINGS - 1, (*number)++);
    case 'e': return script_take_integer(r, 1, SCRIPT_MAX_EXTENT, (*number)++);
    case 's': return script_take_integer(r, 0, SCRIPT_MAX_BUFFER, (*number)++);
    case 'p': return take_primitive(r, &command->primitive);
    case 'f': return script_take_phrase(r, "GL_RGBA8") || unsupported(r);
    case 't': return script_find_type(script_take_word(r), &command->type) || unsupported(r);
    case 'u': command->type = (script_type){GLL_UINT, 1, 1}; return true;
    case 'w': command->name = script_take_word(r); return true;
    case 'v': return take_values(r, command);
    case '=': return script_take_comparison(r, &command->comparison);
    case 'd': return script_take_phrase(r, "subdata") || unsupported(r);
    case '.': return r->next == r->word_count || unsupported(r);
    default:
        command->type = (script_type){GLL_FLOAT, (uint32_t)(letter - '0'), 1};
        return take_values(r, command);
    }
}

/* Piglit ignores the rest of a line, and its tests have a fourth number after `rgb`. A word there,
 * outside a comment, would be a command or an operand that is lost. */
static bool skip_surplus(script_reader *r)
{
    for (; r->next < r->word_count && r->words[r->next][0] != '/'; r->next++)
        if (isalpha((unsigned char)r->words[r->next][0]))
            return unsupported(r);
    return true;
}

static bool take_operands(script_reader *r, const struct command_form *form,
                          script_command *command)
{
    *command = (script_command){form->verb, r->line, r->text, .text_length = r->text_length};
    double *number = command->numbers;

    /* A word where the first number should be makes it another of piglit's commands. */
    if (strspn(form->operands, "ni") > 0 && r->next < r->word_count && r->words[r->next][0] >= 'a')
        return unsupported(r);
    for (const char *letter = form->operands; *letter; letter++) {
        if (*letter == '?' && r->next == r->word_count)
            break;
        if (*letter != '?' && !take_operand(r, *letter, command, &number))
            return false;
    }
    return skip_surplus(r);
}

bool script_read_command(script_reader *r, script_command *command)
{
    bool fills_buffer = r->word_count > 2 && strcmp(r->words[2], "subdata") == 0;
    for (size_t i = 0; i < SCRIPT_COUNT(forms); i++) {
        if (forms[i].verb == SCRIPT_SSBO_SUBDATA && !fills_buffer)
            continue;
        if (script_take_phrase(r, forms[i].phrase))
            return take_operands(r, &forms[i], command);
    }
    return unsupported(r);
}
