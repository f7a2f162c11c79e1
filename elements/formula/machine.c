// Runs a compiled program. One instruction serves eight instances, which hides the cost of interpreting it.
#include "elements/formula/machine.h"

#include <math.h>

#define REGISTER(offset) (*(trn_lanes *)(registers + (offset)))
#define OPERAND(k) REGISTER(instruction->operands[k])
#define EACH_LANE _Pragma("GCC unroll 8")

// Once for each lane that has an instance.
static void call_native(const trn_native_call *call, const char *registers, int filled) {
    const trn_native *native = call->native;
    for (int lane = 0; lane < filled; lane++) {
        for (int k = 0; k < native->input_count; k++) {
            call->inputs[k] = REGISTER(call->registers[k])[lane];
        }
        native->evaluate(native, call->inputs, call->outputs);
        for (int k = 0; call->lanes && k < native->output_count; k++) {
            call->lanes[k][lane] = call->outputs[k];
        }
    }
}

static void compute_each(const trn_instruction *instruction, char *registers, int lane_count) {
    for (int lane = 0; lane < lane_count; lane++) {
        REGISTER(instruction->result)
        [lane] = trn_compute(instruction->code, OPERAND(0)[lane], OPERAND(1)[lane], OPERAND(2)[lane]);
    }
}

TRN_INLINE bool all_lanes(const trn_lane_mask *mask, int lane_count) {
    if (lane_count == 1) {
        return (*mask)[0];
    }
    long long all = -1;
    for (int lane = 0; lane < TRN_LANES; lane++) {
        all &= (*mask)[lane];
    }
    return all;
}

// Bushings' angles are nearly always small, and then the series is exact to rounding: |t| < 1/8, so t^16/17 < 3e-16.
TRN_INLINE void arc_tangent(const trn_instruction *instruction, char *registers, int lane_count) {
    trn_lanes t = OPERAND(0) / OPERAND(1);
    trn_lanes s = t * t;
    trn_lane_mask small = (OPERAND(1) > 0) & (s < 1.0 / 64);
    if (!all_lanes(&small, lane_count)) {
        compute_each(instruction, registers, lane_count);
        return;
    }
    trn_lanes s2 = s * s;
    trn_lanes low = (1 - s * (1.0 / 3)) + s2 * (1.0 / 5 - s * (1.0 / 7));
    trn_lanes high = (1.0 / 9 - s * (1.0 / 11)) + s2 * (1.0 / 13 - s * (1.0 / 15));
    REGISTER(instruction->result) = t * (low + s2 * s2 * high);
}

TRN_INLINE void unwrap(const trn_instruction *instruction, char *registers, int lane_count) {
    trn_lanes gap = OPERAND(1) - OPERAND(0);
    trn_lane_mask near = gap * gap < 9;
    if (all_lanes(&near, lane_count)) {
        REGISTER(instruction->result) = OPERAND(0);
    } else {
        compute_each(instruction, registers, lane_count);
    }
}

// One batch's share of a program's tables.
typedef struct {
    double **anchors;
    const trn_lanes *parameters;
} batch_data;

TRN_INLINE void fetch_group(const trn_program *program, const trn_instruction *instruction, const batch_data *next) {
    double **anchors = next->anchors + (size_t)instruction->operands[0] * TRN_LANES;
    __builtin_prefetch(anchors + (size_t)program->group_ends[TRN_ADDITIONS] * TRN_LANES);
    EACH_LANE for (int lane = 0; lane < TRN_LANES; lane++) {
        __builtin_prefetch(anchors[lane] + instruction->operands[1]);
    }
}

TRN_INLINE void fetch_parameters(const trn_instruction *instruction, const batch_data *next) {
    EACH_LANE for (int k = 0; k < TRN_LANES; k++) {
        __builtin_prefetch(next->parameters + instruction->operands[0] + k);
    }
}

TRN_INLINE void execute(const trn_program *program, int lane_count, int filled, const batch_data *next) {
    char *registers = (char *)program->registers;
    const trn_lanes zero = {0};
    for (const trn_instruction *instruction = program->instructions;; instruction++) {
        trn_lanes *result = &REGISTER(instruction->result);
        switch (instruction->code) {
        case TRN_OP_NEG:
            *result = -OPERAND(0);
            break;
        case TRN_OP_ADD:
            *result = OPERAND(0) + OPERAND(1);
            break;
        case TRN_OP_SUB:
            *result = OPERAND(0) - OPERAND(1);
            break;
        case TRN_OP_MUL:
            *result = OPERAND(0) * OPERAND(1);
            break;
        case TRN_OP_DIV:
            *result = OPERAND(0) / OPERAND(1);
            break;
        case TRN_CODE_MUL_ADD:
            *result = OPERAND(0) * OPERAND(1) + OPERAND(2);
            break;
        case TRN_CODE_MUL_SUB:
            *result = OPERAND(0) * OPERAND(1) - OPERAND(2);
            break;
        case TRN_CODE_SUB_MUL:
            *result = OPERAND(2) - OPERAND(0) * OPERAND(1);
            break;
        case TRN_CODE_DOT2:
            *result = OPERAND(0) * OPERAND(1) + OPERAND(2) * OPERAND(3);
            break;
        case TRN_CODE_CROSS:
            *result = OPERAND(0) * OPERAND(1) - OPERAND(2) * OPERAND(3);
            break;
        case TRN_CODE_DOT3:
            *result = OPERAND(0) * OPERAND(1) + OPERAND(2) * OPERAND(3) + OPERAND(4) * OPERAND(5);
            break;
        case TRN_OP_CHAIN:
            *result = TRN_BLEND((OPERAND(0) == 0) | (OPERAND(1) == 0), zero, OPERAND(0) * OPERAND(1));
            break;
        case TRN_OP_SELECT: // a test that is NaN passes through
            *result = TRN_BLEND(OPERAND(0) < 0, OPERAND(1), TRN_BLEND(OPERAND(0) >= 0, OPERAND(2), OPERAND(0)));
            break;
        case TRN_OP_SQRT:
            for (int lane = 0; lane < lane_count; lane++) {
                (*result)[lane] = sqrt(OPERAND(0)[lane]);
            }
            break;
        case TRN_OP_ATAN2:
            arc_tangent(instruction, registers, lane_count);
            break;
        case TRN_OP_UNWRAP:
            unwrap(instruction, registers, lane_count);
            break;
        case TRN_OP_CALL:
            call_native(&program->calls[instruction->operands[0]], registers, filled);
            break;
        case TRN_OP_OUTPUT: {
            const trn_native_call *call = &program->calls[instruction->operands[0]];
            if (lane_count == 1) {
                *result = zero + call->outputs[instruction->operands[1]];
            } else {
                *result = call->lanes[instruction->operands[1]];
            }
            break;
        }
        case TRN_CODE_FETCH_GROUP:
            fetch_group(program, instruction, next);
            break;
        case TRN_CODE_FETCH_PARAMETERS:
            fetch_parameters(instruction, next);
            break;
        case TRN_CODE_END:
            return;
        default:
            compute_each(instruction, registers, lane_count);
        }
    }
}

TRN_INLINE void run_single(const trn_program *program) {
    const char *registers = (const char *)program->registers;
    const int *ends = program->group_ends;
    const trn_lanes zero = {0};
    for (int k = 0; k < ends[TRN_LOADS]; k++) {
        program->registers[k] = zero + *program->anchors[k];
    }
    execute(program, 1, 1, &(batch_data){program->anchors, program->parameters});
    for (int k = ends[TRN_LOADS]; k < ends[TRN_ADDITIONS]; k++) {
        double *target = program->anchors[k];
        *target = REGISTER(program->moves[k].reg)[0] + (k < ends[TRN_ASSIGNMENTS] ? 0 : *target);
    }
}

// These two move only the first `width` lanes, so that a short last batch costs less.
TRN_INLINE void gather(const trn_program *program, double **anchors, int width) {
    char *registers = (char *)program->registers;
    const trn_group *end = program->groups + program->group_ends[TRN_LOADS];
    for (const trn_group *group = program->groups; group < end; group++, anchors += TRN_LANES) {
        const double *from[TRN_LANES];
        EACH_LANE for (int lane = 0; lane < TRN_LANES; lane++) {
            from[lane] = anchors[lane < width ? lane : width - 1];
        }
        for (const trn_move *move = group->moves, *last = move + group->count; move < last; move++) {
            int at = move->offset;
            REGISTER(move->reg) = (trn_lanes){from[0][at], from[1][at], from[2][at], from[3][at],
                                              from[4][at], from[5][at], from[6][at], from[7][at]};
        }
    }
}

TRN_INLINE void scatter(const trn_program *program, trn_transfer transfer, double **anchors, int width) {
    const char *registers = (const char *)program->registers;
    const trn_group *end = program->groups + program->group_ends[transfer];
    anchors += (size_t)program->group_ends[transfer - 1] * TRN_LANES;
    for (const trn_group *group = program->groups + program->group_ends[transfer - 1]; group < end; group++) {
        double *to[TRN_LANES];
        EACH_LANE for (int lane = 0; lane < width; lane++) {
            to[lane] = anchors[lane];
        }
        anchors += TRN_LANES;
        for (const trn_move *move = group->moves, *last = move + group->count; move < last; move++) {
            const double *values = (const double *)(registers + move->reg);
            int at = move->offset;
            EACH_LANE for (int lane = 0; lane < width; lane++) {
                to[lane][at] = transfer == TRN_ADDITIONS ? to[lane][at] + values[lane] : values[lane];
            }
        }
    }
}

TRN_INLINE void run_batches(const trn_program *program) {
    char *registers = (char *)program->registers;
    batch_data next = {program->anchors, program->parameters};
    for (int left = program->instance_count; left > 0; left -= TRN_LANES) {
        const batch_data batch = next;
        if (left > TRN_LANES) {
            next.anchors += (size_t)program->group_ends[TRN_ADDITIONS] * TRN_LANES;
            next.parameters += program->parameter_count;
        }
        if (left > TRN_LANES / 2) {
            gather(program, batch.anchors, TRN_LANES);
        } else {
            gather(program, batch.anchors, TRN_LANES / 2);
        }
        for (int k = 0, count = program->parameter_count; k < count; k++) {
            REGISTER(program->parameter_registers[k]) = batch.parameters[k];
        }
        execute(program, TRN_LANES, left < TRN_LANES ? left : TRN_LANES, &next);
        if (left > TRN_LANES / 2) {
            scatter(program, TRN_ASSIGNMENTS, batch.anchors, TRN_LANES);
            scatter(program, TRN_ADDITIONS, batch.anchors, TRN_LANES);
        } else {
            scatter(program, TRN_ASSIGNMENTS, batch.anchors, TRN_LANES / 2);
            scatter(program, TRN_ADDITIONS, batch.anchors, TRN_LANES / 2);
        }
    }
}

TRN_VECTORISED static void run(const trn_program *program) {
    if (program->instance_count == 1) {
        run_single(program);
    } else {
        run_batches(program);
    }
}

void trn_program_run(const trn_program *program) {
    run(program);
}
