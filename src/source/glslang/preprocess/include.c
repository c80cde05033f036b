/* Finds and reads the files that #include names, within the folders that the caller allows. */
#define _XOPEN_SOURCE 700 /* realpath */
#include "source/glslang/preprocess/answers.h"
#include "util/text.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_STEPS_UP = 64 };

typedef struct header_search {
    front_files *files;
    util_arena *arena; /* goes when the header is found */
    const char *name;
    bool is_confined;
    front_names roots; /* the allowed folders, resolved, each with a slash at its end */
} header_search;

/* The path with no link, `.` or `..` in it, and a slash at its end; null if nothing is there. */
static char *resolve(util_arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    if (!realpath(path, resolved))
        return NULL;
    return gll_arena_format(arena, "%s%s", resolved, resolved[1] ? "/" : "");
}

/* Empty, or with a slash at its end. */
static const char *folder_of(util_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return gll_arena_string(arena, path, slash ? (size_t)(slash + 1 - path) : 0);
}

static bool is_file(const char *path, struct stat *status)
{
    return stat(path, status) == 0 && S_ISREG(status->st_mode);
}

static void allow(header_search *search, const char *folder)
{
    const char *root = resolve(search->arena, folder);
    if (root)
        util_push(search->arena, &search->roots, root);
}

static void find_roots(header_search *search, const char *source)
{
    /* "a.frag" or "/a.frag" may be only a label for errors, which must not open up the working
     * folder or the whole machine. */
    const char *folder = folder_of(search->arena, source);
    if (strlen(folder) > strlen("/") || is_file(source, &(struct stat){0}))
        allow(search, *folder ? folder : ".");
    const gll_glsl_input *input = search->files->input;
    for (size_t i = 0; i < input->include_folder_count; i++)
        allow(search, input->include_folders[i]);
}

static bool is_allowed(const header_search *search, const char *resolved, bool or_on_the_way)
{
    util_for_each (root, &search->roots) {
        if (util_starts_with(resolved, *root) ||
            (or_on_the_way && util_starts_with(*root, resolved)))
            return true;
    }
    return false;
}

/* Whether "/secret/../allowed/a.h" is found would tell whether /secret exists. So the name may
 * step up only from a folder that is allowed, or that holds one. */
static bool makes_detour(const header_search *search, const char *path)
{
    const char *name = path + strlen(path) - strlen(search->name);
    unsigned steps = 0;
    for (const char *up = name; (up = strstr(up, "../")) != NULL; up++) {
        if (up > name && up[-1] != '/')
            continue;
        const char *from = resolve(
            search->arena, gll_arena_format(search->arena, "%.*s.", (int)(up - path), path));
        if (++steps > MAX_STEPS_UP || !from || !is_allowed(search, from, true))
            return true;
    }
    return false;
}

/* The path to open, or null if there is none or it is not allowed. */
static const char *admit(const header_search *search, const char *path)
{
    char *resolved = resolve(search->arena, path);
    if (!resolved || (search->is_confined &&
                      (!is_allowed(search, resolved, false) || makes_detour(search, path))))
        return NULL;
    resolved[strlen(resolved) - 1] = '\0';
    return resolved;
}

/* The flags keep out a link or a FIFO that has taken the file's place since it was checked. */
static bool read_bytes(const char *resolved, char *bytes, size_t size)
{
    int descriptor = open(resolved, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    ssize_t count = 0;
    for (; size > 0 && (count = read(descriptor, bytes, size)) > 0; bytes += count)
        size -= (size_t)count;
    close(descriptor);
    return size == 0;
}

static front_file *read_header(const header_search *search, const char *path, const char *resolved,
                               size_t size)
{
    front_files *files = search->files;
    if (size >= GLL_MAX_INPUT_SIZE)
        gll_front_fail(files, GLL_ERROR_LIMIT, "'%s' is larger than 256 MiB", path);
    if (files->input->on_include)
        files->input->on_include(files->input->include_context, path);
    char *bytes = util_allocate(search->arena, size);
    if (!read_bytes(resolved, bytes, size))
        gll_front_fail(files, GLL_ERROR_INVALID, "cannot read '%s'", path);
    files->position.path = gll_front_add_path(files, path);
    return gll_front_read(files, bytes, size);
}

/* "/a/./b/../c" and "/a//c" become "/a/c". */
static const char *plain_path(util_arena *arena, const char *path)
{
    char *plain = util_allocate(arena, strlen(path) + 2), *end = plain;
    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        if (length == 2 && util_starts_with(path, "..")) {
            while (end > plain && *--end != '/')
                continue;
        } else if (length > 1 || (length == 1 && *path != '.')) {
            *end++ = '/';
            end = (char *)memcpy(end, path, length) + length;
        }
    }
    *end = '\0';
    return plain;
}

typedef struct named_string {
    const gll_glsl_source *source;
    front_file *file; /* null until it is first included */
} named_string;

static front_file *try_named(const header_search *search, const char *joined, const char **path)
{
    front_files *files = search->files;
    util_arena *lasting = files->job->arena;
    const gll_glsl_input *input = files->input;
    for (size_t i = files->named.count ? input->header_count : 0; i < input->header_count; i++) {
        const char *key = plain_path(lasting, input->headers[i].file);
        *gll_map_entry(lasting, &files->named, key, strlen(key)) = util_duplicate(
            lasting, &(named_string){&input->headers[i], NULL}, sizeof(named_string));
    }
    const char *plain = plain_path(search->arena, joined);
    named_string *named = gll_map_find(&files->named, plain, strlen(plain));
    if (!named)
        return NULL;
    *path = gll_arena_format(lasting, "%s", plain);
    if (!named->file) {
        files->position.path = gll_front_add_path(files, *path);
        named->file = gll_front_read(files, named->source->size ? named->source->text : "",
                                     named->source->size);
    }
    return named->file;
}

static front_file *try_folder(const header_search *search, const char *folder, const char **path)
{
    front_files *files = search->files;
    util_arena *lasting = files->job->arena;
    const char *joined = gll_arena_format(search->arena, "%s%s", folder, search->name);
    front_file *named = try_named(search, joined, path);
    if (named)
        return named;
    const char *resolved = admit(search, joined);
    struct stat status;
    if (!resolved || !is_file(resolved, &status))
        return NULL;

    *path = gll_arena_format(lasting, "%s", joined);
    const uint64_t identity[] = {status.st_dev, status.st_ino};
    void **entry = gll_map_copied_entry(lasting, &files->headers, identity, sizeof identity);
    if (!*entry)
        *entry = read_header(search, *path, resolved, (size_t)status.st_size);
    return *entry;
}

static front_file *try_folders(const header_search *search, const char *includer, const char **path)
{
    if (search->name[0] == '/')
        return try_folder(search, "", path);
    const gll_glsl_input *input = search->files->input;
    front_file *file =
        includer ? try_folder(search, folder_of(search->arena, includer), path) : NULL;
    for (size_t i = 0; i < input->include_folder_count && !file; i++)
        file = try_folder(search, gll_arena_format(search->arena, "%s/", input->include_folders[i]),
                          path);
    return file;
}

front_file *gll_front_find_header(front_files *files, const char *name, const char *includer,
                                  const char *source, const char **path)
{
    header_search search = {.files = files,
                            .arena = gll_arena_create(files->job->arena),
                            .name = name,
                            .is_confined = !(files->input->flags & GLL_GLSL_INCLUDE_ANYWHERE)};
    if (search.is_confined)
        find_roots(&search, source);
    front_file *file = try_folders(&search, includer, path);
    gll_arena_destroy(search.arena);

    /* One message serves whether the file is missing or forbidden. */
    if (!file)
        gll_front_fail(files, GLL_ERROR_INVALID, "cannot find '%s' to include%s", name,
                       search.is_confined ? " under the source's folder or the include folders"
                                          : "; -I adds a folder to search");
    return file;
}
