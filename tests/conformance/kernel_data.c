/* The kernels' input and checksum, which take Python too long.
 *
 *   kernel-data input FILE       writes the input
 *   kernel-data checksum FILE    prints an output's checksum
 */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { INPUT_WORDS = 4 << 20, WORDS_AT_ONCE = 1024 };

/* The high halves of SplitMix64's outputs from seed 0. */
static void write_input(FILE *file)
{
    uint32_t words[WORDS_AT_ONCE];
    for (uint64_t i = 0; i < INPUT_WORDS; i++) {
        uint64_t z = (i + 1) * 0x9e3779b97f4a7c15u;
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
        z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
        words[i % WORDS_AT_ONCE] = (uint32_t)((z ^ (z >> 31)) >> 32);
        if ((i + 1) % WORDS_AT_ONCE == 0)
            fwrite(words, sizeof words, 1, file);
    }
}

/* FNV-1a over words, folded to 32 bits. */
static void print_checksum(FILE *file)
{
    uint64_t hash = 0xcbf29ce484222325u;
    uint32_t words[WORDS_AT_ONCE];
    for (size_t count; (count = fread(words, sizeof *words, WORDS_AT_ONCE, file)) > 0;)
        for (size_t i = 0; i < count; i++)
            hash = (hash ^ words[i]) * 0x100000001b3u;
    printf("%08x\n", (unsigned)(hash ^ (hash >> 32)));
}

int main(int argc, char **argv)
{
    int writes = argc == 3 && strcmp(argv[1], "input") == 0;
    FILE *file = argc == 3 ? fopen(argv[2], writes ? "wb" : "rb") : NULL;
    if (!file) {
        fputs("usage: kernel-data input|checksum FILE\n", stderr);
        return 2;
    }
    (writes ? write_input : print_checksum)(file);
    int failed = ferror(file);
    return fclose(file) != 0 || failed;
}
