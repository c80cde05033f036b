/* Shows an error or a warning at its line of the input. */

#include "cli/message.h"

#include <string.h>

enum { SHOWN_BEFORE = 80, SHOWN_AFTER = 60 };

/* The input's bytes reach a terminal only as visible characters. */
static void put_visible(const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)text[i];
        fputc(byte == '\t' ? ' ' : byte < ' ' || byte == 0x7f ? '?' : byte, stderr);
    }
}

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* Shows a line, or the part of a long one around the column, with a caret beneath. */
static void show_line(const cli_bytes *text, const gll_error *error)
{
    const char *line = text->data, *end = line + text->size;
    line = cli_skip_byte_order_mark(line);
    for (uint32_t number = 1; number < error->line; number++) {
        line = memchr(line, '\n', (size_t)(end - line));
        if (!line)
            return;
        line++;
    }
    size_t length = strcspn(line, "\r\n");
    size_t caret = error->column ? error->column - 1 : strspn(line, " \t");
    caret = caret < length ? caret : length;
    size_t first = caret > SHOWN_BEFORE ? caret - SHOWN_BEFORE : 0;
    size_t last = length - caret > SHOWN_AFTER ? caret + SHOWN_AFTER : length;
    while (first < caret && continues_character(line[first]))
        first++;
    while (last > caret && last < length && continues_character(line[last]))
        last--;

    /* A byte that is not UTF-8 would garble the message, so the line ends ahead of it. */
    if (strstr(error->message, "not UTF-8"))
        last = caret;
    fputs(first ? "..." : "", stderr);
    put_visible(line + first, last - first);
    fputs(last < length ? "...\n" : "\n", stderr);
    fputs(first ? "   " : "", stderr);
    for (size_t i = first; i < caret; i++)
        fputs(continues_character(line[i]) ? "" : " ", stderr);
    fputs("^\n", stderr);
}

static void put_heading(const char *file, const char *severity, const gll_error *error)
{
    cli_clear_progress();
    put_visible(file, strlen(file));
    if (error->line)
        fprintf(stderr, ":%u:%u", error->line, error->column ? error->column : 1);
    fprintf(stderr, ": %s: ", severity);
    put_visible(error->message, strlen(error->message));
    fputc('\n', stderr);
}

int cli_report(const cli_input *input, const gll_error *error)
{
    if (error->status == GLL_ERROR_ARGUMENT)
        return cli_error(CLI_WRONG_CALL, "%s", error->message);

    /* SPIR-V may name any file, so only one that GLSL has just included is opened again. */
    gll_format format = gll_detect_format(input->bytes.data, input->bytes.size);
    bool is_elsewhere = *error->file && strcmp(error->file, input->name) != 0;
    cli_input included = {0};
    if (is_elsewhere && format == GLL_FORMAT_GLSL)
        cli_read_quietly(error->file, GLL_MAX_INPUT_SIZE, &included);
    const cli_bytes *text = is_elsewhere ? &included.bytes : &input->bytes;

    flockfile(stderr);
    put_heading(is_elsewhere ? error->file : input->name, "error", error);
    if (error->line && text->data && format != GLL_FORMAT_SPIRV)
        show_line(text, error);
    funlockfile(stderr);
    cli_input_free(&included);
    return CLI_BAD_INPUT;
}

void cli_warn(const cli_input *input, const gll_error *warning)
{
    flockfile(stderr);
    put_heading(input->name, "warning", warning);
    funlockfile(stderr);
}
