/* Where an output's path leads, and writing it there whole or not at all. */
#define _XOPEN_SOURCE 700 /* realpath */
#include "cli/output.h"

#include "cli/claims.h"
#include "cli/files.h"
#include "cli/message.h"
#include "cli/temporary.h"
#include "pipeline/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

struct cli_output {
    cli_output *next;
    char *name;     /* as the user spelt it */
    char *path;     /* past any symbolic links */
    char *folder;   /* of `path`: empty, or with its slash */
    int descriptor; /* the open one that the path stands for, or -1 */
    bool exists;
    struct stat status;

    FILE *stream;
    temporary *temporary; /* null if `stream` is the destination itself */
    bool is_whole;
};

static cli_output *outputs; /* only the main thread plans and publishes */

static int fail_to_write(const cli_output *output)
{
    return cli_error(CLI_BAD_INPUT, "cannot write %s: %s", output->name, strerror(errno));
}

/* ---- Planning ---- */

static void set_path(cli_output *output, char *path)
{
    free(output->path);
    free(output->folder);
    output->path = path;
    output->folder = must_format("%.*s", (int)(cli_file_name(path) - path), path);
}

/* /dev/stdout leads to /dev/fd/1. Opening that anew would lose the shell's >>. */
static bool is_among_descriptors(const cli_output *output)
{
    char folder[PATH_MAX], descriptors[PATH_MAX];
    return realpath(output->folder, folder) && realpath("/dev/fd", descriptors) &&
           !strcmp(folder, descriptors);
}

/* By hand, since the last link's target need not exist. */
static void follow_links(cli_output *output)
{
    for (unsigned count = 0; count < MOST_LINKS; count++) {
        char target[PATH_MAX];
        ssize_t size = readlink(output->path, target, sizeof target);
        if (size <= 0)
            return;
        if (is_among_descriptors(output)) {
            output->descriptor = (int)strtol(cli_file_name(output->path), NULL, 10);
            return;
        }
        const char *start = *target == '/' ? "" : output->folder;
        set_path(output, must_format("%s%.*s", start, (int)size, target));
    }
}

/* A device, a pipe or an open descriptor cannot be replaced. */
static bool is_replaced(const cli_output *output)
{
    return output->descriptor < 0 && (!output->exists || S_ISREG(output->status.st_mode));
}

/* Finds the status of the destination, or of its folder if it is new. Sets errno on failure. */
static bool locate(cli_output *output, const char *path)
{
    if (!path) {
        output->descriptor = STDOUT_FILENO;
        return output->exists = fstat(STDOUT_FILENO, &output->status) == 0;
    }
    output->exists = stat(path, &output->status) == 0;
    if (!output->exists && (errno != ENOENT || !*path))
        return false;
    set_path(output, must_format("%s", path));
    follow_links(output);
    return output->exists || stat(*output->folder ? output->folder : ".", &output->status) == 0;
}

int cli_output_plan(const char *path, const char *source, cli_output **planned)
{
    path = path && strcmp(path, "-") != 0 ? path : NULL;
    cli_output *output = *planned = must_allocate(1, sizeof *output);
    *output = (cli_output){outputs, must_format("%s", path ? path : "to standard output"),
                           .descriptor = -1};
    outputs = output;
    if (!locate(output, path))
        return fail_to_write(output);
    if (output->exists && !S_ISREG(output->status.st_mode))
        return CLI_SUCCESS;

    claim c = {output->status.st_dev,
               output->status.st_ino,
               output->exists ? "" : cli_file_name(output->path),
               is_replaced(output) ? CLAIM_REPLACE : CLAIM_APPEND,
               output->name,
               source};
    if (!claim_file(&c))
        return CLI_WRONG_CALL;
    if (!is_replaced(output))
        return CLI_SUCCESS;
    temporary_watch_signals();

    /* A rename asks only for the folder's permission. */
    bool is_allowed = !output->exists || access(output->path, W_OK) == 0;
    return is_allowed ? CLI_SUCCESS : fail_to_write(output);
}

/* ---- Writing ---- */

/* Only root may give a file away. A group's rights go to no other group. */
static void copy_permissions(const struct stat *from, int file)
{
    bool has_group =
        fchown(file, from->st_uid, from->st_gid) == 0 || fchown(file, (uid_t)-1, from->st_gid) == 0;
    fchmod(file, from->st_mode & (has_group ? 0777 : 0707));
}

static FILE *open_stream(cli_output *output)
{
    if (output->descriptor == STDOUT_FILENO)
        return stdout;
    int file = output->descriptor >= 0 ? dup(output->descriptor)
               : is_replaced(output)   ? temporary_create(output->folder, &output->temporary)
                                       : open(output->path, O_WRONLY);
    if (file >= 0 && output->temporary && output->exists)
        copy_permissions(&output->status, file);
    return file >= 0 ? fdopen(file, "wb") : NULL;
}

int cli_output_open(cli_output *output, FILE **stream)
{
    if (claims_clash())
        return CLI_WRONG_CALL;
    *stream = output->stream = open_stream(output);
    return *stream ? CLI_SUCCESS : fail_to_write(output);
}

int cli_output_close(cli_output *output, int status)
{
    FILE *stream = output->stream;
    if ((fflush(stream) != 0 || ferror(stream)) && status == CLI_SUCCESS)
        status = fail_to_write(output);
    if (stream != stdout && fclose(stream) != 0 && status == CLI_SUCCESS)
        status = fail_to_write(output);
    output->is_whole = status == CLI_SUCCESS;
    return status;
}

int cli_output_write(cli_output *output, const void *data, size_t size)
{
    FILE *stream;
    int status = cli_output_open(output, &stream);
    if (status != CLI_SUCCESS)
        return status;
    if (size)
        fwrite(data, 1, size, stream);
    return cli_output_close(output, CLI_SUCCESS);
}

int cli_publish_outputs(void)
{
    if (claims_clash())
        return CLI_WRONG_CALL;
    int status = CLI_SUCCESS;
    for (const cli_output *output = outputs; output; output = output->next) {
        if (output->is_whole && output->temporary &&
            !temporary_publish(output->temporary, output->path))
            status = fail_to_write(output);
    }
    return status;
}
