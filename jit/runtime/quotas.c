#include "jit/runtime/quotas.h"

#include "dialects/core/support/base.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* Where one version of cgroups keeps a group's quota, and the period that it is for, if any. */
typedef struct Hierarchy {
    const char *mount, *quota_file, *period_file;
    int period_word;
} Hierarchy;

typedef struct Controller {
    const char *name;
    Hierarchy version_1, version_2;
} Controller;

static const Controller cpu = {"cpu",
                               {"sys/fs/cgroup/cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us", 0},
                               {"sys/fs/cgroup", "cpu.max", "cpu.max", 1}};
static const Controller memory = {"memory",
                                  {"sys/fs/cgroup/memory", "memory.limit_in_bytes", NULL, 0},
                                  {"sys/fs/cgroup", "memory.max", NULL, 0}};

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

/* A word of a file, counting from 0. It is 0 if it is missing or is no number. */
static int64_t read_number(const char *folder, const char *name, int word) {
    char line[128] = "", *at = line;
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
    int64_t least = INT64_MAX;
    for (char *slash; (slash = strrchr(folder, '/')) && slash >= folder + top;) {
        *slash = '\0';
        int64_t quota = read_number(folder, hierarchy->quota_file, 0);
        int64_t period = quota > 0;
        if (period && hierarchy->period_file)
            period = read_number(folder, hierarchy->period_file, hierarchy->period_word);
        if (period > 0)
            least = min_i64(least, (quota - 1) / period + 1);
    }
    return least;
}

/* NULL if the controllers, which have commas between them, do not include this one. */
static const Hierarchy *hierarchy_of(const Controller *controller, char *controllers) {
    if (!*controllers)
        return &controller->version_2;
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, controller->name) == 0)
            return &controller->version_1;
    return NULL;
}

static int64_t quota_of(const Controller *controller, const char *root) {
    FILE *groups = open_in(root, "proc/self/cgroup");
    if (!groups)
        return INT64_MAX;
    int64_t least = INT64_MAX;
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) { /* number:controllers:group */
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const Hierarchy *hierarchy = rest ? hierarchy_of(controller, controllers) : NULL;
        if (hierarchy)
            least = min_i64(least, least_quota(root, hierarchy, strsep(&rest, "\n")));
    }
    (void)fclose(groups);
    return least;
}

int cpu_quota(const char *root) { return (int)min_i64(quota_of(&cpu, root), INT_MAX); }

/* In bytes. */
static int64_t memory_in_use(const char *root, int word) {
    return read_number(root, "proc/self/statm", word) * sysconf(_SC_PAGESIZE);
}

static int64_t room_under(int resource, const char *root, int word) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur >= INT64_MAX)
        return INT64_MAX;
    return (int64_t)limit.rlim_cur - memory_in_use(root, word);
}

/* Pages that hold files can be dropped, so they do not count against a cgroup here. */
MemoryRoom memory_room(const char *root, int64_t needed) {
    enum { WORTH_READING_CGROUP = 16 << 20 };
    enum { MAPPED = 0, RESIDENT = 1, OF_FILES = 2, DATA = 5 }; /* the words of statm */
    MemoryRoom room = {room_under(RLIMIT_AS, root, MAPPED), room_under(RLIMIT_DATA, root, DATA)};
    int64_t quota = needed >= WORTH_READING_CGROUP ? quota_of(&memory, root) : INT64_MAX;
    if (quota < INT64_MAX)
        quota -= memory_in_use(root, RESIDENT) - memory_in_use(root, OF_FILES);
    room.bytes = min_i64(min_i64(room.bytes, quota), room.addresses);
    return room;
}

int usable_cores(void) {
    cpu_set_t cores[8];
    if (sched_getaffinity(0, sizeof cores, cores) != 0)
        return 1;
    return (int)min_i64(CPU_COUNT_S(sizeof cores, cores), cpu_quota(""));
}
