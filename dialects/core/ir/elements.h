/* The table of element types. The IR, the code generator and every interface read it, so a new
 * type is a constant in kiln.h and a row in elements.c. */
#pragma once

#include "dialects/core/support/base.h"

#include <kiln/kiln.h>

enum { ELEMENT_COUNT = KILN_U128 + 1 };

extern const kiln_element_info element_table[ELEMENT_COUNT];

#define FOR_EACH_ELEMENT(element)                                                                  \
    for (kiln_element element = KILN_I1; (int)(element) < ELEMENT_COUNT; (element)++)

/* For what is not an element, the row of KILN_OTHER, whose name is "?" and whose size is 0. */
static inline const kiln_element_info *element_info(kiln_element element) {
    return &element_table[(size_t)element < ELEMENT_COUNT ? element : KILN_OTHER];
}

static inline const char *element_name(kiln_element element) { return element_info(element)->name; }
static inline size_t element_bytes(kiln_element element) { return element_info(element)->bytes; }

static inline bool is_complex_element(kiln_element element) {
    return element_info(element)->family == KILN_COMPLEX;
}
/* Or a complex one. */
static inline bool is_float_element(kiln_element element) {
    return element_info(element)->family == KILN_FLOAT || is_complex_element(element);
}
static inline bool is_unsigned_element(kiln_element element) {
    return element_info(element)->family == KILN_UNSIGNED;
}

static inline bool is_wide_element(kiln_element element) {
    return element_info(element)->bits == 128 && !is_complex_element(element);
}

/* The first row of that family and width, or KILN_OTHER. */
kiln_element find_element(kiln_family family, uint32_t bits);
