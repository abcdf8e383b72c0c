#include "dialects/upgrade/upgrade.h"

#include "dialects/core/text/upgrader.h"

static const Attr *upgrade_attr(UNUSED const Part *part, const Attr *attr) { return attr; }

const Upgrader older_spellings = {.upgrade_attr = upgrade_attr};
