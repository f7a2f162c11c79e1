// Tables that are read against time.
#ifndef TRN_ELEMENTS_DATA_PACING_H
#define TRN_ELEMENTS_DATA_PACING_H

#include "elements/element.h"

// If `x` depends on the time alone, keeps the steps so short that one ends between every two of the points.
// A pulse in the table then cannot be stepped over. The points must outlive the model.
void trn_visit_every_interval(trn_element *element, const double *points, int count, trn_term x);

#endif
