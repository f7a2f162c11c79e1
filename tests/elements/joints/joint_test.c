#include "tests/support/support.h"

// clang-format off
// A body of unit mass and inertia under a constant force and torque, each of which has all three components.
#define PUSHED_BODY \
    GROUND BODY(2, 1, 1, 1, 1, 0, 0, 0) MARKER_WITH(21, 2, 0, 0, 0, Z_ALONG_X) \
    "<Force_Vector_OneBody id='1' type='FORCEANDTORQUE' marker_id='20' fx_expression='1' fy_expression='2' " \
    "fz_expression='3' tx_expression='4' ty_expression='5' tz_expression='6'/>\n" \
    REQUEST3(1, "ACCX(20)", "ACCY(20)", "ACCZ(20)") REQUEST3(2, "WDTX(20)", "WDTY(20)", "WDTZ(20)")

// Shafts that meet at the origin: one along z, and one tilted by 0.6 about x.
#define BENT_SHAFTS(joint, more) \
    GROUND BODY(2, 1, 1, 1, 1, 0, 0, 0) JOINT(1, REVOLUTE, 20, 10) MOTION(1, 1, "3*TIME") \
    BODY(3, 1, 1, 1, 1, 0, 0, 0) MARKER_WITH(31, 3, 0, 0, 0, "theta='0.6'") MARKER_WITH(11, 1, 0, 0, 0, "theta='0.6'") \
    "<Reference_Marker id='32' body_id='3' rm_id='31' pos_z='1'/>\n" more \
    "<Constraint_Jprim id='1' type='INLINE' i_marker_id='32' j_marker_id='11'/>\n" joint REQUEST(1, "AZ(31,11)")

#define WHEELS \
    GROUND BODY(2, 1, 1, 1, 2, 0, 0, 0) JOINT(1, REVOLUTE, 20, 10) BODY(3, 3, 1, 1, 4, 0, 0, 0) \
    "<Force_Scalar_TwoBody id='1' type='TORQUE' i_marker_id='20' j_marker_id='10' val='9'/>\n"
// clang-format on

Test(joints, each_type_frees_its_own_directions_and_holds_the_rest) {
    static const struct {
        const char *tag, *type;
        int marker;
        const char *is_free; // x, y, z, then about them
    } cases[] = {
        {"Joint", "SPHERICAL", 20, "000111"},     {"Joint", "REVOLUTE", 20, "000001"},
        {"Joint", "CYLINDRICAL", 20, "001001"},   {"Joint", "TRANSLATIONAL", 20, "001000"},
        {"Joint", "FIXED", 20, "000000"},         {"Joint", "PLANAR", 20, "110001"},
        {"Joint", "UNIVERSAL", 21, "000101"},     {"Joint", "HOOKE", 20, "000110"},
        {"Joint", "CONVEL", 20, "000110"},        {"Joint", "FREE", 20, "111111"},
        {"Jprim", "ATPOINT", 20, "000111"},       {"Jprim", "INLINE", 20, "001111"},
        {"Jprim", "INPLANE", 20, "110111"},       {"Jprim", "ORIENTATION", 20, "111000"},
        {"Jprim", "PARALLEL_AXES", 20, "111001"}, {"Jprim", "PERPENDICULAR", 21, "111101"},
    };
    for (int k = 0; k < TRN_COUNT(cases); k++) {
        const run_result *run = solve(
            text_of(DECK(PUSHED_BODY "<Constraint_%s id='1' type='%s' i_marker_id='%d' j_marker_id='10'/>"
                                     "<Post_Request id='3' type='MARKER_FORCE' i_marker_id='%d' j_marker_id='10'/>",
                         TRANSIENT(0.01, 0.01)),
                    cases[k].tag, cases[k].type, cases[k].marker, cases[k].marker),
            "");
        int freedoms = 0;
        for (int axis = 0; axis < 6; axis++) {
            bool is_free = cases[k].is_free[axis] == '1';
            freedoms += is_free;
            double acceleration = value_at(run, text_of("REQ%d.F%d", 1 + axis / 3, 1 + axis % 3), 0);
            double reaction = value_at(run, text_of("REQ3.F%d", 2 + axis + axis / 3), 0);
            cr_expect(fabs(acceleration - (is_free ? axis + 1 : 0)) < 1e-7, "%s, %d", cases[k].type, axis);
            cr_expect(fabs(reaction + (is_free ? 0 : axis + 1)) < 1e-7, "%s, %d", cases[k].type, axis);
        }
        EXPECT_NEAR(summary_number(run, "dof"), freedoms, 0);
    }
}

// Released from level, a pendulum has I w^2 / 2 = m g l sin(angle), and its hinge pulls with m g sin + m l w^2.
Test(joints, a_hinge_conserves_energy_and_carries_the_centripetal_load) {
    const run_result *run =
        solve(DECK(GROUND GRAVITY(0, -10, 0) BODY(2, 2, 1, 1, 0.5, 1, 0, 0) MARKER(21, 2, 0, 0, 0)
                       JOINT(1, REVOLUTE, 21, 10) REQUEST3(1, "DY(20)", "WZ(20)**2", "JOINT(1,0,2,20)"),
                   TRANSIENT(2, 0.1)),
              "--tol 1e-9");
    const double *height = column_of(run, "REQ1.F1");
    cr_expect(value_at(run, "REQ1.F1", 0.6) < -0.9);
    EXPECT_COLUMN(run, "REQ1.F2", -16 * height[row], 1e-4);
    EXPECT_COLUMN(run, "REQ1.F3", 52 * height[row], 1e-3);
}

Test(joints, a_hooke_joint_ripples_and_a_constant_velocity_joint_does_not) {
    const run_result *run = solve(DECK(BENT_SHAFTS(JOINT(2, HOOKE, 20, 31), ""), TRANSIENT(0.5, 0.05)), "");
    EXPECT_COLUMN(run, "REQ1.F1", atan(tan(3 * t) * cos(0.6)), 1e-7);
    run = solve(DECK(BENT_SHAFTS(JOINT(2, CONSTANT_VELOCITY, 20, 31), ""), TRANSIENT(3, 0.25)), "");
    EXPECT_COLUMN(run, "REQ1.F1", 3 * t, 1e-7);
    run = solve(DECK(BENT_SHAFTS(JOINT(2, CONSTANT_VELOCITY, 21, 31), MARKER_WITH(21, 2, 0, 0, 0, "theta='180D'")),
                     TRANSIENT(3, 0.25)),
                "");
    EXPECT_COLUMN(run, "REQ1.F1", 3 * t, 1e-7);
}

// It turns at 2 rad/s across its shaft, so it folds at pi / 2.
Test(joints, a_constant_velocity_joint_that_folds_back_fails_the_run) {
    const char *deck = DECK(GROUND BODY_WITH(2, 1, 1, 1, 1, 0, 0, 0, "w_ic_x='2'") JOINT(1, CONSTANT_VELOCITY, 20, 10)
                                REQUEST(1, "AX(20)"),
                            TRANSIENT(3, 0.5));
    const char *options[] = {"--integrator explicit --tol 1e-3", "--integrator implicit"};
    for (int k = 0; k < TRN_COUNT(options); k++) {
        EXPECT_EXIT(run_deck(deck, options[k]), 1, "Constraint_Joint 1: at time 1\\.5[5-7].*folded back");
    }
}

Test(joints, a_nut_runs_down_its_screw) {
    const run_result *run = solve(
        DECK(GROUND GRAVITY(0, 0, -10) BODY(2, 2, 1, 1, 0.01, 0, 0, 3) MARKER_WITH(21, 2, 0, 0, 3, "psi='180D'") JOINT(
                 1, CYLINDRICAL, 21, 10) "<Constraint_Joint id='2' type='SCREW' i_marker_id='21' j_marker_id='10' "
                                         "pitch='0.4'/>" REQUEST2(1, "DZ(20)", "AZ(20)"),
             TRANSIENT(1, 0.25)),
        "--tol 1e-9");
    double lead = 0.4 / (2 * M_PI);
    double acceleration = -20 / (2 + 0.01 / (lead * lead));
    EXPECT_COLUMN(run, "REQ1.F1", 3 + acceleration * t * t / 2, 1e-6);
    EXPECT_COLUMN(run, "REQ1.F2", acceleration * t * t / 2 / lead, 1e-5);
}

Test(joints, a_pinion_drives_its_rack) {
    const run_result *run =
        solve(DECK(WHEELS MARKER_WITH(31, 3, 0, -0.5, 0, Z_ALONG_X) MARKER_WITH(11, 1, 0, -0.5, 0, Z_ALONG_X)
                       JOINT(2, TRANSLATIONAL, 31,
                             11) "<Constraint_Joint id='3' type='RACK_PINION' i_marker_id='20' "
                                 "j_marker_id='31' pitch_diameter='1'/>" REQUEST2(1, "DX(30)", "JOINT(3,1,2,0)"),
                   TRANSIENT(2, 0.25)),
              "--tol 1e-9");
    EXPECT_COLUMN(run, "REQ1.F1", 0.5 * 9 / 2.75 * t * t / 2, 1e-5);
    EXPECT_COLUMN(run, "REQ1.F2", 3 * 0.5 * 9 / 2.75, 1e-6);
}

// The second wheel turns half as far, so the first feels an inertia of 2 + 4/4.
Test(joints, a_coupler_gears_two_joints_in_either_form) {
    static const char *const forms[] = {
        "joint1_id='1' joint2_id='2' freedom_2='R' coefficients='1, -2'",
        "type='TwoJoint' i_marker_id_joint1='20' j_marker_id_joint1='10' body1_id_joint1='2' i_marker_id_joint2='31' "
        "j_marker_id_joint2='10' joint_type2='REVOLUTE' ratio='2'",
    };
    for (int k = 0; k < TRN_COUNT(forms); k++) {
        const run_result *run =
            solve(text_of(DECK(WHEELS MARKER_WITH(31, 3, 0, 0, 0, "psi='1'")
                                   JOINT(2, CYLINDRICAL, 31, 10) "<Constraint_Coupler id='1' %s/>" REQUEST3(
                                       1, "AZ(30)", "COUPLER(1,0,8,0)", "COUPLER(1,2,8,0)"),
                               TRANSIENT(3, 0.5)),
                          forms[k]),
                  "--tol 1e-9");
        EXPECT_COLUMN(run, "REQ1.F1", 0.75 * t * t, 1e-5);
        EXPECT_COLUMN(run, "REQ1.F2", -3, 1e-6);
        EXPECT_COLUMN(run, "REQ1.F3", 6, 1e-6);
    }
}

Test(joints, a_coupler_of_three_joints_is_a_differential) {
    const run_result *run =
        solve(DECK(WHEELS JOINT(2, TRANSLATIONAL, 30, 10) BODY(4, 1, 1, 1, 1, 0, 0, 0) JOINT(3, REVOLUTE, 40,
                                                                                             10) MOTION(1, 1, "TIME")
                       MOTION(2, 2, "TIME**2") "<Constraint_Coupler id='1' joint1_id='1' joint2_id='2' joint3_id='3' "
                                               "coefficients='1 3 -2'/>" REQUEST(1, "AZ(40)"),
                   TRANSIENT(2, 0.5)),
              "");
    EXPECT_COLUMN(run, "REQ1.F1", (t + 3 * t * t) / 2, 1e-7);
}

#define EXPECT_BAD(elements, pattern) EXPECT_REFUSED(DECK(WHEELS elements, TRANSIENT(1, 1)), pattern)

Test(joints, faults_are_named) {
    EXPECT_BAD(MARKER(21, 2, 0, 0, 0) JOINT(2, FIXED, 20, 21), "Constraint_Joint 2");
    EXPECT_BAD(JOINT(2, SCREW, 30, 10), "Constraint_Joint 2.*pitch");
    EXPECT_BAD(JOINT(2, RACK_PINION, 30, 10), "Constraint_Joint 2.*pitch_diameter");
    EXPECT_BAD(
        JOINT(2, SPHERICAL, 30, 10) "<Constraint_Coupler id='5' joint1_id='1' joint2_id='2' coefficients='1 1'/>",
        "Constraint_Coupler 5.*SPHERICAL");
    EXPECT_BAD(
        JOINT(2, CYLINDRICAL, 30, 10) "<Constraint_Coupler id='5' joint1_id='1' joint2_id='2' coefficients='1 1'/>",
        "freedom_2");
    EXPECT_BAD(JOINT(2, REVOLUTE, 30, 10) "<Constraint_Coupler id='5' joint1_id='1' joint2_id='2' coefficients='1'/>",
               "2 joints and 1 coefficients");
    EXPECT_BAD(JOINT(2, REVOLUTE, 30, 10) "<Constraint_Coupler id='5' joint1_id='1' joint2_id='2' coefficients='0 0'/>",
               "every coefficient is 0");
}

Test(joints, markers_a_quarter_turn_off_are_turned_into_line) {
    const run_result *pins = solve(
        DECK(GROUND BODY(2, 1, 1, 1, 1, 0, 0, 0) JOINT(1, UNIVERSAL, 20, 10) REQUEST(1, "THETA(20)"), TRANSIENT(1, 1)),
        "");
    EXPECT_COLUMN(pins, "REQ1.F1", M_PI / 2, 1e-8);
    const run_result *weld =
        solve(DECK(GROUND BODY(2, 1, 1, 1, 1, 0, 0, 0)
                       MARKER_WITH(21, 2, 0, 0, 0, "a00='0' a10='0' a20='1' a02='1' a12='0' a22='0'")
                           JOINT(1, FIXED, 21, 10) REQUEST(1, "ABS(ORIENT(27,1,21))"),
                   TRANSIENT(1, 1)),
              "");
    EXPECT_COLUMN(weld, "REQ1.F1", 1, 1e-8);
}

Test(joints, a_screw_that_nothing_guides_fails_when_it_tips_over) {
    const run_result *run = run_deck(
        DECK(GROUND BODY_WITH(2, 1, 1, 1, 1, 0, 0, 0,
                              "w_ic_y='1'") "<Constraint_Joint "
                                            "id='1' type='SCREW' pitch='1' i_marker_id='20' j_marker_id='10'/>",
             TRANSIENT(3, 0.1)),
        "");
    EXPECT_EXIT(run, 1, "Constraint_Joint 1.*tipped over");
}
