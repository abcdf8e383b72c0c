#include "api/cli/values/heat_map.h"

#include "api/cli/terminal.h"

#include <math.h>

enum { MOST_ROWS = 32, MOST_COLUMNS = 128, CELL_WIDTH = 2 };

/* From low to high: of a terminal's 256 colours, from purple through teal to yellow. */
static const unsigned char colours[] = {53, 54, 60, 61, 24,  25,  31,  30,
                                        36, 35, 71, 77, 113, 149, 184, 226};
static const char shades[] = " .:-=+*#%@";

typedef struct Picture {
    const kiln_value *value;
    int64_t height, width; /* in elements */
    int64_t rows, columns; /* in cells */
    double cells[MOST_ROWS][MOST_COLUMNS];
    double least, most;
} Picture;

/* A complex element counts as its magnitude. */
static double number_at(const kiln_value *value, int64_t position) {
    const char *at = element_at(value, position);
    kiln_element part = part_of(value->element);
    double real = load_number(part, at);
    return part == value->element ? real
                                  : hypot(real, load_number(part, at + kiln_element_size(part)));
}

static double mean_of_block(const Picture *picture, int64_t row, int64_t column) {
    int64_t top = row * picture->height / picture->rows;
    int64_t height = (row + 1) * picture->height / picture->rows - top;
    int64_t left = column * picture->width / picture->columns;
    int64_t width = (column + 1) * picture->width / picture->columns - left;
    double mean = 0;
    for (int64_t y = top; y < top + height; y++)
        for (int64_t x = left; x < left + width; x++)
            mean += number_at(picture->value, y * picture->width + x) / (double)(height * width);
    return mean;
}

static size_t count_levels(void) { return has_colour(stdout) ? COUNT_OF(colours) : strlen(shades); }

static void draw_level(size_t level, int width) {
    if (has_colour(stdout))
        printf("\033[48;5;%dm%*s" PLAIN, colours[level], width, "");
    for (int i = 0; !has_colour(stdout) && i < width; i++)
        putchar(shades[level]);
}

static void draw_cell(const Picture *picture, double number) {
    double span = picture->most / 2 - picture->least / 2;
    double fraction = span > 0 ? (number / 2 - picture->least / 2) / span : 0.5;
    if (isfinite(number))
        draw_level((size_t)lround(fraction * (double)(count_levels() - 1)), CELL_WIDTH);
    else
        paint(stdout, RED, "??");
}

static void draw(Picture *picture) {
    for (int64_t row = 0; row < picture->rows; row++)
        for (int64_t column = 0; column < picture->columns; column++) {
            double mean = picture->cells[row][column] = mean_of_block(picture, row, column);
            picture->least = isfinite(mean) ? fmin(picture->least, mean) : picture->least;
            picture->most = isfinite(mean) ? fmax(picture->most, mean) : picture->most;
        }
    for (int64_t row = 0; row < picture->rows; row++) {
        for (int64_t column = 0; column < picture->columns; column++)
            draw_cell(picture, picture->cells[row][column]);
        putchar('\n');
    }
    printf("%.4g [", picture->least);
    for (size_t level = 0; level < count_levels(); level++)
        draw_level(level, 1);
    printf("] %.4g", picture->most);
    if (picture->rows < picture->height || picture->columns < picture->width)
        printf("; each cell is the mean of about %.0fx%.0f elements",
               (double)picture->height / (double)picture->rows,
               (double)picture->width / (double)picture->columns);
    putchar('\n');
}

kiln_error *draw_heat_map(const kiln_value *value) {
    Picture picture = {.value = value, .height = 1, .width = 1, .least = NAN, .most = NAN};
    if (!count_elements(value))
        return bad_value("the array has no elements to draw");
    for (int d = 0; d < value->rank; d++) {
        if (value->sizes[d] == 1)
            continue;
        if (picture.height > 1)
            return bad_value("expected a matrix, but this has rank %d; take a slice of it",
                             value->rank);
        picture.height = picture.width;
        picture.width = value->sizes[d];
    }
    int64_t room = min_i64(max_i64(terminal_width() / CELL_WIDTH, 1), MOST_COLUMNS);
    picture.rows = min_i64(picture.height, MOST_ROWS);
    picture.columns = min_i64(picture.width, room);
    draw(&picture);
    return NULL;
}
