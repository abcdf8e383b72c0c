#include "jit/runtime/cores.h"

#include "dialects/core/support/base.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

/* Where one version of cgroups keeps a group's quota and period. */
typedef struct Hierarchy {
    const char *mount, *quota_file, *period_file;
    int period_word;
} Hierarchy;

static const Hierarchy version_1 = {"sys/fs/cgroup/cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us",
                                    0};
static const Hierarchy version_2 = {"sys/fs/cgroup", "cpu.max", "cpu.max", 1};

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

/* A word of a file, counting from 0. It is 0 if it is missing or is no number. */
static int64_t read_number(const char *folder, const char *name, int word) {
    char line[64] = "", *at = line;
    FILE *file = open_in(folder, name);
    if (!file)
        return 0;
    bool is_read = fgets(line, sizeof line, file) != NULL;
    (void)fclose(file);
    int64_t number = 0;
    for (int i = 0; is_read && i <= word; i++)
        number = strtoll(at, &at, 10);
    return number;
}

/* A container may see only its own group, at the top, so a missing folder is passed over. */
static int64_t least_quota(const char *root, const Hierarchy *hierarchy, const char *group) {
    char folder[PATH_MAX];
    size_t top = strlen(root) + 1 + strlen(hierarchy->mount);
    snprintf(folder, sizeof folder, "%s/%s%s/", root, hierarchy->mount, group);
    int64_t least = INT_MAX;
    for (char *slash; (slash = strrchr(folder, '/')) && slash >= folder + top;) {
        *slash = '\0';
        int64_t quota = read_number(folder, hierarchy->quota_file, 0);
        int64_t period =
            quota > 0 ? read_number(folder, hierarchy->period_file, hierarchy->period_word) : 0;
        if (period > 0)
            least = min_i64(least, (quota - 1) / period + 1);
    }
    return least;
}

/* NULL if the controllers, which have commas between them, do not limit the CPU. */
static const Hierarchy *hierarchy_of(char *controllers) {
    if (!*controllers)
        return &version_2;
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, "cpu") == 0)
            return &version_1;
    return NULL;
}

int cpu_quota(const char *root) {
    FILE *groups = open_in(root, "proc/self/cgroup");
    if (!groups)
        return INT_MAX;
    int64_t least = INT_MAX;
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) { /* number:controllers:group */
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const Hierarchy *hierarchy = rest ? hierarchy_of(controllers) : NULL;
        if (hierarchy)
            least = min_i64(least, least_quota(root, hierarchy, strsep(&rest, "\n")));
    }
    (void)fclose(groups);
    return (int)least;
}

int usable_cores(void) {
    cpu_set_t cores[8];
    if (sched_getaffinity(0, sizeof cores, cores) != 0)
        return 1;
    return (int)min_i64(CPU_COUNT_S(sizeof cores, cores), cpu_quota(""));
}
