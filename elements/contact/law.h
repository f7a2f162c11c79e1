// The force laws of Force_Contact: as terms for closed forms, and on numbers for all other shapes.
#ifndef TRN_ELEMENTS_CONTACT_LAW_H
#define TRN_ELEMENTS_CONTACT_LAW_H

#include "elements/routine.h"

typedef enum { TRN_IMPACT_LAW, TRN_POISSON_LAW, TRN_VOLUME_LAW, TRN_USER_LAW } trn_normal_law;

typedef struct {
    trn_normal_law normal;
    double stiffness, exponent; // the elastic force is stiffness depth^exponent, and for VOLUME that times the area
    double damping, full_depth;
    double hysteresis, changeover_speed; // of POISSON
    double deepest;                      // beyond which there is no force; may be infinite

    double static_coefficient, dynamic_coefficient; // both 0 without friction
    double stiction_speed, friction_speed;
    bool is_frictionless_in_statics;

    trn_routine *normal_routine, *friction_routine; // or NULL
} trn_contact_law;

extern const trn_attribute trn_contact_law_attributes[];

bool trn_read_contact_law(trn_element *element, trn_contact_law *law); // false after reporting a fault

// The normal law from penalty, restitution_coef and normal_trans_vel, which Force_PTdSF has too.
void trn_read_poisson_law(trn_element *element, trn_contact_law *law);

static inline bool trn_has_coulomb_friction(const trn_contact_law *law) {
    return law->static_coefficient > 0 || law->dynamic_coefficient > 0;
}

// `rate` is positive while the overlap deepens.
double trn_normal_force(const trn_contact_law *law, double depth, double rate, double area);
trn_term trn_normal_force_term(const trn_contact_law *law, trn_term depth, trn_term rate, trn_term area);

// The coefficient of friction over the speed of slip, from the square of that speed. It is smooth at rest.
double trn_friction_per_speed(const trn_contact_law *law, const trn_element *element, double speed_squared);
trn_term trn_friction_per_speed_term(const trn_contact_law *law, trn_element *element, trn_term speed_squared);

#endif
