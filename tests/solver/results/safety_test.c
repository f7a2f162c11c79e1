// What is never replaced, and what survives a run that ends badly.
#include "tests/support/rotor.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define SHORT_RUN DECK(ROTOR, TRANSIENT(1, 0.1))

Test(file_safety, results_go_beside_the_deck_and_replace_their_own_kind) {
    write_file("my decks/a.b.xml", SHORT_RUN);
    EXPECT_EXIT(run_program("'my decks/a.b.xml' --format plt"), 0, "");
    EXPECT_EXIT(run_program("'my decks/a.b.xml' --end 2"), 0, "");
    EXPECT_EXIT(run_program("'my decks/a.b.xml' --end 3 --format plt"), 0, "");
    cr_expect_eq(read_csv("my decks/a.b_results/a.b.csv").row_count, 31);
    EXPECT_EXIT(run_program("'my decks/a.b.xml' -o new/deep/folder"), 0, "");
    cr_expect(file_exists("new/deep/folder/a.b.log"));
}

Test(file_safety, a_file_that_we_did_not_write_is_kept) {
    static const char *const names[] = {"out/model.csv", "out/model.json", "out/model.log", "out/model.nam"};
    for (int k = 0; k < TRN_COUNT(names); k++) {
        write_file(names[k], "time,REQ1.F1\n0,1\n");
        EXPECT_EXIT(run_deck(SHORT_RUN, "--format plt"), 2, text_of("%s: error: .*did not write", names[k]));
        cr_expect_str_eq(read_file(names[k]), "time,REQ1.F1\n0,1\n");
        cr_expect_str_eq(run_shell("ls out && rm out/*")->output, text_of("%s\n", names[k] + strlen("out/")));
    }
}

Test(file_safety, a_result_that_was_edited_is_kept) {
    solve(SHORT_RUN, "");
    const char *edited = replaced(read_file("out/model.csv"), "time", "Time");
    write_file("out/model.csv", edited);
    EXPECT_EXIT(run_deck(SHORT_RUN, ""), 2, "model.csv: error");
    cr_expect_str_eq(read_file("out/model.csv"), edited);
}

// A run goes on in the earlier run's table if that has its headings.
Test(file_safety, nothing_is_left_of_a_longer_run_and_its_other_names_keep_it) {
    solve(SHORT_RUN, "--end 5");
    cr_expect_eq(solve(SHORT_RUN, "--end 2")->table.row_count, 21);
    EXPECT_NO_MATCH(read_file("out/model.log"), "at time 5");
    EXPECT_EXIT(run_shell("ln out/model.csv kept.csv"), 0, "");
    cr_expect_eq(solve(SHORT_RUN, "")->table.row_count, 11);
    cr_expect_eq(read_csv("kept.csv").row_count, 21);
    const run_result *other = solve(DECK(SILENT_ROTOR REQUEST(7, "AZ(20,10)"), TRANSIENT(1, 0.5)), "");
    cr_expect_eq(other->table.column_count, 2);
    EXPECT_COLUMN(other, "REQ7.F1", 10 * sin(t), 1e-6);
}

Test(file_safety, a_link_is_not_followed) {
    write_file("notes.txt", "mine");
    run_shell("mkdir out && ln -s ../notes.txt out/model.log");
    EXPECT_EXIT(run_deck(SHORT_RUN, ""), 2, "model.log: error");
    cr_expect_str_eq(read_file("notes.txt"), "mine");
}

Test(file_safety, an_earlier_result_that_is_now_an_input_is_kept) {
    const char *deck =
        DECK(SILENT_ROTOR REQUEST(1, "VARVAL(1)") "<Reference_Variable id='1' type='EXPRESSION' expr='TIME'/>\n"
                                                  "<Control_PlantInput id='1' num_element='1' variable_id_list='1'/>\n",
             TRANSIENT(1, 0.5));
    solve(deck, "");
    const char *before = read_file("out/model.csv");
    EXPECT_EXIT(run_deck(deck, "--inputs out/../out/model.csv"), 2, "model.csv: error: .*an input");
    cr_expect_str_eq(read_file("out/model.csv"), before);
}

Test(file_safety, a_file_cannot_be_the_folder) {
    write_file("out", "mine");
    EXPECT_EXIT(run_deck(SHORT_RUN, ""), 2, "out: error: this is a file");
}

// A limit on the size of files, in blocks of 512 bytes, acts as a full disk does.
static const run_result *run_with_room_for(int blocks) {
    write_file("model.xml", DECK(ROTOR, TRANSIENT(10, 0.001)));
    return finish_run(start_shell(text_of("ulimit -f %d && exec '%s' model.xml -q -o out", blocks, TEST_PROGRAM)),
                      "out/model");
}

Test(file_safety, a_full_disk_is_reported_and_leaves_whole_rows) {
    static const int sizes[] = {1, 100};
    for (int k = 0; k < TRN_COUNT(sizes); k++) {
        const run_result *run = run_with_room_for(sizes[k]);
        EXPECT_EXIT(run, 1, "model.csv: error: cannot write");
        cr_expect_str_eq(summary_text(run, "status"), "failed");
        cr_expect_gt(run->table.row_count, 10 * sizes[k]);
        EXPECT_COLUMN(run, "REQ1.F1", 10 * sin(t), 1e-5);
    }
    solve(SHORT_RUN, "");
}

// Returns once it has written some rows, and has far more to write.
static pid_t start_long_run(void) {
    write_file("model.xml", DECK(ROTOR, TRANSIENT(1e6, 0.01)));
    pid_t process = start_shell(text_of("exec '%s' model.xml -q -o out --format plt", TEST_PROGRAM));
    struct stat status = {0};
    for (int k = 0; k < 30000 && (stat(scratch_path("out/model.csv"), &status) != 0 || status.st_size < 1000); k++) {
        usleep(2000);
    }
    return process;
}

static void expect_rows_kept(int signal_number) {
    pid_t process = start_long_run();
    (void)kill(process, signal_number);
    const run_result *run = finish_run(process, "out/model");
    cr_expect_eq(run->exit_code, 128 + signal_number);
    cr_expect_str_eq(summary_text(run, "status"), "interrupted");
    cr_expect_gt(run->table.row_count, 10);
    EXPECT_COLUMN(run, "time", 0.01 * row, 1e-8);
    solve(SHORT_RUN, "--format plt");
}

Test(file_safety, rows_survive_ctrl_c) {
    expect_rows_kept(SIGINT);
}

Test(file_safety, rows_survive_termination) {
    expect_rows_kept(SIGTERM);
}

Test(file_safety, rows_survive_being_killed) {
    expect_rows_kept(SIGKILL);
}

Test(file_safety, two_runs_do_not_share_files) {
    pid_t process = start_long_run();
    const run_result *second = run_program("model.xml -o out --end 1");
    (void)kill(process, SIGINT);
    EXPECT_EXIT(second, 2, "another run");
    cr_expect_gt(finish_run(process, "out/model")->table.row_count, 10);
}
