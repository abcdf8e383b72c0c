#include "dialects/core/support/suggest.h"

enum { LONGEST = 64 };

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

/* Insertions, deletions, substitutions and swaps of neighbours each count as one. */
static size_t edit_distance(Text a, Text b) {
    size_t rows[3][LONGEST + 1];
    for (size_t i = 0; i <= a.length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *twice_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b.length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = least(above[j - 1] + (a.data[i - 1] != b.data[j - 1]),
                           least(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
                row[j] = least(row[j], twice_above[j - 2] + 1);
        }
    }
    return rows[a.length % 3][b.length];
}

void suggest(Suggestion *suggestion, Text candidate) {
    Text wanted = suggestion->wanted;
    if (wanted.length > LONGEST || candidate.length > LONGEST)
        return;
    size_t distance = edit_distance(wanted, candidate);
    size_t allowed = least(3, (wanted.length + 1) / 3);
    if (distance <= allowed && (!suggestion->best.data || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
