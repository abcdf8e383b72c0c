/* The file is a header, then the lines and the code of each function. A process has one for all its
 * engines. */
#include "jit/link/jitdump.h"

#include "jit/link/elf.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

enum { MAGIC = 0x4A695444, VERSION = 1, CODE_LOAD = 0, DEBUG_INFO = 2 };

typedef struct FileHeader {
    uint32_t magic, version, size, machine, padding, process;
    uint64_t time, flags;
} FileHeader;

/* The name and the code follow. */
typedef struct CodeLoad {
    uint32_t kind, size;
    uint64_t time;
    uint32_t process, thread;
    uint64_t mapped_at, address, code_size, serial;
} CodeLoad;

/* The entries follow, and after each of them its file's name. */
typedef struct DebugInfo {
    uint32_t kind, size;
    uint64_t time, address, entry_count;
} DebugInfo;

typedef struct DebugEntry {
    uint64_t address;
    uint32_t line, discriminator;
} DebugEntry;

typedef struct Dump {
    pid_t process; /* that began the file; a fork's child begins its own */
    uint64_t records;
    void *mapping;
} Dump;

/* The clock of `perf record -k mono`. */
static uint64_t timestamp(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* perf learns of the file by seeing it mapped as code. The mapping stays, for a perf that attaches
 * later. Where /tmp forbids it, perf still has the names from the map. */
static bool begin_file(Dump *dump, int file) {
    FileHeader header = {MAGIC,
                         VERSION,
                         sizeof header,
                         elf_machine(HOST_ARCHITECTURE),
                         .process = (uint32_t)getpid(),
                         .time = timestamp()};
    if (write(file, &header, sizeof header) != sizeof header)
        return false;
    dump->mapping = mmap(NULL, sizeof header, PROT_READ | PROT_EXEC, MAP_PRIVATE, file, 0);
    dump->process = getpid();
    return true;
}

/* perf ends a function's lines at its last entry, so there is one more at the end of the code. */
static bool write_lines(int file, const ProfiledFunction *function) {
    const LineRow *rows = function->lines.items;
    size_t first = 0, count = 0, end = function->offset + function->bytes;
    while (first < function->lines.count && rows[first].offset < function->offset)
        first++;
    while (first + count < function->lines.count && rows[first + count].offset < end)
        count++;
    if (!count)
        return true;
    size_t name_bytes = strlen(function->module_name) + 1;
    size_t entry_bytes = sizeof(DebugEntry) + name_bytes;
    DebugInfo record = {DEBUG_INFO, (uint32_t)(sizeof record + (count + 1) * entry_bytes),
                        timestamp(), (uintptr_t)function->section + function->offset, count + 1};
    bool is_written = write(file, &record, sizeof record) == sizeof record;
    for (size_t i = 0; is_written && i <= count; i++) {
        LineRow row = i < count ? rows[first + i] : (LineRow){end, rows[first + i - 1].line};
        DebugEntry entry = {(uintptr_t)function->section + row.offset, row.line, 0};
        struct iovec parts[] = {{&entry, sizeof entry},
                                {(void *)function->module_name, name_bytes}};
        is_written = writev(file, parts, COUNT_OF(parts)) == (ssize_t)entry_bytes;
    }
    return is_written;
}

static bool write_code(Dump *dump, int file, const char *name, const void *code, size_t size) {
    CodeLoad record = {.kind = CODE_LOAD,
                       .size = (uint32_t)(sizeof record + strlen(name) + 1 + size),
                       .time = timestamp(),
                       .process = (uint32_t)getpid(),
                       .thread = (uint32_t)gettid(),
                       .mapped_at = (uintptr_t)code,
                       .address = (uintptr_t)code,
                       .code_size = size,
                       .serial = dump->records++};
    struct iovec parts[] = {
        {&record, sizeof record}, {(void *)name, strlen(name) + 1}, {(void *)code, size}};
    return writev(file, parts, COUNT_OF(parts)) == record.size;
}

kiln_error *dump_function(const Heap *heap, const char *name, const ProfiledFunction *function) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static Dump dump;
    char path[32];
    snprintf(path, sizeof path, "/tmp/jit-%d.dump", (int)getpid());
    pthread_mutex_lock(&lock);
    bool is_new = dump.process != getpid() || access(path, F_OK) != 0;
    if (is_new)
        unlink(path);
    int flags = O_RDWR | O_APPEND | O_NOFOLLOW | O_CLOEXEC | (is_new ? O_CREAT | O_EXCL : 0);
    int file = open(path, flags, 0600);
    bool is_written =
        file >= 0 && (!is_new || begin_file(&dump, file)) && write_lines(file, function) &&
        write_code(&dump, file, name, function->section + function->offset, function->bytes);
    kiln_error *error = is_written ? NULL : system_error(heap, "write", path);
    if (file >= 0)
        close(file);
    pthread_mutex_unlock(&lock);
    return error;
}
