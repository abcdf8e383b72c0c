/* Reading a mapped page that a truncation has taken away would end the process. So the file is
 * leased: Linux then holds back whoever opens it for writing, and signals the lease's keeper. That
 * thread puts a copy in the place of the mapping, and lets the writer go on. */
#include "engine/weights/mapping.h"

#include "jit/runtime/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* It goes to the keeper alone, and needs no handler. */
enum { LEASE_SIGNAL = SIGURG };

typedef struct MappedFile {
    int file;
    void *data;
    size_t bytes;
    pthread_t keeper;
    pid_t process; /* in which the keeper runs, or 0 */
    atomic_uint keeper_id, is_mapped;
    atomic_bool is_closing;
    char path[];
} MappedFile;

/* Other threads may be reading, and see the same bytes throughout. */
static bool replace_by_copy(const MappedFile *mapped) {
    size_t bytes = mapped->bytes;
    void *copy = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED)
        return false;
    /* Unlike the mapping, a read cannot fault if a writer is already at work. */
    for (size_t done = 0; done < bytes;) {
        ssize_t got = pread(mapped->file, (char *)copy + done, bytes - done, (off_t)done);
        if (got == 0 || (got < 0 && errno != EINTR))
            break;
        done += got > 0 ? (size_t)got : 0;
    }
    if (mremap(copy, bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, mapped->data) != MAP_FAILED)
        return true;
    munmap(copy, bytes);
    return false;
}

static void await_word(atomic_uint *word) {
    while (!*word)
        sleep_on(word, 0);
}

static void set_word(atomic_uint *word, unsigned value) {
    *word = value;
    wake_sleeper(word);
}

static void *keep_lease(void *data) {
    MappedFile *mapped = data;
    set_word(&mapped->keeper_id, (unsigned)gettid());
    await_word(&mapped->is_mapped);
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, LEASE_SIGNAL);
    while (!mapped->is_closing && fcntl(mapped->file, F_GETLEASE) == F_RDLCK)
        sigwaitinfo(&awaited, NULL);
    if (mapped->is_closing || replace_by_copy(mapped))
        fcntl(mapped->file, F_SETLEASE, F_UNLCK);
    return NULL;
}

/* The child of a fork has no keeper, and leaves the lease to its parent. */
static void dismiss_keeper(MappedFile *mapped) {
    if (mapped->process != getpid())
        return;
    mapped->is_closing = true;
    set_word(&mapped->is_mapped, true);
    pthread_kill(mapped->keeper, LEASE_SIGNAL);
    pthread_join(mapped->keeper, NULL);
    mapped->process = 0;
}

static void unmap_file(void *data) {
    MappedFile *mapped = data;
    dismiss_keeper(mapped);
    if (mapped->data)
        munmap(mapped->data, mapped->bytes);
    if (mapped->file >= 0)
        close(mapped->file);
    heap_release(NULL, mapped);
}

/* Only a file's owner gets a lease, and only on a file system that has them. One that is open for
 * writing gets none either, and is copied at once. */
static kiln_error *take_lease(MappedFile *mapped, bool *is_being_written) {
    if (!start_thread(&mapped->keeper, "kiln-weights", keep_lease, mapped))
        return system_error(NULL, "start a thread for", mapped->path);
    mapped->process = getpid();
    await_word(&mapped->keeper_id);
    struct f_owner_ex keeper = {F_OWNER_TID, (pid_t)mapped->keeper_id};
    if (fcntl(mapped->file, F_SETSIG, LEASE_SIGNAL) == 0 &&
        fcntl(mapped->file, F_SETOWN_EX, &keeper) == 0 &&
        fcntl(mapped->file, F_SETLEASE, F_RDLCK) == 0)
        return NULL;
    *is_being_written = errno == EAGAIN;
    dismiss_keeper(mapped);
    return NULL;
}

static kiln_error *open_and_map(MappedFile *mapped) {
    mapped->file = open(mapped->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (mapped->file < 0)
        return system_error(NULL, "open", mapped->path);
    bool is_being_written = false;
    CHECK(take_lease(mapped, &is_being_written));
    struct stat status;
    if (fstat(mapped->file, &status) != 0 || !S_ISREG(status.st_mode))
        return make_error(NULL, KILN_BAD_ARGUMENT, "'%s' is not a regular file", mapped->path);
    if (!status.st_size)
        return make_error(NULL, KILN_BAD_ARGUMENT, "'%s' is empty", mapped->path);
    mapped->bytes = (size_t)status.st_size;
    void *data = mmap(NULL, mapped->bytes, PROT_READ, MAP_PRIVATE, mapped->file, 0);
    if (data == MAP_FAILED)
        return system_error(NULL, "map", mapped->path);
    mapped->data = data;
    set_word(&mapped->is_mapped, true);
    return is_being_written && !replace_by_copy(mapped) ? out_of_memory() : NULL;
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

bool is_leased(const Allocation *mapping) {
    return ((const MappedFile *)mapping->user)->process != 0;
}

const char *mapped_path(const Allocation *mapping) {
    return ((const MappedFile *)mapping->user)->path;
}
