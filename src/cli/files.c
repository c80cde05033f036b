/* Reading whole files. */
#include "cli/files.h"

#include "cli/claims.h"
#include "cli/message.h"
#include "pipeline/memory.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { READ_SIZE = 64 << 10 };

static void reserve(cli_bytes *bytes, size_t more)
{
    if (bytes->size + more < bytes->capacity)
        return;
    bytes->capacity = bytes->capacity + bytes->size + more + 1;
    bytes->data = must_reallocate(bytes->data, bytes->capacity, 1);
}

bool cli_append(void *bytes, const void *data, size_t size)
{
    cli_bytes *to = bytes;
    reserve(to, size);
    if (size)
        memcpy(to->data + to->size, data, size);
    to->size += size;
    to->data[to->size] = '\0';
    return true;
}

const char *cli_skip_byte_order_mark(const char *text)
{
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}

size_t cli_utf8_length(const char *text)
{
    static const uint32_t LOWEST[] = {[2] = 0x80, 0x800, 0x10000};
    uint32_t code = (unsigned char)*text;
    size_t length = code < 0x80 ? 1 : code < 0xc0 ? 0 : code < 0xe0 ? 2 : code < 0xf0 ? 3 : 4;
    if (length < 2)
        return length;
    code &= 0xffu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= LOWEST[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

const char *cli_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Returns 0 or an errno, which is EFBIG past the limit. */
static int read_stream(FILE *stream, size_t limit, cli_bytes *bytes)
{
    struct stat status;
    if (fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode)) {
        if ((uint64_t)status.st_size > limit)
            return EFBIG;
        reserve(bytes, (size_t)status.st_size + READ_SIZE);
    }
    while (!feof(stream) && !ferror(stream) && bytes->size <= limit) {
        reserve(bytes, READ_SIZE);
        bytes->size += fread(bytes->data + bytes->size, 1, READ_SIZE, stream);
    }
    int failure = ferror(stream) ? errno : bytes->size > limit ? EFBIG : 0;
    cli_append(bytes, "", 0);
    return failure;
}

static int read_path(const char *path, size_t limit, cli_input *input)
{
    bool is_standard = !strcmp(path, "-");
    *input = (cli_input){.name = is_standard ? "<stdin>" : path};
    FILE *stream = is_standard ? stdin : fopen(path, "rb");
    int failure = stream ? read_stream(stream, limit, &input->bytes) : errno;
    if (stream && !is_standard)
        fclose(stream);
    if (failure)
        cli_input_free(input);
    return failure;
}

bool cli_read(const char *path, size_t limit, cli_input *input)
{
    bool is_standard = !strcmp(path, "-");
    if (is_standard && feof(stdin)) {
        *input = (cli_input){0};
        cli_error(CLI_BAD_INPUT, "standard input can be read only once");
        return false;
    }
    claim_input(is_standard ? NULL : path);
    int failure = read_path(path, limit, input);
    if (failure == EFBIG)
        cli_error(CLI_BAD_INPUT, "%s is larger than the limit of %zu MiB", input->name,
                  (limit + (1 << 20) - 1) >> 20);
    else if (failure)
        cli_error(CLI_BAD_INPUT, "cannot read %s: %s", input->name, strerror(failure));
    return !failure;
}

void cli_read_quietly(const char *path, size_t limit, cli_input *input)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        read_path(path, limit, input);
}

void cli_input_free(cli_input *input)
{
    free(input->bytes.data);
    input->bytes = (cli_bytes){0};
}
