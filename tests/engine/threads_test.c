#include "jit/runtime/quotas.h"
#include "tests/support/host.h"

#include <dirent.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

HOST_SUITE(threads);

enum { THREADS = 4, ELEMENTS = 1 << 18 };

static void write_within(const char *path, const char *text) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
        mkdir(formatted("%.*s", (int)(slash - path), path), 0700);
    write_text_file(path, text);
}

Test(threads, the_least_quota_of_a_cgroup_and_its_ancestors_counts) {
    cr_assert_eq(cpu_quota("."), INT_MAX);
    write_within("proc/self/cgroup", "0::/pods/one\n");
    write_within("sys/fs/cgroup/pods/one/cpu.max", "max 100000\n");
    cr_assert_eq(cpu_quota("."), INT_MAX);
    write_within("sys/fs/cgroup/pods/cpu.max", "250000 100000\n");
    cr_assert_eq(cpu_quota("."), 3);
    write_within("sys/fs/cgroup/pods/one/cpu.max", "5000 100000\n");
    cr_assert_eq(cpu_quota("."), 1);
}

Test(threads, a_container_of_the_first_version_finds_its_quota_at_the_top) {
    write_within("proc/self/cgroup", "3:cpuset:/\n2:cpuacct,cpu:/docker/abc\n0::/\n");
    write_within("sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n");
    write_within("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    cr_assert_eq(cpu_quota("."), INT_MAX);
    write_within("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000\n");
    cr_assert_eq(cpu_quota("."), 2);
}

Test(threads, a_cgroup_leaves_its_limit_less_what_the_process_cannot_drop) {
    int64_t page = sysconf(_SC_PAGESIZE);
    write_within("proc/self/statm", "9000 700 200 10 0 800 0\n");
    write_within("proc/self/cgroup", "0::/pods/one\n");
    write_within("sys/fs/cgroup/pods/one/memory.max", "max\n");
    cr_assert_gt(memory_room(".", INT64_MAX).bytes, 900000000);
    write_within("sys/fs/cgroup/pods/memory.max", "90000000\n");
    cr_assert_eq(memory_room(".", INT64_MAX).bytes, 90000000 - 500 * page);
    write_within("proc/self/cgroup", "4:memory:/docker/abc\n");
    write_within("sys/fs/cgroup/memory/memory.limit_in_bytes", "70000000\n");
    cr_assert_eq(memory_room(".", INT64_MAX).bytes, 70000000 - 500 * page);
}

/* Counts the workers, and those among them that are placed as the main thread is. */
static int count_workers(int *alike) {
    cpu_set_t wanted, cores;
    sched_getaffinity(getpid(), sizeof wanted, &wanted);
    int count = *alike = 0;
    DIR *tasks = opendir("/proc/self/task");
    for (const struct dirent *task; tasks && (task = readdir(tasks));) {
        char name[32] = "";
        FILE *file = fopen(formatted("/proc/self/task/%s/comm", task->d_name), "r");
        bool is_worker = file && fgets(name, sizeof name, file) && strstr(name, "kiln-worker");
        pid_t id = (pid_t)strtol(task->d_name, NULL, 10);
        count += is_worker;
        *alike += is_worker && sched_getaffinity(id, sizeof cores, &cores) == 0 &&
                  CPU_EQUAL(&cores, &wanted) &&
                  getpriority(PRIO_PROCESS, id) == getpriority(PRIO_PROCESS, getpid());
        if (file)
            fclose(file);
    }
    if (tasks)
        closedir(tasks);
    return count;
}

static void *call_humbly(void *function) {
    static float data[ELEMENTS];
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, gettid()) + 1);
    kiln_error *error = NULL;
    for (int alike; !error && count_workers(&alike) < THREADS - 1;)
        error = try_call(function, ARGUMENTS(kiln_array(KILN_F32, data, SHAPE(ELEMENTS))));
    return error;
}

Test(threads, workers_take_nothing_from_the_thread_that_first_needs_them) {
    kiln_engine_options *options;
    SUCCEEDS(kiln_engine_options_create(&options));
    SUCCEEDS(kiln_engine_options_set(options, KILN_THREADS, THREADS));
    restart_engine(options);
    SUCCEEDS(kiln_load_options_set(load_options, KILN_OPT_LEVEL, 2));
    kiln_function *f = load_f("func.func @f(%x: tensor<?xf32>) -> tensor<?xf32> {\n"
                              "  %y = math.exp %x : tensor<?xf32>\n return %y : tensor<?xf32> }");
    pthread_t caller;
    void *error;
    cr_assert(pthread_create(&caller, NULL, call_humbly, f) == 0 && !pthread_join(caller, &error));
    SUCCEEDS(error);
    int alike;
    cr_assert(count_workers(&alike) == THREADS - 1 && alike == THREADS - 1);
}
