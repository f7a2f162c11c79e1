#include "solver/analyses/snapshot.h"

#include <string.h>

trn_snapshot trn_snapshot_create(trn_arena *arena, const trn_system *system) {
    int count = system->position_count + system->velocity_count + system->size;
    trn_snapshot snapshot = {.values = TRN_NEW(arena, double, count)};
    trn_snapshot_take(&snapshot, system);
    return snapshot;
}

void trn_snapshot_take(trn_snapshot *snapshot, const trn_system *system) {
    size_t count = (size_t)system->position_count + (size_t)system->velocity_count;
    snapshot->time = system->model->context->time;
    memcpy(snapshot->values, system->position, count * sizeof(double));
    memcpy(snapshot->values + count, system->acceleration, (size_t)system->size * sizeof(double));
}

void trn_snapshot_restore(const trn_snapshot *snapshot, trn_system *system) {
    size_t count = (size_t)system->position_count + (size_t)system->velocity_count;
    system->model->context->time = snapshot->time;
    memcpy(system->position, snapshot->values, count * sizeof(double));
    memcpy(system->acceleration, snapshot->values + count, (size_t)system->size * sizeof(double));
    trn_system_place(system);
}
