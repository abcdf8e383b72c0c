/* How many cores the process may keep busy. */
#pragma once

/* Those that this thread may run on, within the CPU quota. */
int usable_cores(void);

/* The least CPU quota of the process's cgroup and of those above it, rounded up to whole cores; or
 * INT_MAX if there is none. `root` is the folder that holds proc/ and sys/. */
int cpu_quota(const char *root);
