/* Preloaded by `whole.py --memory`, to count the bytes that a process has from glibc's malloc. */
#include <errno.h>
#include <malloc.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
void *__libc_malloc(size_t size), *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *ptr, size_t size), *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *ptr);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

_Atomic long heap_in_use, heap_peak;

static void *counted(void *ptr) {
    long in_use = heap_in_use += (long)malloc_usable_size(ptr);
    if (in_use > heap_peak)
        heap_peak = in_use;
    return ptr;
}

static void *uncounted(void *ptr) {
    heap_in_use -= (long)malloc_usable_size(ptr);
    return ptr;
}

void *malloc(size_t size) { return counted(__libc_malloc(size)); }
void *calloc(size_t nmemb, size_t size) { return counted(__libc_calloc(nmemb, size)); }
void *realloc(void *ptr, size_t size) { return counted(__libc_realloc(uncounted(ptr), size)); }
void *memalign(size_t alignment, size_t size) { return counted(__libc_memalign(alignment, size)); }
void *aligned_alloc(size_t alignment, size_t size) { return memalign(alignment, size); }
int posix_memalign(void **ptr, size_t alignment, size_t size) {
    return (*ptr = memalign(alignment, size)) ? 0 : ENOMEM;
}
void free(void *ptr) { __libc_free(uncounted(ptr)); }
