#include "tests/support/host.h"

#include <fcntl.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* What each callback found: the value of @f, or else the error's code, negated. */
static int outcomes[64];
static size_t told, heard;
static sem_t news;

static void start(void) {
    alarm(60); /* Criterion's own time limit leaks, which fails the sanitized run */
    start_host();
    sem_init(&news, 0, 0);
}

TestSuite(background, .init = start, .fini = stop_host);

static void tell(void *user UNUSED, kiln_module *module, const kiln_error *error) {
    kiln_function *f;
    kiln_value result = kiln_i32(-(int)kiln_error_code(error));
    kiln_error *failure = module ? kiln_lookup(module, "f", &f) : NULL;
    outcomes[told++] = module && !failure ? i32_of(f) : result.scalar.i32;
    kiln_error_free(failure);
    sem_post(&news);
}

static int next_outcome(void) {
    sem_wait(&news);
    return outcomes[heard++];
}

static void load_later(const char *text, kiln_load_callback callback, void *user) {
    SUCCEEDS(
        kiln_load_in_background(engine, "m", text, strlen(text), load_options, callback, user));
}

static kiln_watch *watch(const char *path) {
    kiln_watch *started;
    SUCCEEDS(kiln_watch_file(engine, path, load_options, tell, NULL, &started));
    return started;
}

static void save(const char *path, int value) {
    write_text_file(path, constant_module("f", value));
}

/* Loads and watches take turns, so whatever a watch was about to report comes before these. */
static void expect_silence(void) {
    for (int i = 0; i < 3; i++) {
        load_later(constant_module("f", 999), tell, NULL);
        cr_assert_eq(next_outcome(), 999);
    }
}

Test(background, loads_happen_in_order_and_destroy_waits_for_them) {
    load_later(constant_module("f", 1), tell, NULL);
    load_later("nonsense(", tell, NULL);
    load_later(constant_module("f", 2), NULL, NULL);
    load_later(constant_module("f", 3), tell, NULL);
    restart_engine(NULL);
    cr_assert(told == 3 && outcomes[0] == 1 && outcomes[1] < 0 && outcomes[2] == 3);
}

static void wait_on(void *gate, const kiln_error *warning UNUSED) {
    sem_post(&news);
    sem_wait(gate);
}

Test(background, the_old_version_serves_meanwhile) {
    kiln_function *f = function_in(load("m", constant_module("f", 1)), "f");
    sem_t gate;
    sem_init(&gate, 0, 0);
    kiln_load_options_on_warning(load_options, wait_on, &gate);
    load_later("func.func @f() -> i32 { %x = arith.constant 2 : i32\n return %x : i32 }\n"
               "module attributes {transform.with_named_sequence} {\n"
               "  transform.named_sequence @s() { transform.yield } }",
               tell, NULL);
    sem_wait(&news);
    cr_assert_eq(i32_of(f), 1);
    sem_post(&gate);
    cr_assert(next_outcome() == 2 && i32_of(f) == 2);
}

Test(background, a_watch_follows_each_way_of_saving) {
    save("f.mlir", 1);
    watch("f.mlir");
    cr_assert_eq(next_outcome(), 1);
    save("f.mlir", 2);
    cr_assert_eq(next_outcome(), 2);
    save("f.tmp", 3);
    cr_assert(rename("f.tmp", "f.mlir") == 0 && next_outcome() == 3);
    cr_assert_eq(rename("f.mlir", "f.mlir~"), 0);
    save("f.mlir", 4);
    cr_assert_eq(next_outcome(), 4);
    cr_assert_eq(chdir("/"), 0);
    char path[64];
    snprintf(path, sizeof path, "%s/f.mlir", test_folder);
    save(path, 5);
    cr_assert_eq(next_outcome(), 5);
}

Test(background, a_watch_reports_a_bad_save_and_then_its_repair) {
    save("f.mlir", 1);
    kiln_module *module;
    SUCCEEDS(kiln_load_file(engine, "f.mlir", load_options, &module));
    watch("f.mlir");
    expect_silence();
    write_text_file("f.mlir", "func.func @f( {");
    cr_assert(next_outcome() == -KILN_SYNTAX_ERROR && i32_of(function_in(module, "f")) == 1);
    save("f.mlir", 1);
    cr_assert_eq(next_outcome(), 1);
}

Test(background, a_watch_refuses_a_save_that_would_break_a_handle_unless_it_may) {
    const char *saves[] = {"", "func.func @renamed() { return }", "func.func @f() { return }"};
    save("f.mlir", 1);
    kiln_module *module;
    SUCCEEDS(kiln_load_file(engine, "f.mlir", load_options, &module));
    kiln_watch *careful = watch("f.mlir");
    write_text_file("f.mlir", "// nothing");
    cr_assert_eq(next_outcome(), -KILN_LINK_ERROR);
    kiln_function *f = function_in(module, "f");
    for (size_t i = 0; i < COUNT_OF(saves); i++) {
        write_text_file("f.mlir", saves[i]);
        cr_assert(next_outcome() == -KILN_LINK_ERROR && i32_of(f) == 1, "%s", saves[i]);
    }
    kiln_watch_stop(careful);
    write_text_file("f.mlir", saves[1]);
    SUCCEEDS(kiln_load_options_set(load_options, KILN_WATCH_MAY_BREAK, 1));
    watch("f.mlir");
    cr_assert_eq(next_outcome(), KILN_OK);
    FAILS(try_call(f, NULL, 0), KILN_NOT_FOUND, "no longer has");
}

Test(background, a_watch_tries_the_same_text_again_after_a_link_error) {
    const char *text = "func.func private @g() -> i32\n"
                       "func.func @f() -> i32 { %x = call @g() : () -> i32\n return %x : i32 }";
    write_text_file("f.mlir", text);
    watch("f.mlir");
    cr_assert_eq(next_outcome(), -KILN_LINK_ERROR);
    load("library", constant_module("g", 7));
    write_text_file("f.mlir", text);
    cr_assert_eq(next_outcome(), 7);
}

Test(background, a_watch_ignores_the_same_text_other_files_and_a_save_in_progress) {
    save("f.mlir", 1);
    watch("f.mlir");
    cr_assert_eq(next_outcome(), 1);
    save("f.mlir", 1);
    save("other.mlir", 2);
    expect_silence();
    FILE *file = fopen("f.mlir", "w");
    cr_assert(fputs("func.func @f() -> i32 {", file) >= 0 && fflush(file) == 0);
    expect_silence();
    cr_assert(fputs("%x = arith.constant 3 : i32 return %x : i32 }", file) >= 0 &&
              fclose(file) == 0);
    cr_assert_eq(next_outcome(), 3);
}

Test(background, a_watch_follows_a_link_to_wherever_it_points) {
    cr_assert(mkdir("a", 0700) == 0 && mkdir("b", 0700) == 0 && symlink("a/x", "f.mlir") == 0);
    save("a/x", 1);
    save("b/y", 3);
    watch("f.mlir");
    cr_assert_eq(next_outcome(), 1);
    save("a/x", 2);
    cr_assert_eq(next_outcome(), 2);
    cr_assert(unlink("f.mlir") == 0 && symlink("b/y", "f.mlir") == 0 && next_outcome() == 3);
    save("b/y", 4);
    cr_assert_eq(next_outcome(), 4);
}

Test(background, a_watch_waits_for_its_file_and_survives_a_new_folder) {
    FAILS(kiln_watch_file(engine, "a/f.mlir", NULL, NULL, NULL, NULL), KILN_NOT_FOUND, "a/f.mlir");
    cr_assert(mkdir("a", 0700) == 0 && mkdir("b", 0700) == 0);
    FAILS(kiln_watch_file(engine, "a", NULL, NULL, NULL, NULL), KILN_BAD_ARGUMENT, "not a file");
    watch("a/f.mlir");
    cr_assert_eq(next_outcome(), -KILN_NOT_FOUND);
    save("a/f.mlir", 1);
    cr_assert_eq(next_outcome(), 1);
    save("b/f.mlir", 2);
    cr_assert_eq(rename("a", "old"), 0);
    expect_silence();
    cr_assert(rename("b", "a") == 0 && next_outcome() == 2);
    save("a/f.mlir", 3);
    cr_assert_eq(next_outcome(), 3);
}

static void relink(const char *target, const char *path) {
    cr_assert(symlink(target, "new link") == 0 && rename("new link", path) == 0);
}

Test(background, a_watch_follows_a_link_to_a_folder_as_it_is_switched) {
    cr_assert(mkdir("v1", 0700) == 0 && mkdir("v2", 0700) == 0 && mkdir("map", 0700) == 0);
    save("v1/f.mlir", 1);
    save("v2/f.mlir", 2);
    relink("v1", "current");
    relink("../current/f.mlir", "map/f.mlir");
    kiln_watch *direct = watch("current/f.mlir");
    cr_assert_eq(next_outcome(), 1);
    relink("v2", "current");
    cr_assert_eq(next_outcome(), 2);
    kiln_watch_stop(direct);
    watch("map/f.mlir");
    cr_assert_eq(next_outcome(), 2);
    relink(formatted("%s/v1", test_folder), "current");
    cr_assert_eq(next_outcome(), 1);
    save("v2/f.mlir", 3);
    save("v1/f.mlir", 4);
    cr_assert_eq(next_outcome(), 4);
}

static void replace_tree(int value) {
    cr_assert(mkdir("new", 0700) == 0 && mkdir("new/b", 0700) == 0);
    save("new/b/f.mlir", value);
    (void)rename("a", formatted("old%d", value));
    cr_assert_eq(rename("new", "a"), 0);
}

Test(background, a_watch_survives_a_new_grandparent_of_its_file_or_its_links_target) {
    replace_tree(0);
    relink("a/b/f.mlir", "link.mlir");
    const char *paths[] = {"a/b/f.mlir", "link.mlir"};
    for (int i = 0; i < 2; i++) {
        kiln_watch *started = watch(paths[i]);
        cr_assert_eq(next_outcome(), i);
        replace_tree(i + 1);
        cr_assert_eq(next_outcome(), i + 1);
        kiln_watch_stop(started);
    }
}

Test(background, a_watch_sees_a_save_by_linking) {
    save("f.mlir", 1);
    watch("f.mlir");
    cr_assert_eq(next_outcome(), 1);
    int file = open(".", O_TMPFILE | O_WRONLY, 0600);
    cr_assert(dprintf(file, "%s", constant_module("f", 2)) > 0 && unlink("f.mlir") == 0);
    cr_assert_eq(linkat(AT_FDCWD, formatted("/proc/self/fd/%d", file), AT_FDCWD, "f.mlir",
                        AT_SYMLINK_FOLLOW),
                 0);
    cr_assert(close(file) == 0 && next_outcome() == 2);
    save("f.tmp", 3);
    cr_assert(unlink("f.mlir") == 0 && link("f.tmp", "f.mlir") == 0 && unlink("f.tmp") == 0);
    cr_assert_eq(next_outcome(), 3);
    cr_assert_eq(link("f.mlir", "alias"), 0);
    save("alias", 4);
    cr_assert_eq(next_outcome(), 4);
}

static void tell_and_stop(void *started, kiln_module *module, const kiln_error *error) {
    kiln_watch_stop(*(kiln_watch **)started);
    tell(NULL, module, error);
}

Test(background, a_stopped_watch_is_silent_and_its_neighbour_carries_on) {
    kiln_watch *once;
    save("once.mlir", 1);
    save("stopped.mlir", 2);
    save("kept.mlir", 3);
    SUCCEEDS(
        kiln_watch_file(engine, "once.mlir", load_options, tell_and_stop, (void *)&once, &once));
    cr_assert_eq(next_outcome(), 1);
    kiln_watch *stopped = watch("stopped.mlir");
    cr_assert_eq(next_outcome(), 2);
    watch("kept.mlir");
    cr_assert_eq(next_outcome(), 3);
    kiln_watch_stop(stopped);
    save("once.mlir", 4);
    save("stopped.mlir", 5);
    save("kept.mlir", 6);
    cr_assert_eq(next_outcome(), 6);
    expect_silence();
}

Test(background, the_child_of_a_fork_has_its_own_thread_and_leaves_the_parents_watch_alone) {
    save("f.mlir", 1);
    kiln_watch *started = watch("f.mlir");
    cr_assert_eq(next_outcome(), 1);
    pid_t child = fork();
    if (child == 0) {
        kiln_watch_stop(started);
        kiln_error *error = kiln_load_in_background(engine, "m", "", 0, NULL, tell, NULL);
        kiln_engine_destroy(engine);
        _exit(error || told != 2);
    }
    int status;
    cr_assert(waitpid(child, &status, 0) == child && status == 0);
    save("f.mlir", 2);
    cr_assert_eq(next_outcome(), 2);
}
