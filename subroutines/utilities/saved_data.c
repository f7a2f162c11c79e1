// A routine's data that is saved with the model.
#include "subroutines/utilities/support.h"

void c_savpar(int id, const double *rpar, int nsize, int *info) {
    trn_invocation *call = trn_caller();
    *info = call && nsize >= 0 ? 0 : -1;
    if (call && nsize >= 0) {
        call->host->keep(call->context, id, (trn_numbers){rpar, nsize});
    }
}

void c_relpar(int id, double *rpar, int *nsize, int *info) {
    trn_invocation *call = trn_caller();
    trn_numbers numbers = {0};
    *info = call && call->host->recall(call->context, id, &numbers) ? 0 : -1;
    *nsize = numbers.count;
    for (int k = 0; k < numbers.count; k++) {
        rpar[k] = numbers.items[k];
    }
}

static void write_number(double number) {
    trn_invocation *call = trn_caller();
    if (call && call->purpose == TRN_TO_SAVE) {
        call->host->write_stream(call->context, number);
    }
}

static double read_number(void) {
    trn_invocation *call = trn_caller();
    double number = 0;
    if (call && !call->host->read_stream(call->context, &number)) {
        trn_abandon(call, "read more data than it had saved; unserialize only when iflag is 9, in the order of saving");
    }
    return number;
}

#define DEFINE_STREAM(name, type)                                                                                      \
    void c_adams_serialize_##name(const type data[], int count) {                                                      \
        for (int k = 0; k < count; k++) {                                                                              \
            write_number(data[k]);                                                                                     \
        }                                                                                                              \
    }                                                                                                                  \
    void c_adams_unserialize_##name(type data[], int count) {                                                          \
        for (int k = 0; k < count; k++) {                                                                              \
            data[k] = (type)read_number();                                                                             \
        }                                                                                                              \
    }
DEFINE_STREAM(integers, int)
DEFINE_STREAM(doubles, double)
DEFINE_STREAM(characters, char)
