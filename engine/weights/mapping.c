/* Reading a mapped page that a truncation has taken away would end the process. So the file is
 * leased: Linux then holds back whoever opens it for writing, and signals the lease's keeper. That
 * thread puts a copy in the place of the mapping, and lets the writer go on. Where no lease would
 * cover the mapping, the copy is made beforehand. */
#include "engine/weights/mapping.h"

#include "jit/runtime/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/queue.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LEASE_SIGNAL = SIGURG,  /* which goes to the keeper alone, and needs no handler */
    PIECE_BYTES = 16 << 20, /* of a copy, which so needs little more address space */
};

typedef struct MappedFile {
    int file;
    char *data;
    size_t bytes;
    bool is_read_only; /* nobody has permission to write it */
    bool is_leased;    /* and so is in `leases` */
    LIST_ENTRY(MappedFile) link;
    pthread_t keeper;
    pid_t process; /* in which the keeper was started, or 0 */
    atomic_uint keeper_id;
    atomic_bool is_closing;
    char path[];
} MappedFile;

/* A fork takes the whole process, so this list belongs to no engine. */
static LIST_HEAD(, MappedFile) leases;
static pthread_mutex_t leases_lock = PTHREAD_MUTEX_INITIALIZER;

/* Unlike the mapping, a read cannot fault if a writer is already at work. */
static bool read_piece(int file, char *into, size_t start, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        ssize_t got = pread(file, into + done, bytes - done, (off_t)(start + done));
        if (got < 0 && errno != EINTR)
            return false;
        if (got == 0)
            break;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

/* Other threads may be reading, and see the same bytes throughout. Sets errno on failure. */
static bool replace_by_copy(const MappedFile *mapped) {
    for (size_t start = 0; start < mapped->bytes; start += PIECE_BYTES) {
        size_t left = mapped->bytes - start, bytes = left < PIECE_BYTES ? left : PIECE_BYTES;
        char *copy = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (copy == MAP_FAILED)
            return false;
        if (!read_piece(mapped->file, copy, start, bytes) ||
            mremap(copy, bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, mapped->data + start) ==
                MAP_FAILED) {
            munmap(copy, bytes);
            return false;
        }
    }
    return true;
}

static void lock_leases(void) { pthread_mutex_lock(&leases_lock); }
static void unlock_leases(void) { pthread_mutex_unlock(&leases_lock); }

/* Needs the lock. The child of a fork leaves a lease to its parent. */
static void end_lease(MappedFile *mapped) {
    if (mapped->process == getpid())
        fcntl(mapped->file, F_SETLEASE, F_UNLCK);
    LIST_REMOVE(mapped, link);
    mapped->is_leased = false;
}

static void *keep_lease(void *data) {
    MappedFile *mapped = data;
    mapped->keeper_id = (unsigned)gettid();
    wake_sleeper(&mapped->keeper_id);
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, LEASE_SIGNAL);
    siginfo_t cause;
    while (sigwaitinfo(&awaited, &cause) < 0)
        continue;
    if (mapped->is_closing)
        return NULL;
    lock_leases();
    if (mapped->is_leased && replace_by_copy(mapped))
        end_lease(mapped);
    unlock_leases();
    /* That one was for the host, which gets it now that this thread has stopped waiting. */
    if (cause.si_code != POLL_MSG)
        kill(getpid(), LEASE_SIGNAL);
    return NULL;
}

static void dismiss_keeper(MappedFile *mapped) {
    if (mapped->process != getpid() || atomic_exchange(&mapped->is_closing, true))
        return;
    pthread_kill(mapped->keeper, LEASE_SIGNAL);
    pthread_join(mapped->keeper, NULL);
}

/* The child will have no keeper. It shares the copy with its parent, as do later children. */
static void copy_before_fork(void) {
    lock_leases();
    for (MappedFile *mapped = LIST_FIRST(&leases), *next; mapped; mapped = next) {
        next = LIST_NEXT(mapped, link);
        if (!mapped->is_read_only && replace_by_copy(mapped))
            end_lease(mapped);
    }
}

static void watch_for_forks(void) {
    pthread_atfork(copy_before_fork, unlock_leases, unlock_leases);
}

static void unmap_file(void *data) {
    MappedFile *mapped = data;
    dismiss_keeper(mapped);
    lock_leases();
    if (mapped->is_leased)
        end_lease(mapped);
    unlock_leases();
    if (mapped->data)
        munmap(mapped->data, mapped->bytes);
    if (mapped->file >= 0)
        close(mapped->file);
    heap_release(NULL, mapped);
}

/* Needs the lock. Only a file's owner gets a lease, on a file system that has them, and while the
 * file is not open for writing. Sets errno on failure. */
static bool take_lease(MappedFile *mapped) {
    if (!start_thread(&mapped->keeper, "kiln-weights", keep_lease, mapped))
        return false;
    mapped->process = getpid();
    while (!mapped->keeper_id)
        sleep_on(&mapped->keeper_id, 0);
    struct f_owner_ex keeper = {F_OWNER_TID, (pid_t)mapped->keeper_id};
    if (fcntl(mapped->file, F_SETSIG, LEASE_SIGNAL) != 0 ||
        fcntl(mapped->file, F_SETOWN_EX, &keeper) != 0 ||
        fcntl(mapped->file, F_SETLEASE, F_RDLCK) != 0)
        return false;
    LIST_INSERT_HEAD(&leases, mapped, link);
    return mapped->is_leased = true;
}

static kiln_error *map_whole(MappedFile *mapped) {
    struct stat status;
    if (fstat(mapped->file, &status) != 0 || !S_ISREG(status.st_mode))
        return make_error(NULL, KILN_BAD_ARGUMENT, "'%s' is not a regular file", mapped->path);
    if (!status.st_size)
        return make_error(NULL, KILN_BAD_ARGUMENT, "'%s' is empty", mapped->path);
    void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, mapped->file, 0);
    if (data == MAP_FAILED)
        return system_error(NULL, "map", mapped->path);
    mapped->data = data;
    mapped->bytes = (size_t)status.st_size;
    mapped->is_read_only = is_read_only(&status);
    return NULL;
}

static kiln_error *open_and_map(MappedFile *mapped) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_forks);
    mapped->file = open(mapped->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (mapped->file < 0)
        return system_error(NULL, "open", mapped->path);
    lock_leases();
    bool is_leased = take_lease(mapped), is_being_written = !is_leased && errno == EAGAIN;
    kiln_error *error = map_whole(mapped);
    unlock_leases();
    if (error || is_leased)
        return error;
    dismiss_keeper(mapped);
    bool may_change = is_being_written || !mapped->is_read_only;
    return may_change && !replace_by_copy(mapped) ? system_error(NULL, "read", mapped->path) : NULL;
}

kiln_error *map_file(const char *path, Allocation **out) {
    size_t size = strlen(path) + 1;
    MappedFile *mapped = heap_zeroed(NULL, 1, sizeof *mapped + size);
    if (!mapped)
        return out_of_memory();
    memcpy(mapped->path, path, size);
    kiln_error *error = open_and_map(mapped);
    Allocation *mapping = error ? NULL : allocation_around(NULL, mapped->data, mapped->bytes);
    if (!mapping) {
        unmap_file(mapped);
        return error ? error : out_of_memory();
    }
    mapping->release = unmap_file;
    mapping->user = mapped;
    *out = mapping;
    return NULL;
}

const char *mapped_path(const Allocation *mapping) {
    return ((const MappedFile *)mapping->user)->path;
}
