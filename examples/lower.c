/* Lowers a file in one call: lower PASSES FILE */
#include <glsl-lower/glsl-lower.h>

#include <stdio.h>

static bool write_to_stream(void *stream, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size;
}

static int lower(const char *passes, const char *name, const void *bytes, size_t size)
{
    gll_options options = {.size = sizeof options, .passes = passes};
    gll_error error = {.size = sizeof error};
    gll_format format = gll_detect_format(bytes, size);
    if (gll_translate(bytes, size, &options, format, write_to_stream, stdout, &error) == GLL_OK)
        return 0;
    fprintf(stderr, "%s:%u:%u: error: %s\n", name, error.line, error.column, error.message);
    return 1;
}

int main(int argc, char **argv)
{
    static char bytes[1 << 20];
    FILE *file = argc == 3 ? fopen(argv[2], "rb") : NULL;
    size_t size = file ? fread(bytes, 1, sizeof bytes, file) : sizeof bytes;
    if (file)
        fclose(file);
    if (size == sizeof bytes) {
        fputs("usage: lower PASSES FILE, where FILE is IR text or SPIR-V under 1 MiB\n", stderr);
        return 2;
    }
    return lower(argv[1], argv[2], bytes, size);
}
