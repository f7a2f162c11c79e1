// Constraint_Gear: at the origin p of the CV marker, two gears have the same speed along its z axis. A turn of a joint
// moves p by (zJ x (p - rJ)) . z for each radian, and a slide by zJ . z for each unit of length.
#include "elements/body.h"
#include "elements/joints/joint.h"
#include "elements/registry.h"

static const double NO_LEVER = 1e-9;

static const trn_attribute attributes[] = {
    {.name = "joint1_id",
     .type = TRN_REFERENCE,
     .required = true,
     .targets = TRN_JOINT_TAGS,
     .help = "The revolute, translational or cylindrical joint of the first gear"},
    {.name = "joint2_id",
     .type = TRN_REFERENCE,
     .required = true,
     .targets = TRN_JOINT_TAGS,
     .help = "That of the second"},
    TRN_MARKER_ATTRIBUTE("cv_marker_id", true, "On the housing, at the pitch point, with z along the teeth's motion"),
    {0},
};

typedef struct {
    trn_marker *marker; // the joint's, on the gear
    trn_term travel;    // of its teeth past the CV marker; NULL if the joint is not on the housing
    trn_term speed;     // of its teeth
} gear;

static double tooth_travel_per_unit(const trn_axis *axis, const trn_pose *pitch_point) {
    const trn_pose *shaft = trn_input_pose(axis->j);
    if (axis->freedom == TRN_SLIDE) {
        return trn_dot3(shaft->axes[2], pitch_point->axes[2]);
    }
    double arm[3];
    double motion[3];
    trn_sub3(pitch_point->position, shaft->position, arm);
    trn_cross3(shaft->axes[2], arm, motion);
    return trn_dot3(motion, pitch_point->axes[2]);
}

// The teeth's travel, as the joint's I moves relative to its J. NULL after reporting a fault.
static trn_term tooth_travel(trn_element *element, const char *attribute, trn_joint *joint, trn_marker *pitch_point) {
    const trn_axis *axes[] = {trn_joint_axis(joint, TRN_SLIDE), trn_joint_axis(joint, TRN_TURN)};
    if (!axes[0] && !axes[1]) {
        trn_error(element, attribute, "joint %d is %s; use a revolute, translational or cylindrical one",
                  joint->element->record->id, trn_joint_type_name(joint->type));
        return NULL;
    }
    trn_term travel = trn_number(element, 0);
    for (int k = 0; k < TRN_COUNT(axes); k++) {
        double factor = axes[k] ? tooth_travel_per_unit(axes[k], trn_input_pose(pitch_point)) : 0;
        if (fabs(factor) > NO_LEVER * (k == TRN_TURN ? trn_typical_length(element) : 1)) {
            travel = trn_add(travel, trn_scale(factor, trn_axis_travel(axes[k])));
        }
    }
    if (trn_is_constant(travel, NULL)) {
        trn_error(element, "cv_marker_id",
                  "joint %d moves nothing along the z axis of marker %d; put the marker at the pitch point, with z "
                  "along the teeth's motion",
                  joint->element->record->id, trn_marker_id(pitch_point));
        return NULL;
    }
    return travel;
}

static bool read_gear(trn_element *element, const char *attribute, trn_marker *pitch_point, gear *wheel) {
    trn_joint *joint = trn_joint_of(trn_element_of(element, attribute));
    trn_term travel = joint ? tooth_travel(element, attribute, joint, pitch_point) : NULL;
    if (!travel) {
        return false;
    }
    const trn_body *housing = trn_body_of(pitch_point);
    if (trn_body_of(joint->i) == housing) {
        *wheel = (gear){.marker = joint->j, .travel = trn_neg(travel)};
    } else if (trn_body_of(joint->j) == housing) {
        *wheel = (gear){.marker = joint->i, .travel = travel};
    } else {
        *wheel = (gear){.marker = trn_body_of(joint->i)->is_ground ? joint->j : joint->i};
    }
    const trn_frame *frame = trn_frame_of(wheel->marker);
    const trn_frame *teeth = trn_frame_of(pitch_point);
    trn_vec arm = trn_vec_sub(teeth->position, frame->position);
    wheel->speed = trn_dot(trn_vec_add(frame->velocity, trn_cross(frame->spin, arm)), teeth->axes.z);
    return true;
}

static void build(trn_element *element) {
    trn_marker *pitch_point = trn_marker_of(element, "cv_marker_id");
    gear first;
    gear second;
    bool has_first = read_gear(element, "joint1_id", pitch_point, &first);
    if (!read_gear(element, "joint2_id", pitch_point, &second) || !has_first ||
        !trn_require_two_bodies(element, first.marker, second.marker)) {
        return;
    }
    trn_marker *const sides[] = {first.marker, second.marker};
    trn_set_sides(element, sides, 2);

    // A joint that is not on the housing, as a sun gear's on ground, does not count the teeth that pass; the speeds do.
    trn_term slip = trn_sub(first.speed, second.speed);
    trn_term residual = first.travel && second.travel ? trn_sub(first.travel, second.travel) : slip;
    trn_add_constraint(element, (trn_constraint){.residual = residual, .speed = slip});
}

const trn_kind trn_gear_kind = {
    .schema = {.tag = "Constraint_Gear",
               .help = "Two gears, or a gear and a rack, have the same speed along the z axis of the CV marker, at its "
                       "origin; that sets the ratio. The tooth force acts there, and loads both joints.",
               .tables = {attributes, trn_constraint_attributes}},
    .build = build,
    .keywords = "GEAR",
    .load_functions = "GEAR",
};
