/* Reads sources and headers, and fails at a position in them. */
#include "source/glslang/files.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void gll_front_fail(const front_files *files, gll_status status, const char *format, ...)
{
    gll_error error = {.size = sizeof error, .status = status, .line = files->position.line};
    snprintf(error.file, sizeof error.file, "%s", files->paths.items[files->position.path]);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    gll_fail_with(files->job, &error);
}

void gll_front_go_to(front_files *files, const scan_token *token)
{
    const scan_token *directive = token;
    while (!scan_is_directive(directive, "line")) {
        if ((--directive)->kind == SCAN_END)
            return; /* among our own declarations, above the source */
    }
    files->position.path =
        (uint32_t)strtoul(directive[3].text + strlen("\"" FRONT_FILE_MARK), NULL, 10);
    files->position.line =
        (uint32_t)gll_scan_number(directive + 2).bits + token->line - (directive->line + 1);
}

void gll_front_fail_limit(front_files *files, const scan_token *token, size_t limit,
                          const char *what)
{
    gll_front_go_to(files, token);
    gll_front_fail(files, GLL_ERROR_LIMIT, "the source is past the limit of %zu %s", limit, what);
}

void gll_front_check_count(front_files *files, const scan_token *token, size_t count, size_t limit,
                           const char *what)
{
    if (count > limit)
        gll_front_fail_limit(files, token, limit, what);
}

void gll_front_fail_nesting(const front_files *files)
{
    gll_front_fail(files, GLL_ERROR_LIMIT, "nesting is deeper than the limit of %d levels",
                   GLL_MAX_NESTING);
}

void gll_front_check_character(const front_files *files, const scan_token *token)
{
    const unsigned char *bytes = (const unsigned char *)token->text;
    if (token->kind != SCAN_SYMBOL || bytes[0] < 0x80)
        return;
    unsigned length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    unsigned code = bytes[0] & (0x7fu >> length), read = 1;
    while (read < length && (bytes[read] & 0xc0) == 0x80)
        code = code << 6 | (bytes[read++] & 0x3fu);
    if (bytes[0] < 0xc0 || read < length)
        gll_front_fail(files, GLL_ERROR_INVALID,
                       "the byte 0x%02X is not ASCII, which GLSL allows only in comments",
                       bytes[0]);
    gll_front_fail(files, GLL_ERROR_INVALID,
                   "the character U+%04X%s is not ASCII, which GLSL allows only in comments", code,
                   code == 0xa0 ? " (a no-break space)" : "");
}

void gll_front_reject(const front_files *files, const char *expected, const scan_token *found)
{
    gll_front_check_character(files, found);
    if (found->length == 0)
        gll_front_fail(files, GLL_ERROR_INVALID, "expected %s, found the end of the line",
                       expected);
    gll_front_fail(files, GLL_ERROR_INVALID, "expected %s, found '%.*s'", expected,
                   SCAN_TEXT(found));
}

uint32_t gll_front_add_path(front_files *files, const char *path)
{
    util_push(files->job->arena, &files->paths, path ? path : "");
    return files->paths.count - 1;
}

const char *gll_front_path(const front_files *files, const char *name)
{
    if (name[0] != FRONT_FILE_MARK[0])
        return name[strspn(name, "0123456789")] ? name : files->paths.items[0];
    unsigned long index = strtoul(name + 1, NULL, 10);
    return index < files->paths.count ? files->paths.items[index] : name;
}

/* Such a comment swallows whatever follows the file. */
static bool ends_in_comment(util_arena *arena, const char *after_last_token)
{
    const char *longer = gll_arena_format(arena, "%s\n\n;", after_last_token);
    return gll_scan(arena, longer, strlen(longer))->kind == SCAN_END;
}

front_file *gll_front_read(front_files *files, const char *text, size_t size)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    util_arena *arena = files->job->arena;
    files->position.line = 0;
    if (size > GLL_MAX_INPUT_SIZE)
        gll_front_fail(files, GLL_ERROR_LIMIT, "the source is larger than 256 MiB");
    if (size >= 3 && memcmp(text, byte_order_mark, 3) == 0) {
        text += 3;
        size -= 3;
    }
    /* C programs often count the terminator in. */
    if (size > 0 && text[size - 1] == '\0')
        size--;
    if (memchr(text, '\0', size))
        gll_front_fail(files, GLL_ERROR_INVALID,
                       "GLSL cannot hold a zero byte; if this is UTF-16, save it as UTF-8");

    text = gll_scan_join_tokens(arena, text, size);
    front_file *file = UTIL_NEW(arena, front_file);
    *file = (front_file){text, gll_scan(arena, text, strlen(text)), size};
    const scan_token *last = file->tokens - 1;
    scan_for_each (token, file->tokens) {
        last = token->kind == SCAN_NEWLINE ? last : token;
        if (++files->token_count > FRONT_MAX_TOKENS)
            gll_front_fail(files, GLL_ERROR_LIMIT,
                           "the source has more than the limit of %d tokens", FRONT_MAX_TOKENS);
    }
    files->position.line = last->line;
    if (ends_in_comment(arena, last->text + last->length))
        gll_front_fail(files, GLL_ERROR_INVALID, "the comment after this line has no end");
    return file;
}
