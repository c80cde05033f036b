/* Levenshtein distance, on the first characters of each name. */
#include "util/nearest.h"

#include "util/bits.h"

enum { COMPARED_LENGTH = 48 };

static unsigned edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    unsigned row[COMPARED_LENGTH + 1];
    for (unsigned j = 0; j <= COMPARED_LENGTH; j++)
        row[j] = j;
    for (size_t i = 0; i < a_length; i++) {
        unsigned diagonal = row[0]++;
        for (size_t j = 0; j < b_length; j++) {
            unsigned replaced = diagonal + (a[i] != b[j]);
            diagonal = row[j + 1];
            row[j + 1] = UTIL_MIN(replaced, UTIL_MIN(row[j], diagonal) + 1);
        }
    }
    return row[b_length];
}

void gll_nearest_offer(util_nearest *nearest, const char *known)
{
    unsigned distance = edit_distance(nearest->wanted, UTIL_MIN(nearest->length, COMPARED_LENGTH),
                                      known, strnlen(known, COMPARED_LENGTH));
    if (!nearest->best || distance < nearest->distance) {
        nearest->best = known;
        nearest->distance = distance;
    }
}
