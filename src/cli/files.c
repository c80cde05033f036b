/* Reading whole files, and writing them whole or not at all. */
#define _XOPEN_SOURCE 700 /* realpath */
#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_SIZE = 64 << 10 };

static void reserve(cli_bytes *bytes, size_t more)
{
    if (bytes->size + more < bytes->capacity)
        return;
    bytes->capacity = bytes->capacity + bytes->size + more + 1;
    bytes->data = cli_reallocate(bytes->data, bytes->capacity, 1);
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

static bool fail_to_write(cli_output *output)
{
    cli_error(CLI_BAD_INPUT, "cannot write %s: %s", output->name, strerror(errno));
    cli_output_discard(output);
    return false;
}

/* A new file beside the destination, so that renaming it is atomic. */
static FILE *open_temporary(cli_output *output, const struct stat *existing)
{
    size_t size = strlen(output->path) + 48;
    char *temporary = cli_allocate(size, 1);
    int file = -1;
    errno = EEXIST;
    for (unsigned attempt = 0; file < 0 && errno == EEXIST; attempt++) {
        snprintf(temporary, size, "%s.%ld-%u.tmp", output->path, (long)getpid(), attempt);
        file = open(temporary, O_WRONLY | O_CREAT | O_EXCL, 0666);
    }
    if (file < 0) {
        free(temporary);
        return NULL;
    }
    output->temporary = temporary;
    if (existing)
        fchmod(file, existing->st_mode & 0777);
    return fdopen(file, "wb");
}

bool cli_output_open(const char *path, cli_output *output)
{
    *output = (cli_output){.stream = stdout, .name = "to standard output"};
    if (!path || !strcmp(path, "-"))
        return true;

    /* A device or a pipe cannot be replaced, and a link keeps pointing at its file. */
    struct stat status;
    bool exists = stat(path, &status) == 0;
    output->name = path;
    if (exists && !S_ISREG(status.st_mode)) {
        output->stream = fopen(path, "wb");
    } else {
        output->path = exists ? realpath(path, NULL) : strdup(path);
        output->stream = output->path ? open_temporary(output, exists ? &status : NULL) : NULL;
    }
    return output->stream || fail_to_write(output);
}

bool cli_output_commit(cli_output *output)
{
    FILE *stream = output->stream;
    if (fflush(stream) != 0 || ferror(stream))
        return fail_to_write(output);
    output->stream = NULL;
    if ((stream != stdout && fclose(stream) != 0) ||
        (output->temporary && rename(output->temporary, output->path) != 0))
        return fail_to_write(output);
    free(output->temporary);
    free(output->path);
    return true;
}

void cli_output_discard(cli_output *output)
{
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    free(output->temporary);
    free(output->path);
    *output = (cli_output){0};
}

bool cli_write_file(const char *path, const void *data, size_t size)
{
    cli_output output;
    if (!cli_output_open(path, &output))
        return false;
    if (size)
        fwrite(data, 1, size, output.stream);
    return cli_output_commit(&output);
}
