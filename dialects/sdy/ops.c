#include "dialects/sdy/sdy.h"

const Dialect sdy_dialect = {.name = "sdy"};
