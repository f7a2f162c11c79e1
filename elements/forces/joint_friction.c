// Force_JointFriction and FRICTION: LuGre's law at each of a joint's bearings. The state is the bristles' deflection z
// times their stiffness s0, which makes it a coefficient of friction s, of the same size in any units:
//   s' = s0 (u - |u| s / g(u)),  g(u) = mu_dynamic + (mu_static - mu_dynamic) exp(-(u / vs)^2),
//   coefficient = s + s1 s' / s0 + s2 u.
#include "elements/controls/signal.h"
#include "elements/forces/bearing.h"
#include "elements/forces/marker_pair.h"
#include "elements/functions/measures.h"
#include "elements/registry.h"

enum { EFFECT_ALL, EFFECT_STICTION, EFFECT_SLIDING };
enum { ALWAYS_ACTIVE, INACTIVE_IN_STATICS };

// The triples that FRICTION reads. Each turning one follows its sliding one.
enum { FORCE, TORQUE, COEFFICIENT, TURNING_COEFFICIENT, SLIP_VELOCITY, SLIP_SPIN, MEASURE_COUNT };

typedef struct {
    double mu_static, mu_dynamic, transition_speed;
    double stiffness, damping, viscosity;
    double load_factor; // 0 if the deck's coefficients are, so that only preloads rub
    int effect;
} friction_law;

// A value where the last equilibrium, or the last analysis, left it.
typedef struct {
    trn_term term;
    double *cell;
} anchor;

// The bristles' coefficient is `integral` + `*offset`; the offset takes up their start.
typedef struct {
    trn_term value, integral;
    double *offset;
} bristle;

typedef struct {
    trn_element *element;
    trn_joint *joint;
    friction_law law;
    TRN_LIST(bristle) bristles;
    double *has_started; // kept: 1 or -1
    TRN_LIST(anchor) anchors;
    trn_vec measures[MEASURE_COUNT];
} joint_friction;

static friction_law read_law(const trn_element *element) {
    const trn_record *record = element->record;
    const trn_units *units = trn_units_of(element);
    friction_law law = {.mu_static = trn_real(record, "mu_static"),
                        .mu_dynamic = trn_real(record, "mu_dynamic"),
                        .transition_speed =
                            trn_real(record, "stiction_trans_vel") * trn_real(record, "transition_vel_coef") / 1.5,
                        .stiffness = trn_real(record, "bristle_stiffness"),
                        .damping = trn_real(record, "damping_effects"),
                        .viscosity = trn_real(record, "viscous_effects"),
                        .load_factor = 1,
                        .effect = trn_keyword(record, "effect")};
    if (law.mu_static == 0) {
        law.load_factor = law.mu_dynamic > 0;
        law.mu_static = law.mu_dynamic = law.mu_dynamic > 0 ? law.mu_dynamic : 1;
    }
    if (law.effect == EFFECT_STICTION) {
        law.mu_dynamic = law.mu_static;
    }
    double creep = trn_real(record, "max_stiction_deform");
    if (creep > 0) {
        law.stiffness = fmax(law.stiffness, law.mu_static / creep);
    } else if (law.stiffness == 0) {
        law.stiffness = 1e5 * units->length;
    }
    if (!trn_given(record, "damping_effects")) {
        law.damping = sqrt(law.stiffness * units->length) / units->time;
    }
    return law;
}

// ---- Statics: with no speed to act on, the bristles are a spring from where they were, which slips at mu_static ----

static trn_term anchored(joint_friction *friction, trn_term term) {
    trn_element *element = friction->element;
    const char *name = trn_format(element->arena, "anchor %d", friction->anchors.count);
    anchor added = {.term = term, .cell = trn_kept_cells(element, name, 1, 0)};
    TRN_APPEND(element->arena, friction->anchors, added);
    return trn_cell(element->graph, added.cell);
}

static void move_anchors(trn_element *element, void *context) {
    const joint_friction *friction = context;
    for (int k = 0; trn_is_in_statics(element) && k < friction->anchors.count; k++) {
        *friction->anchors.items[k].cell = trn_value(element, friction->anchors.items[k].term);
    }
}

// The turn of a ball since it was anchored, in J's axes: half the sum of the cross products of I's axes then and now.
static trn_vec ball_turn(joint_friction *friction) {
    trn_vec turn = trn_vec_zero(friction->element->graph);
    for (int axis = 0; axis < 3; axis++) {
        trn_vec now = trn_in_marker(friction->joint->j, trn_frame_of(friction->joint->i)->axes.at[axis]);
        trn_vec then;
        for (int k = 0; k < 3; k++) {
            then.at[k] = anchored(friction, now.at[k]);
        }
        turn = trn_vec_add(turn, trn_cross(then, now));
    }
    return trn_vec_mul(trn_number(friction->element, 0.5), turn);
}

static trn_vec static_bristles(joint_friction *friction, const trn_bearing *bearing, trn_vec states) {
    trn_element *element = friction->element;
    trn_vec bristles = trn_vec_zero(element->graph);
    if (trn_keyword(element->record, "inactive") == INACTIVE_IN_STATICS) {
        return bristles;
    }
    trn_vec turn = bearing->slips[0].position == NULL ? ball_turn(friction) : bristles;
    for (int k = 0; k < bearing->slip_count; k++) {
        const trn_slip *slip = &bearing->slips[k];
        trn_term moved = slip->position ? trn_sub(slip->position, anchored(friction, slip->position)) : turn.at[k];
        bristles.at[k] =
            trn_add(anchored(friction, states.at[k]), trn_scale(friction->law.stiffness * slip->radius, moved));
    }
    trn_term limit = trn_number(element, friction->law.mu_static);
    return trn_vec_mul(trn_div(limit, trn_max(trn_magnitude(bristles), limit)), bristles);
}

// ---- The coefficient of friction, as a vector over a bearing's slips ----

// A joint that is already slipping starts with its bristles bent as in steady slip. Unbent ones would meet it with the
// coefficient s1 u, which can be in the hundreds.
static trn_term new_bristle(joint_friction *friction, trn_term speed, trn_term steady) {
    trn_element *element = friction->element;
    const trn_units *units = trn_units_of(element);
    const char *number = trn_format(element->arena, "%d", friction->bristles.count + 1);
    const char *name = trn_format(element->arena, "bristle %s", number);
    bristle added = {.integral =
                         trn_new_state(element, (trn_state_options){.name = name, .size = friction->law.mu_static}),
                     .offset = trn_kept_cells(element, trn_format(element->arena, "%s offset", name), 1, 0)};
    trn_term running = trn_add(added.integral, trn_cell(element->graph, added.offset));
    trn_term starting = trn_if_negative(trn_shift(speed, -1e-6 * units->time / units->length), running, steady);
    added.value = trn_if_negative(trn_cell(element->graph, friction->has_started), starting, running);
    trn_list_control_state(element, "FRICTION", number, running);
    TRN_APPEND(element->arena, friction->bristles, added);
    return added.value;
}

static void start_bristles(trn_element *element, void *context) {
    const joint_friction *friction = context;
    if (*friction->has_started > 0 || !trn_is_active(element) ||
        trn_context_of(element)->mode == TRN_MODE_INITIAL_CONDITIONS) {
        return;
    }
    for (int k = 0; k < friction->bristles.count && !trn_is_in_statics(element); k++) {
        const bristle *each = &friction->bristles.items[k];
        *each->offset = trn_value(element, trn_sub(each->value, each->integral));
    }
    *friction->has_started = 1;
}

static trn_vec lugre_coefficient(joint_friction *friction, const trn_bearing *bearing, trn_vec slip) {
    trn_element *element = friction->element;
    const friction_law *law = &friction->law;
    trn_vec states = trn_vec_zero(element->graph);
    double mu_dynamic = fmax(law->mu_dynamic, 1e-6 * law->mu_static);
    trn_term closeness = trn_exp(trn_scale(-1 / (law->transition_speed * law->transition_speed), trn_dot(slip, slip)));
    trn_term steady = trn_shift(trn_scale(law->mu_static - mu_dynamic, closeness), mu_dynamic);
    trn_term speed = trn_magnitude(slip);
    for (int k = 0; k < bearing->slip_count; k++) {
        states.at[k] = new_bristle(friction, speed, trn_mul(trn_div(steady, speed), slip.at[k]));
    }
    const bristle *bristles = friction->bristles.items + friction->bristles.count - bearing->slip_count;
    trn_vec bending = trn_vec_sub(slip, trn_vec_mul(trn_div(speed, steady), states));
    trn_vec settled = static_bristles(friction, bearing, states);
    trn_vec coefficient = states;
    for (int k = 0; k < bearing->slip_count; k++) {
        trn_set_rate(
            element, bristles[k].integral,
            trn_if_in_statics(element, trn_sub(settled.at[k], states.at[k]), trn_scale(law->stiffness, bending.at[k])));
        coefficient.at[k] = trn_add(states.at[k], trn_scale(law->damping, bending.at[k]));
    }
    return coefficient;
}

// With no bristles: mu_dynamic STEP(u, -vs, -1, vs, 1), along the slip.
static trn_vec sliding_coefficient(const joint_friction *friction, trn_vec slip) {
    const friction_law *law = &friction->law;
    trn_term speed = trn_scale(1 / law->transition_speed, trn_magnitude(slip));
    trn_term per_speed = trn_if_negative(trn_shift(speed, -1), trn_shift(trn_scale(-0.5, trn_square(speed)), 1.5),
                                         trn_div(trn_number(friction->element, 1), speed));
    return trn_vec_mul(trn_scale(law->mu_dynamic / law->transition_speed, per_speed), slip);
}

static void add_measure(joint_friction *friction, int measure, const trn_slip *slip, trn_term size) {
    trn_vec *total = &friction->measures[measure + slip->turns];
    *total = trn_vec_add(*total, trn_vec_mul(size, slip->direction));
}

static void add_bearing(joint_friction *friction, const trn_bearing *bearing) {
    trn_element *element = friction->element;
    const friction_law *law = &friction->law;
    trn_marker *i = friction->joint->i;
    trn_marker *j = friction->joint->j;
    trn_vec speeds = trn_vec_zero(element->graph);
    for (int k = 0; k < bearing->slip_count; k++) {
        const trn_slip *slip = &bearing->slips[k];
        trn_term speed =
            trn_dot(slip->turns ? trn_relative_spin(i, j) : trn_relative_velocity(i, j, j), slip->direction);
        add_measure(friction, SLIP_VELOCITY, slip, speed);
        speeds.at[k] = trn_scale(slip->radius, speed);
    }
    trn_vec dry = law->effect == EFFECT_SLIDING ? sliding_coefficient(friction, speeds)
                                                : lugre_coefficient(friction, bearing, speeds);
    for (int k = 0; k < bearing->slip_count; k++) {
        const trn_slip *slip = &bearing->slips[k];
        trn_term viscous = trn_scale(law->viscosity, speeds.at[k]);
        trn_term coefficient = trn_add(trn_scale(law->load_factor, dry.at[k]), viscous);
        trn_term load =
            trn_add(trn_mul(coefficient, slip->pressure), trn_scale(slip->preload / law->mu_static, dry.at[k]));
        const char *cap = slip->turns ? "max_friction_torque" : "max_friction_force";
        if (trn_given(element->record, cap)) {
            trn_term most = trn_number(element, trn_real(element->record, cap));
            load = trn_max(trn_neg(most), trn_min(load, most));
        }
        if (trn_is_active(element)) {
            add_measure(friction, COEFFICIENT, slip, coefficient);
            add_measure(friction, FORCE, slip, trn_neg(load));
        }
    }
}

static void build(trn_element *element) {
    joint_friction *friction = TRN_NEW(element->arena, joint_friction, 1);
    element->data = friction;
    *friction = (joint_friction){
        .element = element, .joint = trn_joint_of(trn_element_of(element, "joint_id")), .law = read_law(element)};
    if (friction->joint == NULL) {
        return;
    }
    for (int k = 0; k < MEASURE_COUNT; k++) {
        friction->measures[k] = trn_vec_zero(element->graph);
    }
    friction->has_started = trn_kept_cells(element, "has started", 1, -1);
    *friction->has_started = trn_is_active(element) ? *friction->has_started : -1;
    trn_bearing bearings[TRN_MOST_BEARINGS];
    int count = trn_find_bearings(element, friction->joint, bearings);
    for (int k = 0; k < count; k++) {
        add_bearing(friction, &bearings[k]);
    }
    trn_marker *i = friction->joint->i;
    trn_marker *j = friction->joint->j;
    trn_wrench load = {.force = friction->measures[FORCE], .torque = friction->measures[TORQUE]};
    trn_set_sides(element, (trn_marker *const[]){i, j}, 2);
    // The force runs along the line between the two origins, so it has no moment about J.
    trn_add_opposed_loads(element, i, j, load);
    trn_add_hook(element, TRN_HOOK_BEGIN, start_bristles, friction);
    trn_add_hook(element, TRN_HOOK_BEGIN, move_anchors, friction);
    trn_add_hook(element, TRN_HOOK_ACCEPT, move_anchors, friction);
}

static trn_term build_friction_function(const trn_call *call) {
    const trn_element *element = trn_element_argument(call, 0, "Force_JointFriction");
    int component = 0;
    if (element == NULL || !trn_integer_argument(call, 1, 1, 3 * MEASURE_COUNT, &component)) {
        return NULL;
    }
    const joint_friction *friction = element->data;
    if (friction->joint == NULL) {
        return trn_number(call->element, 0); // the joint has a fault
    }
    trn_marker *axes = call->count > 2 ? trn_marker_argument(call, 2) : friction->joint->j;
    return axes != NULL ? trn_in_marker(axes, friction->measures[(component - 1) / 3]).at[(component - 1) % 3] : NULL;
}

static const trn_function functions[] = {
    {"FRICTION", "id, comp[, rm]", 2, 3, build_friction_function, 0,
     "A Force_JointFriction, in the axes of rm or else of the joint's J marker. comp, in triples of x, y, z: 1 force "
     "on I, 4 torque on I, 7 coefficient of sliding, 10 coefficient of turning, 13 slip velocity, 16 slip spin."},
    {0},
};

static const trn_attribute attributes[] = {
    {.name = "joint_id",
     .type = TRN_REFERENCE,
     .required = true,
     .targets = TRN_JOINT_TAGS,
     .help = "A revolute, translational, cylindrical, spherical, universal or Hooke joint."},
    TRN_REAL_ATTRIBUTE("mu_static", "0.3", TRN_NOT_NEGATIVE, NULL, "The coefficient at breakaway."),
    TRN_REAL_ATTRIBUTE("mu_dynamic", "0.25", TRN_NOT_NEGATIVE, NULL, "The coefficient in fast sliding."),
    TRN_REAL_ATTRIBUTE("stiction_trans_vel", "0.1", TRN_POSITIVE, "length/time",
                       "The slip speed vs at which one gives way to the other."),
    TRN_REAL_ATTRIBUTE("transition_vel_coef", "1.5", TRN_POSITIVE, NULL,
                       "As in Adams: vs is multiplied by this over 1.5."),
    TRN_REAL_ATTRIBUTE("bristle_stiffness", NULL, TRN_NOT_NEGATIVE, "1/length",
                       "s0. Without it or max_stiction_deform, 100 per millimetre."),
    TRN_REAL_ATTRIBUTE("max_stiction_deform", NULL, TRN_NOT_NEGATIVE, "length",
                       "The largest creep while stuck: s0 is at least mu_static divided by this."),
    TRN_REAL_ATTRIBUTE("damping_effects", NULL, TRN_NOT_NEGATIVE, "time/length",
                       "s1, the damping while stuck. Without it, sqrt(s0 / (1 m/s^2))."),
    TRN_REAL_ATTRIBUTE("viscous_effects", "0", TRN_NOT_NEGATIVE, "time/length", "s2, the viscous term."),
    TRN_REAL_ATTRIBUTE("max_friction_force", NULL, TRN_NOT_NEGATIVE, "force", "A cap on the force."),
    TRN_REAL_ATTRIBUTE("max_friction_torque", NULL, TRN_NOT_NEGATIVE, "force*length",
                       "A cap on the torque about each axis."),
    {.name = "effect",
     .type = TRN_KEYWORD,
     .fallback = "ALL",
     .choices = "ALL STICTION SLIDING",
     .help =
         "STICTION: mu_static at every speed. SLIDING: no bristles, and mu_dynamic comes in along a STEP up to vs."},
    {.name = "inactive",
     .type = TRN_KEYWORD,
     .fallback = "NONE",
     .choices = "NONE STATIC",
     .help = "STATIC: no friction in static and quasi-static analysis."},
    {0},
};

const trn_kind trn_joint_friction_kind = {
    .schema = {.tag = "Force_JointFriction",
               .help =
                   "LuGre friction in a joint, pressed by the joint's own reaction N. With slip speed u and bristle "
                   "deflection z: z' = u - s0 |u| z / g, g = mu_dynamic + (mu_static - mu_dynamic) exp(-(u / vs)^2), "
                   "and friction = -N (s0 z + s1 z' + s2 u).",
               .tables = {attributes, trn_bearing_attributes}},
    .build = build,
    .keywords = "FRICTION FORCE",
    .functions = functions,
};
