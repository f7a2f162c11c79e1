// Every length up to a few vectors, so that each kind of remainder is met.
#include "solver/algebra/arrays.h"
#include "tests/support/support.h"

enum { LONGEST = 40 };

Test(arrays, a_combination_reaches_each_entry_and_no_further) {
    double ramp[LONGEST + 1];
    double squares[LONGEST + 1];
    for (int count = 0; count <= LONGEST; count++) {
        for (int k = 0; k <= LONGEST; k++) {
            ramp[k] = k;
            squares[k] = k * k;
        }
        trn_combine(2, (double[]){2, -3}, (const double *[]){squares, ramp}, squares, count);
        for (int k = 0; k <= LONGEST; k++) {
            cr_expect_eq(squares[k], k < count ? 2 * k * k - 3 * k : k * k);
        }
    }
}

Test(arrays, the_largest_product_and_a_bad_number_are_found_in_any_place) {
    const double bad[] = {NAN, INFINITY, -INFINITY};
    double values[LONGEST];
    double weights[LONGEST];
    for (int count = 1; count <= LONGEST; count++) {
        for (int place = 0; place < count; place++) {
            for (int k = 0; k < count; k++) {
                values[k] = k == place ? -3 : sin(k);
                weights[k] = 2;
            }
            cr_expect(trn_all_finite(values, count));
            cr_expect_eq(trn_largest_product(values, weights, count), 6);
            for (int k = 0; k < TRN_COUNT(bad); k++) {
                values[place] = bad[k];
                cr_expect_not(trn_all_finite(values, count));
                cr_expect_eq(trn_largest_product(values, weights, count), INFINITY);
            }
        }
    }
}
