// The table grows in steps that a kill cannot divide: see solver/results/twin.h.
#include "tests/support/rotor.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define ENDLESS_RUN DECK(ROTOR, TRANSIENT(1e4, 1e-4))
#define TWIN "out/model.csv.trunnion-twin"

static off_t size_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}

// It looks without a pause, so that what follows tends to fall within a write.
static void await_size(const char *name, off_t size) {
    const char *path = scratch_path(name);
    for (long look = 0; look < 20000000 && size_of(path) < size; look++) {
    }
    cr_assert_geq(size_of(path), size);
}

static void await_later_write(void) {
    await_size("out/model.csv", 1000);
    await_size(TWIN, size_of(scratch_path("out/model.csv")) + 1);
}

static pid_t start_run(const char *environment) {
    write_file("model.xml", ENDLESS_RUN);
    return start_shell(text_of("exec env %s '%s' model.xml -q -o out", environment, TEST_PROGRAM));
}

static const run_result *expect_whole_rows(pid_t process, int signal_number) {
    (void)kill(process, signal_number);
    const run_result *run = finish_run(process, "out/model");
    cr_expect_str_eq(summary_text(run, "status"), "interrupted");
    EXPECT_COLUMN(run, "time", 1e-4 * row, 1e-9);
    EXPECT_COLUMN(run, "REQ1.F2", 10 * cos(t), 1e-3);
    const char *text = read_file("out/model.csv");
    cr_expect_eq(text[strlen(text) - 1], '\n');
    return run;
}

Test(kill, a_kill_within_a_write_leaves_whole_rows) {
    for (int attempt = 0; attempt < 4; attempt++) {
        pid_t process = start_run("");
        await_later_write();
        cr_expect_gt(expect_whole_rows(process, SIGKILL)->table.row_count, 10);
        solve(DECK(ROTOR, TRANSIENT(1, 0.1)), "");
        cr_expect_str_eq(run_shell("ls out")->output, "model.csv\nmodel.json\nmodel.log\n");
    }
}

// A library that answers as a file system without those calls does.
static const char *environment_without(const char *calls) {
    write_file("lacking.c", "#include <errno.h>\n#define LACK(name) int name(void) { errno = EINVAL; return -1; }\n"
                            "CALLS\n");
    EXPECT_EXIT(run_shell(text_of("cc -shared -fPIC '-DCALLS=%s' lacking.c -o lacking.so", calls)), 0, "");
    return "LD_PRELOAD=./lacking.so ASAN_OPTIONS=verify_asan_link_order=0";
}

static void expect_complete_after_interrupt(pid_t process) {
    const run_result *run = expect_whole_rows(process, SIGINT);
    cr_expect_eq(run->table.row_count, (int)summary_number(run, "rows"));
    cr_expect_str_eq(run_shell("ls out")->output, "model.csv\nmodel.json\nmodel.log\n");
}

Test(kill, hard_links_serve_where_names_cannot_be_exchanged) {
    pid_t process = start_run(environment_without("LACK(renameat2)"));
    await_later_write();
    expect_complete_after_interrupt(process);
}

Test(kill, without_those_too_the_table_grows_in_place) {
    pid_t process = start_run(environment_without("LACK(renameat2) LACK(linkat)"));
    await_size("out/model.csv", 1000);
    expect_complete_after_interrupt(process);
}

Test(kill, removing_the_twin_loses_no_row) {
    pid_t process = start_run("");
    await_size(TWIN, 1000);
    (void)unlink(scratch_path(TWIN));
    expect_complete_after_interrupt(process);
}

Test(kill, a_reader_that_holds_the_table_open_gets_every_row) {
    pid_t process = start_run("");
    await_size("out/model.csv", 1000);
    int held = open(scratch_path("out/model.csv"), O_RDONLY);
    expect_complete_after_interrupt(process);
    cr_expect_eq(lseek(held, 0, SEEK_END), size_of(scratch_path("out/model.csv")));
}

Test(kill, a_table_that_is_moved_goes_on_growing_and_its_successor_is_kept) {
    pid_t process = start_run("");
    await_size("out/model.csv", 1000);
    (void)kill(process, SIGSTOP);
    (void)waitpid(process, NULL, WUNTRACED);
    EXPECT_EXIT(run_shell("mv out/model.csv moved.csv && echo mine >out/model.csv"), 0, "");
    (void)kill(process, SIGINT);
    (void)kill(process, SIGCONT);
    finish_run(process, NULL);
    cr_expect_str_eq(read_file("out/model.csv"), "mine\n");
    EXPECT_MATCH(read_file("out/model.json"), text_of("\"rows\": %d,", read_csv("moved.csv").row_count));
}
