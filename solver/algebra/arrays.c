#include "solver/algebra/arrays.h"

#include "elements/formula/lanes.h"

#include <math.h>

#define LANES_AT(array, k) (*(trn_loose_lanes *)((array) + (k)))

TRN_VECTORISED void trn_subtract(const double *a, const double *b, double *difference, int count) {
    int k = 0;
    for (; k + TRN_LANES <= count; k += TRN_LANES) {
        LANES_AT(difference, k) = LANES_AT(a, k) - LANES_AT(b, k);
    }
    for (; k < count; k++) {
        difference[k] = a[k] - b[k];
    }
}

TRN_VECTORISED void trn_divide(const double *a, const double *b, double *quotient, int count) {
    int k = 0;
    for (; k + TRN_LANES <= count; k += TRN_LANES) {
        LANES_AT(quotient, k) = LANES_AT(a, k) / LANES_AT(b, k);
    }
    for (; k < count; k++) {
        quotient[k] = a[k] / b[k];
    }
}

TRN_VECTORISED void trn_invert(const double *values, double *inverse, int count) {
    int k = 0;
    for (; k + TRN_LANES <= count; k += TRN_LANES) {
        LANES_AT(inverse, k) = 1 / LANES_AT(values, k);
    }
    for (; k < count; k++) {
        inverse[k] = 1 / values[k];
    }
}

TRN_VECTORISED void trn_combine(int term_count, const double *factors, const double *const *terms, double *sum,
                                int count) {
    int k = 0;
    for (; k + 2 * TRN_LANES <= count; k += 2 * TRN_LANES) {
        trn_lanes first = factors[0] * LANES_AT(terms[0], k);
        trn_lanes second = factors[0] * LANES_AT(terms[0], k + TRN_LANES);
        for (int n = 1; n < term_count; n++) {
            first += factors[n] * LANES_AT(terms[n], k);
            second += factors[n] * LANES_AT(terms[n], k + TRN_LANES);
        }
        LANES_AT(sum, k) = first;
        LANES_AT(sum, k + TRN_LANES) = second;
    }
    for (; k < count; k++) {
        double entry = factors[0] * terms[0][k];
        for (int n = 1; n < term_count; n++) {
            entry += factors[n] * terms[n][k];
        }
        sum[k] = entry;
    }
}

TRN_VECTORISED bool trn_all_finite(const double *values, int count) {
    trn_lanes zeros = {0};
    int k = 0;
    for (; k + TRN_LANES <= count; k += TRN_LANES) {
        zeros += 0 * LANES_AT(values, k);
    }
    double zero = trn_lane_sum(&zeros);
    for (; k < count; k++) {
        zero += 0 * values[k];
    }
    return zero == 0;
}

// Without their signs, numbers have the order of their bits, and NaN comes last.
TRN_VECTORISED double trn_largest_product(const double *a, const double *b, int count) {
    trn_lane_mask largest = {0};
    int k = 0;
    for (; k + TRN_LANES <= count; k += TRN_LANES) {
        trn_lane_mask size = (trn_lane_mask)(LANES_AT(a, k) * LANES_AT(b, k)) & 0x7FFFFFFFFFFFFFFFLL;
        trn_lane_mask is_smaller = (size - largest) >> 63;
        largest = (largest & is_smaller) | (size & ~is_smaller);
    }
    double result = 0;
    for (int lane = 0; lane < TRN_LANES + count - k; lane++) {
        int at = k + lane - TRN_LANES;
        double size = lane < TRN_LANES ? ((trn_lanes)largest)[lane] : fabs(a[at] * b[at]);
        result = size <= result ? result : isnan(size) ? INFINITY : size;
    }
    return result;
}

TRN_VECTORISED void trn_invert_bounds(const double *absolute, const double *relative, const double *values,
                                      double *inverse, int count) {
    int k = 0;
    for (; k + TRN_LANES <= count; k += TRN_LANES) {
        trn_lanes size = (trn_lanes)((trn_lane_mask)LANES_AT(values, k) & 0x7FFFFFFFFFFFFFFFLL);
        LANES_AT(inverse, k) = 1 / (LANES_AT(absolute, k) + LANES_AT(relative, k) * size);
    }
    for (; k < count; k++) {
        inverse[k] = 1 / (absolute[k] + relative[k] * fabs(values[k]));
    }
}
