#include "engine/load/background.h"

#include "engine/file.h"
#include "engine/link/lookup.h"
#include "engine/load/notifier.h"
#include "engine/stored/open.h"
#include "jit/runtime/thread.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file that changes again this soon after it was read may have been read half written. */
enum { SETTLE_MS = 10 };

/* A load to be made, with its own copy of all that it needs. */
typedef struct Request {
    Source source;
    Listener listener;
    STAILQ_ENTRY(Request) link;
} Request;

struct kiln_watch {
    FollowedFile file; /* first, so that it leads to its watch */
    struct Background *background;
    Request *request;
    Fingerprint last_tried;
    bool is_stopped;
};

typedef struct Background {
    kiln_engine *engine;
    pid_t process;                /* that the thread belongs to */
    struct Background *inherited; /* from the parent of a fork */
    pthread_t thread;
    int bell; /* an eventfd that wakes the thread */

    pthread_mutex_t lock; /* guards the rest; nothing loads or calls back under it */
    STAILQ_HEAD(, Request) requests;
    Notifier notifier;
    kiln_watch *refreshing;
    pthread_cond_t refreshed;
    bool is_closing;
} Background;

static Request *create_request(const Heap *heap, const Source *source, Listener listener) {
    size_t length = source->text.length;
    Request *request = heap_allocate(heap, sizeof *request + length + strlen(source->name) + 1, 1);
    const kiln_load_options *options = request ? copy_load_options(source->options) : NULL;
    if (!options) {
        heap_release(heap, request);
        return NULL;
    }
    char *text = memcpy(request + 1, source->text.data, length);
    *request = (Request){{strcpy(text + length, source->name), {text, length}, .options = options},
                         listener,
                         .link = {NULL}};
    return request;
}

static void free_request(const Heap *heap, Request *request) {
    if (request)
        destroy_load_options((kiln_load_options *)request->source.options);
    heap_release(heap, request);
}

static void free_watch(const Heap *heap, kiln_watch *watch) {
    free_request(heap, watch->request);
    heap_release(heap, watch->file.path);
    heap_release(heap, watch);
}

/* Takes `error`, which is why there is no text to load; or NULL. */
static kiln_code load_and_tell(kiln_engine *engine, const Request *request, kiln_error *error) {
    kiln_module *module = NULL;
    error = error ? error : load_source(engine, &request->source, &module);
    if (request->listener.callback)
        request->listener.callback(request->listener.user, module, error);
    kiln_code code = error ? error->code : KILN_OK;
    error_release(error);
    return code;
}

static bool has_settled(Background *background, const kiln_watch *watch) {
    poll(NULL, 0, SETTLE_MS);
    pthread_mutex_lock(&background->lock);
    read_events(&background->notifier);
    bool is_quiet = !watch->file.has_changed && !watch->is_stopped;
    pthread_mutex_unlock(&background->lock);
    return is_quiet;
}

static void refresh(Background *background, kiln_watch *watch) {
    Allocation *file = NULL;
    kiln_error *error =
        view_whole_file(background->engine->heap, watch->file.path, MAX_TEXT_BYTES, &file);
    Request request = *watch->request;
    request.source.text = error ? text_of(error->message) : (Text){file->data, file->bytes};
    request.source.holder = file;
    request.source.keeps_handles = !request.source.options->watch_may_break;
    Fingerprint print = fingerprint_of_source(request.source.text);
    if (!same_fingerprint(print, watch->last_tried) && has_settled(background, watch)) {
        kiln_code code = load_and_tell(background->engine, &request, error);
        bool may_pass_later = code == KILN_LINK_ERROR || code == KILN_OUT_OF_MEMORY ||
                              code == KILN_BUSY || code == KILN_HOST_ERROR;
        watch->last_tried = may_pass_later ? (Fingerprint){0} : print;
    } else {
        error_release(error);
    }
    allocation_release(file);
}

/* These three begin and end with the lock held. */

static bool serve_request(Background *background) {
    Request *request = STAILQ_FIRST(&background->requests);
    if (!request)
        return false;
    STAILQ_REMOVE_HEAD(&background->requests, link);
    pthread_mutex_unlock(&background->lock);
    load_and_tell(background->engine, request, NULL);
    free_request(background->engine->heap, request);
    pthread_mutex_lock(&background->lock);
    return true;
}

static bool serve_watch(Background *background) {
    read_events(&background->notifier);
    kiln_watch *watch = (kiln_watch *)take_saved_file(&background->notifier);
    if (!watch)
        return false;
    background->refreshing = watch;
    pthread_mutex_unlock(&background->lock);
    refresh(background, watch);
    pthread_mutex_lock(&background->lock);
    if (watch->is_stopped) {
        pthread_mutex_unlock(&background->lock);
        free_watch(background->engine->heap, watch);
        pthread_mutex_lock(&background->lock);
    }
    background->refreshing = NULL;
    pthread_cond_broadcast(&background->refreshed);
    return true;
}

static void await_work(Background *background) {
    struct pollfd sources[] = {{background->bell, POLLIN, 0},
                               {background->notifier.events, POLLIN, 0}};
    int patience = patience_ms(&background->notifier);
    pthread_mutex_unlock(&background->lock);
    poll(sources, COUNT_OF(sources), patience);
    eventfd_read(background->bell, &(eventfd_t){0});
    pthread_mutex_lock(&background->lock);
}

static void *serve(void *data) {
    Background *background = data;
    pthread_mutex_lock(&background->lock);
    while (!background->is_closing || !STAILQ_EMPTY(&background->requests)) {
        bool has_worked = serve_request(background);
        has_worked |= !background->is_closing && serve_watch(background);
        if (!has_worked)
            await_work(background);
    }
    pthread_mutex_unlock(&background->lock);
    return NULL;
}

static void unlock_and_ring(Background *background) {
    eventfd_write(background->bell, 1);
    pthread_mutex_unlock(&background->lock);
}

static bool is_running(const Background *background) {
    return background && background->process == getpid();
}

static kiln_error *start_background(kiln_engine *engine) {
    Background *background = heap_zeroed(engine->heap, 1, sizeof *background);
    if (!background)
        return out_of_memory();
    *background = (Background){.engine = engine,
                               .process = getpid(),
                               .inherited = engine->background,
                               .bell = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC),
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .refreshed = PTHREAD_COND_INITIALIZER};
    STAILQ_INIT(&background->requests);
    notifier_start(&background->notifier);
    if (background->bell >= 0 &&
        start_thread(&background->thread, "kiln-loader", serve, background)) {
        engine->background = background;
        return NULL;
    }
    kiln_error *error = system_error(engine->heap, "start the thread", "kiln-loader");
    if (background->bell >= 0)
        close(background->bell);
    heap_release(engine->heap, background);
    return error;
}

static kiln_error *background_of(kiln_engine *engine, Background **out) {
    pthread_mutex_lock(&engine->lock);
    kiln_error *error = is_running(engine->background) ? NULL : start_background(engine);
    *out = engine->background;
    pthread_mutex_unlock(&engine->lock);
    return error;
}

kiln_error *load_in_background(kiln_engine *engine, const Source *source, Listener listener) {
    CHECK(check_text_length(engine, source));
    Background *background;
    CHECK(background_of(engine, &background));
    Request *request = create_request(engine->heap, source, listener);
    if (!request)
        return out_of_memory();
    pthread_mutex_lock(&background->lock);
    STAILQ_INSERT_TAIL(&background->requests, request, link);
    unlock_and_ring(background);
    return NULL;
}

/* All zeros if no module has that name. */
static Fingerprint loaded_text(kiln_engine *engine, const char *name) {
    pthread_mutex_lock(&engine->lock);
    const Version *version = current_named(engine, text_of(name));
    Fingerprint print = version ? version->text_print : (Fingerprint){0};
    pthread_mutex_unlock(&engine->lock);
    return print;
}

static kiln_error *start_watch(kiln_engine *engine, kiln_watch *watch, kiln_watch **out) {
    const char *path = watch->request->source.name;
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return make_error(engine->heap, KILN_BAD_ARGUMENT, "cannot watch '%s': not a file", path);
    CHECK(absolute_path(engine->heap, path, &watch->file.path));
    CHECK(background_of(engine, &watch->background));
    watch->last_tried = loaded_text(engine, path);
    Background *background = watch->background;
    pthread_mutex_lock(&background->lock);
    kiln_error *error = follow_file(&background->notifier, &watch->file)
                            ? NULL
                            : system_error(engine->heap, "watch", path);
    if (!error && out) /* before the callback can look for it */
        *out = watch;
    unlock_and_ring(background);
    return error;
}

kiln_error *watch_file(kiln_engine *engine, const Source *source, Listener listener,
                       kiln_watch **out) {
    kiln_watch *watch = heap_zeroed(engine->heap, 1, sizeof *watch);
    if (!watch)
        return out_of_memory();
    watch->request = create_request(engine->heap, source, listener);
    kiln_error *error = watch->request ? start_watch(engine, watch, out) : out_of_memory();
    if (error)
        free_watch(engine->heap, watch);
    return error;
}

void stop_watch(kiln_watch *watch) {
    Background *background = watch->background;
    if (!is_running(background))
        return;
    pthread_mutex_lock(&background->lock);
    forget_file(&background->notifier, &watch->file);
    watch->is_stopped = true;
    bool is_in_use = background->refreshing == watch; /* and so is the thread's to free */
    while (background->refreshing == watch && !pthread_equal(pthread_self(), background->thread))
        pthread_cond_wait(&background->refreshed, &background->lock);
    pthread_mutex_unlock(&background->lock);
    if (!is_in_use)
        free_watch(background->engine->heap, watch);
}

static void free_background(const Heap *heap, Background *background) {
    for (Request *request; (request = STAILQ_FIRST(&background->requests));) {
        STAILQ_REMOVE_HEAD(&background->requests, link);
        free_request(heap, request);
    }
    for (FollowedFile *file = TAILQ_FIRST(&background->notifier.files), *next; file; file = next) {
        next = TAILQ_NEXT(file, link);
        free_watch(heap, (kiln_watch *)file);
    }
    if (background->notifier.events >= 0)
        close(background->notifier.events);
    close(background->bell);
    heap_release(heap, background);
}

void destroy_background(kiln_engine *engine) {
    Background *background = engine->background;
    if (is_running(background)) {
        pthread_mutex_lock(&background->lock);
        background->is_closing = true;
        unlock_and_ring(background);
        pthread_join(background->thread, NULL);
    }
    for (Background *inherited; background; background = inherited) {
        inherited = background->inherited;
        free_background(engine->heap, background);
    }
}
