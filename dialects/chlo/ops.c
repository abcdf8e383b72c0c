#include "dialects/chlo/chlo.h"

const Dialect chlo_dialect = {.name = "chlo"};
