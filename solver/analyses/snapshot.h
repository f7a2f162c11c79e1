// A copy of the system's state and time. It does not hold the counts of turns, which follow by themselves if no angle
// has moved half a turn.
#ifndef TRN_SOLVER_ANALYSES_SNAPSHOT_H
#define TRN_SOLVER_ANALYSES_SNAPSHOT_H

#include "solver/system/system.h"

typedef struct {
    double time;
    double *values;
} trn_snapshot;

trn_snapshot trn_snapshot_create(trn_arena *arena, const trn_system *system); // of the present state
void trn_snapshot_take(trn_snapshot *snapshot, const trn_system *system);
void trn_snapshot_restore(const trn_snapshot *snapshot, trn_system *system);

#endif
