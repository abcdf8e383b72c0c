#include "dialects/stablehlo/stablehlo.h"

const Dialect stablehlo_dialect = {.name = "stablehlo"};
