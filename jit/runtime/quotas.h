/* How many cores the process may keep busy, and how much more memory it may take. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Those that this thread may run on, within the CPU quota. */
int usable_cores(void);

/* The least CPU quota of the process's cgroup and of those above it, rounded up to whole cores; or
 * INT_MAX if there is none. `root` is the folder that holds proc/ and sys/. */
int cpu_quota(const char *root);

/* What is left under RLIMIT_AS, and under the least of that, RLIMIT_DATA and the cgroups' limits.
 * Each is INT64_MAX if there is no limit. */
typedef struct MemoryRoom {
    int64_t addresses, bytes;
} MemoryRoom;

/* Where few bytes are `needed`, it saves the time of reading the cgroups' files. */
MemoryRoom memory_room(const char *root, int64_t needed);
