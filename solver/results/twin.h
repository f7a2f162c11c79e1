// Linux lengthens a file page by page, and ends a write between two pages when its process is killed, which is most
// often within a row. So a write that crosses a page goes to a twin, NAME.trunnion-twin, and the two files then
// exchange their names. The file that users see changes only in steps that a kill cannot divide.
#ifndef TRN_SOLVER_RESULTS_TWIN_H
#define TRN_SOLVER_RESULTS_TWIN_H

#include "solver/results/file.h"

// The twin is made when it is first needed. If it cannot be made or shown, the file grows in place from then on.
void trn_allow_twin(trn_file *file);

// Each of these accepts a file that has no twin.
int trn_descriptor_for_append(trn_file *file, size_t count); // the file's own, or the twin's
void trn_show_twin(trn_file *file);                          // if it is ahead; the file's descriptor then changes
void trn_end_twin(trn_file *file);                           // shows it, and removes the other of the two

void trn_remove_stray_twin(trn_arena *arena, const char *path); // that of a run which was killed

#endif
