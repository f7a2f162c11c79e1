// Hints. Told that no partials are needed, a routine skips them; any that come all the same are dropped.
#include "subroutines/utilities/support.h"

void c_adams_needs_partials(int *flag) {
    *flag = 0;
}

void c_syspar(const char *name, const int *ipar, int nsize, const double *partials, int count, int *errflg) {
    (void)name, (void)ipar, (void)nsize, (void)partials, (void)count;
    *errflg = 0;
}

#define DEFINE_PARTIAL_HINTS(name)                                                                                     \
    void c_gsepar_##name(const double *partials, int size) {                                                           \
        (void)partials, (void)size;                                                                                    \
    }                                                                                                                  \
    void c_gsemap_##name(int row, int column) {                                                                        \
        (void)row, (void)column;                                                                                       \
    }
DEFINE_PARTIAL_HINTS(x)
DEFINE_PARTIAL_HINTS(xdot)
DEFINE_PARTIAL_HINTS(u)

void c_adams_declare_threadsafe(void) {
}

void c_adams_smp_group(int group) {
    (void)group;
}

void c_get_thread_index(int *index) {
    *index = 0;
}

void c_get_nthread(int *count) {
    *count = 1;
}
