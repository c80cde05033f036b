/* Which files the command reads and writes, so that an output replaces no input and no other
 * output. A file is known by its device and inode, which every link and spelling shares. */
#define _XOPEN_SOURCE 700 /* tsearch */
#include "cli/claims.h"

#include "cli/message.h"
#include "pipeline/memory.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* for the rest */
static void *claims; /* a tree for tsearch, kept until the command ends */
static bool has_clash;
static const char **input_paths;
static size_t input_count;

static const char STANDARD_INPUT[] = "<stdin>";

static int compare_files(const void *first, const void *second)
{
    const claim *a = first, *b = second;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    if (a->inode != b->inode)
        return a->inode < b->inode ? -1 : 1;
    return strcmp(a->new_name, b->new_name);
}

static void keep(const claim *c)
{
    claim *copy = must_allocate(1, sizeof *copy);
    *copy = *c;
    copy->new_name = must_format("%s", c->new_name);
    copy->path = must_format("%s", c->path);
    must_have(tsearch(copy, &claims, compare_files));
    if (c->use == CLAIM_READ && c->path != STANDARD_INPUT) {
        input_paths = must_grow(input_paths, input_count, sizeof *input_paths);
        input_paths[input_count++] = copy->path;
    }
}

static void report_clash(const claim *earlier, const claim *later)
{
    const claim *input = earlier->use == CLAIM_READ ? earlier : later;
    const claim *output = input == earlier ? later : earlier;
    if (input->use == CLAIM_READ)
        cli_error(CLI_WRONG_CALL, "writing %s would change the input %s", output->path,
                  input->path);
    else
        cli_error(CLI_WRONG_CALL, "%s and %s would be written to the same file, %s",
                  earlier->source, later->source, later->path);
}

bool claim_file(const claim *c)
{
    pthread_mutex_lock(&lock);
    const claim *const *earlier = tfind(c, &claims, compare_files);
    bool clashes = earlier && ((*earlier)->use != c->use || c->use == CLAIM_REPLACE);
    if (clashes)
        report_clash(*earlier, c);
    else if (!earlier)
        keep(c);
    has_clash |= clashes;
    pthread_mutex_unlock(&lock);
    return !clashes;
}

void claim_input(const char *path)
{
    struct stat status;
    if ((path ? stat(path, &status) : fstat(STDIN_FILENO, &status)) == 0 && S_ISREG(status.st_mode))
        claim_file(&(claim){status.st_dev, status.st_ino, "", CLAIM_READ,
                            path ? path : STANDARD_INPUT, NULL});
}

static int compare_paths(const void *first, const void *second)
{
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

const char *const *claimed_inputs(size_t *count)
{
    if (input_count)
        qsort(input_paths, input_count, sizeof *input_paths, compare_paths);
    *count = input_count;
    return input_paths;
}

bool claims_clash(void)
{
    pthread_mutex_lock(&lock);
    bool result = has_clash;
    pthread_mutex_unlock(&lock);
    return result;
}
