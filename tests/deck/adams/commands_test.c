#include "tests/deck/adams/adams_support.h"

#define PUSHED DATASET(BLOCK("") "VFORCE/1, I = 20, JFLOAT = 2, RM = 1, FX = 2\nREQUEST/1, F2 = VX(20)\n")

Test(adams_commands, a_file_may_name_its_model_by_a_windows_path) {
    write_file("Crane.adm", PUSHED);
    write_file("steps.acf", "sim/dyn, dur=1, &\r\n, dtout=.5\r\n");
    write_file("job.acf",
               "\r\nfile/model=C:\\My Models\\crane, output_prefix=..\\runs\\lift\r\nFILE/COMMAND = steps\r\nstop");
    EXPECT_EXIT(run_program("run job.acf -o out"), 0, "");
    result_table table = read_csv("out/lift.csv");
    cr_assert_eq(table.row_count, 3);
    EXPECT_NEAR(table_column(&table, "REQ1.F2")[2], 1, 1e-6);
}

Test(adams_commands, change_a_statement_between_runs) {
    const run_result *run = solve_adams(PUSHED,
                                        ONE_SECOND "VFORCE/1, FX = -4\nSIM/TRANS, END = 2, 3, STEPS = 2, 4\n"
                                                   "STOP\nSIM/DYN, END = 9\n",
                                        "");
    cr_expect_eq(run->table.row_count, 17);
    EXPECT_COLUMN(run, "REQ1.F2", t < 1 ? t : 3 - 2 * t, 1e-7);
}

Test(adams_commands, forces_of_three_types_may_share_an_id) {
    const run_result *run = solve_adams(
        DATASET(
            BLOCK("") "VTORQUE/1, I = 20, JFLOAT = 2, RM = 1, TZ = 5\nVFORCE/1, I = 20, JFLOAT = 2, RM = 1, FX = 2\n"
                      "GFORCE/1, I = 20, JFLOAT = 2, RM = 1, FX = 4\nGFORCE/2, I = 20, JFLOAT = 2, RM = 1, FX = 8\n"
                      "REQUEST/1, F2 = VX(20)\\F3 = VFORCE(1, 0, 2, 0)\\F4 = VTORQ(1, 0, 8, 0)\n"),
        "VTORQUE/1, TZ = 7\nDEACTIVATE/GFORCE, ID = 2\n" ONE_SECOND
        "DEACTIVATE/VFORCE, RANGE = 1, 9\nSIM/DYN, END = 2\n",
        "");
    EXPECT_COLUMN(run, "REQ1.F2", t < 1 ? 3 * t : 1 + 2 * t, 1e-7);
    EXPECT_NEAR(value_at(run, "REQ1.F3", 0.5), 2, 1e-12);
    EXPECT_COLUMN(run, "REQ1.F4", 7, 1e-12);
}

Test(adams_commands, change_markers_motions_and_tables) {
    const run_result *run =
        solve_adams(DATASET("PART/2, QG = 0, 5, 0, MASS = 1, CM = 20, IP = 1, 1, 1\nMARKER/20\nMARKER/21\n"
                            "MOTION/1, I = 20, J = 1, X, FUNCTION = 0\nARRAY/1, IC, NUMBERS = 1, 2\n"
                            "SPLINE/1, X = 0, 1, 2, 3, Y = 0, 0, 0, 0\n"
                            "REQUEST/1, F2 = DX(21)\\F3 = DY(21)\\F4 = ARYVAL(1, 2)\\F6 = AKISPL(TIME, 0, 1)\n"),
                    "MOTION/1, FUNCTION = TIME**2\nMARKER/21, QP = 0, 1, 0\nARRAY/1, NUMBERS = 3, 4\n"
                    "SPLINE/1, X = 0, 1, 2, 3, Y = 0, 2, 4, 6\n" ONE_SECOND,
                    "");
    EXPECT_COLUMN(run, "REQ1.F2", t * t, 1e-7);
    EXPECT_COLUMN(run, "REQ1.F3", 6, 1e-7);
    EXPECT_COLUMN(run, "REQ1.F4", 4, 0);
    EXPECT_COLUMN(run, "REQ1.F6", 2 * t, 1e-12);
}

Test(adams_commands, statics_then_eigenvalues) {
    const run_result *run =
        solve_adams(DATASET(BLOCK("") "JOINT/1, TRANS, I = 20, J = 1\nACCGRAV/KGRAV = -9\n"
                                      "BUSHING/1, I = 20, J = 1, K = 0, 0, 18, C = 0, 0, 1\nREQ/1, F2 = DZ(20)\n"),
                    "EQUIL/IMBAL = 1e-9, STAB = 0.1\nSIM/STAT\nLINEAR/EIGENSOL, NODAMPIN\n", "");
    EXPECT_NEAR(last_value(run, "REQ1.F2"), -1, 1e-7);
    EXPECT_NEAR(fabs(summary_number(run, "analyses.-1.eigenvalues.0.1")), 3, 1e-6);
}

Test(adams_commands, a_routine_gives_them_through_c_modify) {
    write_file("control.c", "#include \"slv_c_utils.h\"\n"
                            "void Consub(const struct sAdamsControl *control) {\n"
                            "    int status = 0;\n"
                            "    (void)control;\n"
                            "    c_modify(\"vforce/1, fx = 6\", &status);\n"
                            "    c_modify(\"sim/dyn, end = 1, steps = 4\", &status);\n"
                            "}\n");
    EXPECT_EXIT(run_program("compile control.c -o control.so"), 0, "");
    const run_result *run = solve_adams(PUSHED, "CONTROL/FUNCTION = USER(1), ROUTINE = control::Consub\n", "");
    cr_expect_eq(run->table.row_count, 5);
    EXPECT_COLUMN(run, "REQ1.F2", 3 * t, 1e-6);
}

Test(adams_commands, faults_name_their_line_in_the_command_file) {
    EXPECT_EXIT(run_adams(PUSHED, "\nSIMULATE/DYNAMICS, STEPS = 5\n", ""), 2,
                "m.acf:4: error: SIMULATE: it has no end");
    EXPECT_EXIT(run_adams(PUSHED, "SFORCE/3, FUNCTION = 1\n" ONE_SECOND, ""), 2, "m.acf:3: error: SFORCE/3: .*no such");
    EXPECT_EXIT(run_adams(PUSHED, "FILE/MODEL = m\n", ""), 2, "second model");
    write_file("loop.acf", "FILE/COMMAND = loop\n");
    EXPECT_EXIT(run_file("loop.acf", ""), 2, "calls itself");
    write_file("lost.acf", "absent\nlost\n");
    EXPECT_EXIT(run_file("lost.acf", ""), 2, "lost.acf:1: error: .*absent.adm is not there");
}

Test(adams_commands, convert_replaces_only_its_own_files) {
    write_file("m.adm", PUSHED);
    write_file("mine.xml", "<Model/>");
    EXPECT_EXIT(run_program("convert m.adm -o mine.xml"), 2, "mine.xml: error");
    EXPECT_EXIT(run_program("convert m.adm -o m.adm"), 2, "m.adm: error");
    cr_expect_str_eq(read_file("mine.xml"), "<Model/>");
    EXPECT_EXIT(run_program("convert m.adm -o new.xml"), 0, "");
    EXPECT_EXIT(run_program("convert m.adm -o new.xml"), 0, "");
    EXPECT_EXIT(run_program("convert m.adm"), 2, "-o OUT.xml");
}

// With A = [0 a; 0 0] and x = (0, 1) at first, x1 = a t.
Test(adams_commands, new_values_of_a_matrix_keep_its_layout) {
    static const char *const layouts[] = {"FULL = RORDER, VALUES = 0, 1, 0, 0", "SPARSE, I = 2, J = 1, VALUES = 1"};
    static const char *const changes[] = {"VALUES = 0, 3, 0, 0", "I = 1, J = 2, VALUES = 3"};
    for (int k = 0; k < TRN_COUNT(layouts); k++) {
        const run_result *run =
            solve_adams(text_of(DATASET(BLOCK("") "MATRIX/1, ROWS = 2, COLUMNS = 2, %s\nARRAY/1, X\n"
                                                  "ARRAY/2, IC, NUMBERS = 0, 1\nLSE/1, X = 1, IC = 2, A = 1\n"
                                                  "REQUEST/1, F2 = ARYVAL(1, 1)\n"),
                                layouts[k]),
                        text_of("MATRIX/1, %s\n" ONE_SECOND, changes[k]), "");
        EXPECT_COLUMN(run, "REQ1.F2", 3 * t, 1e-8);
    }
}

// The points are symmetric about the third, so a curve through them is there at its middle.
Test(adams_commands, keep_the_arguments_that_they_do_not_name) {
    const run_result *run = solve_adams(
        DATASET(BLOCK("") "ACCGRAV/KGRAV = -10\nJOINT/1, SPHERICAL, I = 20, J = 1\n"
                          "MATRIX/1, FULL = RORDER, ROWS = 5, COL = 3, VALUES = 0,0,0, 1,0,0, 2,1,0, 3,0,0, 4,0,0\n"
                          "CURVE/1, OPEN, CURVE_POINTS, MATRIX = 1\n"
                          "SPLINE/1, X = 0, 1, 2, 3, Y = 0, 0, 0, 0, 0, Y = 1, 1, 1, 1, 1\n"
                          "REQUEST/1, F2 = CURVE(0, 0, 2, 1)\\F3 = AKISPL(TIME, 0, 1)\n"
                          "REQUEST/2, FORCE, I = 20\nREQUEST/3, DISPLACEMENT, I = 20, J = 1\n"),
        "CURVE/1, MATRIX = 1\nSPLINE/1, X = 0, 1, 2, 3, Y = 0, 2, 4, 6\nREQUEST/2, J = 1\nREQUEST/3, "
        "FORCE\n" ONE_SECOND,
        "");
    EXPECT_COLUMN(run, "REQ1.F2", 1, 1e-12);
    EXPECT_COLUMN(run, "REQ1.F3", 2 * t, 1e-12);
    EXPECT_COLUMN(run, "REQ2.F4", 20, 1e-8);
    EXPECT_COLUMN(run, "REQ3.F4", 20, 1e-8);
}

Test(adams_commands, that_cannot_be_obeyed_are_refused) {
    solve_adams(PUSHED, "MARKER/20, PART = 2\nGRAPHICS/1, LENGTH = 2\n" ONE_SECOND, "");
    EXPECT_EXIT(run_adams(PUSHED, "MARKER/20, PART = 1\n", ""), 2, "m.acf:3: error: MARKER/20: .*another part");
    EXPECT_EXIT(run_adams(PUSHED, "DEACTIVATE/1, VFORCE\n", ""), 2, "give ID or RANGE");
    EXPECT_EXIT(run_adams(PUSHED, "DEACTIVATE/VFORCE, NUMBER = 1\n", ""), 2, "give ID or RANGE");
    EXPECT_EXIT(run_adams(DATASET("CONTACT/1, IGEOM = 1, JGEOM = 2\n"), "GRAPHICS/1, LENGTH = 2\n", ""), 2,
                "m.acf:3: error: GRAPHICS/1: .*cannot change a shape");
}
