// What a model is made of and how it hangs together, for `trunnion check`.
#ifndef TRN_SOLVER_COMMANDS_OVERVIEW_H
#define TRN_SOLVER_COMMANDS_OVERVIEW_H

#include "solver/system/system.h"

typedef TRN_LIST(const trn_body *) trn_body_list;

// A set of bodies and shafts whose motion affects no other.
typedef struct {
    const trn_element *first;
    int count;
} trn_machine;

typedef struct {
    trn_body_list bodies; // the moving ones
    int shaft_count;
    double mass;
    double centre[3]; // of that mass, at the present state
    int loop_count;   // independent closed chains of constraints, through the ground too

    TRN_LIST(trn_machine) machines;
    trn_body_list held_by_forces; // no chain of constraints leads from these to the ground, but forces do
    trn_body_list unconnected;    // nothing does
} trn_overview;

// In the model's arena.
trn_overview trn_overview_of(trn_system *system);

#endif
