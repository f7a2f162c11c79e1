// The sweeps that factor and solve a saddle system. Each kernel is written once and compiled for every block size.
#include "solver/algebra/saddle_layout.h"

#define FOR_SIZE(size, kernel, ...)                                                                                    \
    switch (size) {                                                                                                    \
    case 1:                                                                                                            \
        kernel(1, __VA_ARGS__);                                                                                        \
        break;                                                                                                         \
    case 2:                                                                                                            \
        kernel(2, __VA_ARGS__);                                                                                        \
        break;                                                                                                         \
    case 3:                                                                                                            \
        kernel(3, __VA_ARGS__);                                                                                        \
        break;                                                                                                         \
    case 4:                                                                                                            \
        kernel(4, __VA_ARGS__);                                                                                        \
        break;                                                                                                         \
    case 5:                                                                                                            \
        kernel(5, __VA_ARGS__);                                                                                        \
        break;                                                                                                         \
    default:                                                                                                           \
        kernel(TRN_WIDEST_BLOCK, __VA_ARGS__);                                                                         \
    }
#define UNROLLED _Pragma("GCC unroll 6")
#define PACKED(values, size, column) (*(trn_loose_lanes *)((values) + (ptrdiff_t)(size) * (column)))

// Below this share of the diagonal, a pivot is rounding.
static const double least_pivot = 1e-14;

enum { DOUBLES_IN_LINE = 8, AHEAD = 512 };

// G and the factors lie in the sweep's order, so the next to be needed are a fixed way ahead, or behind.
TRN_INLINE void fetch(const double *values, int count, ptrdiff_t way) {
    UNROLLED for (int k = 0; k < count; k += DOUBLES_IN_LINE) {
        __builtin_prefetch(values + way + k);
    }
}

TRN_INLINE double *entries_of(const trn_saddle *saddle, const trn_saddle_node *node, double *f, double *g) {
    return node->first < saddle->row_count ? g + node->first : f + (node->first - saddle->row_count);
}

// target += left x right', where `right` has `count` rows and its columns are `stride` apart.
TRN_INLINE void add_product(int size, const trn_lanes *left, const double *right, ptrdiff_t stride, int count,
                            trn_lanes *target) {
    for (int column = 0; column < count; column++) {
        trn_lanes sum = target[column];
        UNROLLED for (int k = 0; k < size; k++) {
            sum += left[k] * right[k * stride + column];
        }
        target[column] = sum;
    }
}

// S += G W^-1 G', and the right side += G W^-1 f
TRN_INLINE void eliminate_body(int width, const trn_saddle *saddle, const trn_saddle_body *body, unsigned work,
                               const double *f, const int **target) {
    const double *inverse_weights = saddle->inverse_weights + body->first;
    for (int row = 0; row < body->link_count; row++) {
        const trn_saddle_link *link = &body->links[row];
        const double *values = saddle->gradients + link->values;
        trn_front *front = trn_front_at(saddle, link->front);
        trn_lanes weighed[TRN_WIDEST_BLOCK];
        fetch(values, width * link->size, AHEAD);
        UNROLLED for (int k = 0; k < width; k++) {
            weighed[k] = PACKED(values, link->size, k) * inverse_weights[k];
        }
        if (work & TRN_SWEEP_BODIES && body->hub < 0) {
            add_product(width, weighed, f + body->first, 1, 1, &front->right_side);
        }
        if (!(work & TRN_SWEEP_FACTORS)) {
            continue;
        }
        trn_lanes diagonal = front->diagonal;
        UNROLLED for (int k = 0; k < width; k++) {
            diagonal += weighed[k] * PACKED(values, link->size, k);
        }
        front->diagonal = diagonal;
        for (const trn_saddle_link *other = body->links; body->hub < 0 && other <= link; other++) {
            add_product(width, weighed, saddle->gradients + other->values, other->size, other->size,
                        saddle->fronts + *(*target)++);
        }
    }
}

static void place_hub(const trn_saddle *saddle, const trn_saddle_body *hub) {
    for (int k = 0; k < hub->width; k++) {
        trn_front_at(saddle, saddle->nodes[hub->hub].front)->panel[k][k] -= 1 / saddle->inverse_weights[hub->first + k];
    }
    for (const trn_saddle_link *link = hub->links; link < hub->links + hub->link_count; link++) {
        bool is_below = link->node > hub->hub;
        trn_lanes *block = saddle->fronts + (is_below ? trn_saddle_block(saddle, link->node, hub->hub)
                                                      : trn_saddle_block(saddle, hub->hub, link->node));
        for (int k = 0; k < hub->width; k++) {
            for (int row = 0; row < link->size; row++) {
                block[is_below ? k : row][is_below ? row : k] -= saddle->gradients[link->values + k * link->size + row];
            }
        }
    }
}

// Factors a node's diagonal block. `lower[j][k]` becomes the entry of L in column j and row k.
TRN_INLINE void factor_diagonal(int size, const trn_saddle *saddle, const trn_saddle_node *node,
                                double lower[][TRN_WIDEST_BLOCK], double *inverse_pivots) {
    static const trn_lanes identity[TRN_WIDEST_BLOCK] = {{1},          {0, 1},          {0, 0, 1},
                                                         {0, 0, 0, 1}, {0, 0, 0, 0, 1}, {0, 0, 0, 0, 0, 1}};
    trn_front *front = trn_front_at(saddle, node->front);
    double *diagonal = saddle->diagonal + node->first;
    const double *softness = saddle->softness + node->first;
    trn_lanes inverse[TRN_WIDEST_BLOCK];
    UNROLLED for (int j = 0; j < size; j++) {
        UNROLLED for (int k = j; k < size; k++) {
            lower[j][k] = ((const double *)&front->panel[j])[k];
        }
        diagonal[j] = ((const double *)&front->diagonal)[j];
        lower[j][j] += softness[j] * diagonal[j];
        inverse[j] = identity[j];
        front->panel[j] = (trn_lanes){0};
    }
    front->diagonal = (trn_lanes){0};
    UNROLLED for (int j = 0; j < size; j++) {
        double least = (least_pivot + saddle->margin + softness[j] / 2) * diagonal[j];
        double inverse_pivot = 1 / lower[j][j];
        if (__builtin_expect(lower[j][j] <= least, 0) && node->first < saddle->row_count) {
            inverse_pivot = least > 0 && saddle->margin == 0 ? 1 / least : 0;
        }
        saddle->inverse_pivots[node->first + j] = inverse_pivots[j] = inverse_pivot;
        UNROLLED for (int k = j + 1; k < size; k++) {
            double multiplier = lower[j][k] * inverse_pivot;
            UNROLLED for (int row = k; row < size; row++) {
                lower[k][row] -= lower[j][row] * multiplier;
            }
            lower[j][k] = multiplier;
            inverse[k] -= inverse[j] * multiplier;
        }
        PACKED(node->factors, size, j) = inverse[j];
    }
}

// Each packed column is written over the spare lanes of the one before.
TRN_INLINE void eliminate_node(int size, const trn_saddle *saddle, const trn_saddle_node *node, const int **target) {
    double lower[TRN_WIDEST_BLOCK][TRN_WIDEST_BLOCK];
    double inverse_pivots[TRN_WIDEST_BLOCK];
    fetch(node->factors, size * size, AHEAD);
    factor_diagonal(size, saddle, node, lower, inverse_pivots);
    trn_lanes *blocks = trn_front_at(saddle, node->front)->panel + size;
    double *factors = node->factors + (ptrdiff_t)size * size;
    for (ptrdiff_t row = 0; row < node->below_count; row++) {
        int height = node->below[row].size;
        trn_lanes columns[TRN_WIDEST_BLOCK];
        trn_lanes scaled[TRN_WIDEST_BLOCK];
        fetch(factors, size * height, AHEAD);
        UNROLLED for (int k = 0; k < size; k++) {
            columns[k] = blocks[row * size + k];
            UNROLLED for (int j = 0; j < k; j++) {
                columns[k] -= columns[j] * lower[j][k];
            }
            PACKED(factors, height, k) = blocks[row * size + k] = columns[k];
            scaled[k] = columns[k] * -inverse_pivots[k];
        }
        factors += (ptrdiff_t)size * height;
        for (ptrdiff_t column = 0; column <= row; column++) {
            add_product(size, scaled, (const double *)(blocks + column * size), TRN_LANES, node->below[column].size,
                        saddle->fronts + *(*target)++);
        }
    }
    for (ptrdiff_t row = 0; row < node->below_count; row++) {
        UNROLLED for (int k = 0; k < size; k++) {
            blocks[row * size + k] = (trn_lanes){0};
        }
    }
}

// The node's entries become D^-1 L^-1 of the right side.
TRN_INLINE void substitute_forward(int size, const trn_saddle *saddle, const trn_saddle_node *node, double *entries) {
    trn_front *front = trn_front_at(saddle, node->front);
    const double *factors = node->factors;
    double sides[TRN_WIDEST_BLOCK];
    double shares[TRN_WIDEST_BLOCK];
    fetch(factors, size * size, AHEAD);
    UNROLLED for (int j = 0; j < size; j++, factors += size) {
        double sum = sides[j] = ((const double *)&front->right_side)[j] - entries[j];
        UNROLLED for (int k = 0; k < j; k++) {
            sum += factors[k] * sides[k];
        }
        entries[j] = shares[j] = sum * saddle->inverse_pivots[node->first + j];
    }
    front->right_side = (trn_lanes){0};
    for (const trn_saddle_link *link = node->below, *end = link + node->below_count; link < end; link++) {
        trn_lanes *side = &trn_front_at(saddle, link->front)->right_side;
        trn_lanes sum = *side;
        fetch(factors, size * link->size, AHEAD);
        UNROLLED for (int j = 0; j < size; j++, factors += link->size) {
            sum -= PACKED(factors, 0, 0) * shares[j];
        }
        *side = sum;
    }
}

TRN_VECTORISED void trn_sweep_forward(const trn_saddle *saddle, unsigned work, double *f, double *g) {
    const int *target = saddle->targets;
    for (const trn_saddle_stretch *at = saddle->stretches; at < saddle->stretches + saddle->stretch_count; at++) {
        for (int k = at->first_body; work != TRN_SWEEP_ROWS && k < at[1].first_body; k++) {
            const trn_saddle_body *body = &saddle->bodies[k];
            FOR_SIZE(body->width, eliminate_body, saddle, body, work, f, &target)
            if (body->hub >= 0 && work & TRN_SWEEP_FACTORS) {
                place_hub(saddle, body);
            }
        }
        const trn_saddle_node *first = saddle->nodes + at->first_node;
        const trn_saddle_node *end = saddle->nodes + at[1].first_node;
        for (const trn_saddle_node *node = first; work & TRN_SWEEP_FACTORS && node < end; node++) {
            FOR_SIZE(node->size, eliminate_node, saddle, node, &target)
        }
        for (const trn_saddle_node *node = first; work & TRN_SWEEP_ROWS && node < end; node++) {
            FOR_SIZE(node->size, substitute_forward, saddle, node, entries_of(saddle, node, f, g))
        }
    }
}

// A solution's spare lanes are 0, which hides those of a packed column.
TRN_INLINE void substitute_back(int size, const trn_saddle *saddle, const trn_saddle_node *node, double *entries) {
    const trn_lane_mask lanes = {0, 1, 2, 3, 4, 5, 6, 7};
    trn_lanes sums[TRN_WIDEST_BLOCK];
    trn_lanes result = {0};
    UNROLLED for (int j = 0; j < size; j++) {
        sums[j] = result;
    }
    const double *factors = node->factors + (ptrdiff_t)size * size;
    fetch(node->factors, size * size, -AHEAD);
    for (const trn_saddle_link *link = node->below, *end = link + node->below_count; link < end; link++) {
        fetch(factors, size * link->size, -AHEAD);
        UNROLLED for (int j = 0; j < size; j++, factors += link->size) {
            sums[j] += PACKED(factors, 0, 0) * trn_front_at(saddle, link->front)->solution;
        }
    }
    UNROLLED for (int j = 0; j < size; j++) {
        result += (trn_lanes)((trn_lane_mask)PACKED(node->factors, size, j) & (lanes < size)) *
                  (entries[j] - saddle->inverse_pivots[node->first + j] * trn_lane_sum(&sums[j]));
    }
    trn_front_at(saddle, node->front)->solution = result;
    UNROLLED for (int j = 0; j < size; j++) {
        entries[j] = result[j];
    }
}

TRN_INLINE void load_rows(int size, const double *rows, trn_lanes *lanes) {
    trn_lanes loaded = {0};
    UNROLLED for (int j = 0; j < size; j++) {
        loaded[j] = rows[j];
    }
    *lanes = loaded;
}

// x = W^-1 (f - G' y)
TRN_INLINE void solve_body(int width, const trn_saddle *saddle, const trn_saddle_body *body, double *f) {
    trn_lanes sums[TRN_WIDEST_BLOCK];
    UNROLLED for (int k = 0; k < width; k++) {
        sums[k] = (trn_lanes){0};
    }
    for (const trn_saddle_link *link = body->links, *end = link + body->link_count; link < end; link++) {
        const double *values = saddle->gradients + link->values;
        fetch(values, width * link->size, -AHEAD);
        UNROLLED for (int k = 0; k < width; k++) {
            sums[k] += PACKED(values, link->size, k) * trn_front_at(saddle, link->front)->solution;
        }
    }
    UNROLLED for (int k = 0; k < width; k++) {
        f[body->first + k] = (f[body->first + k] - trn_lane_sum(&sums[k])) * saddle->inverse_weights[body->first + k];
    }
}

TRN_VECTORISED void trn_sweep_back(const trn_saddle *saddle, unsigned work, double *f, double *g) {
    for (const trn_saddle_stretch *at = saddle->stretches + saddle->stretch_count; at > saddle->stretches; at--) {
        for (int k = at->first_node - 1; k >= at[-1].first_node; k--) {
            const trn_saddle_node *node = &saddle->nodes[k];
            if (work & TRN_SWEEP_ROWS) {
                FOR_SIZE(node->size, substitute_back, saddle, node, entries_of(saddle, node, f, g))
            } else {
                FOR_SIZE(node->size, load_rows, entries_of(saddle, node, f, g),
                         &trn_front_at(saddle, node->front)->solution)
            }
        }
        for (int k = at->first_body - 1; work & TRN_SWEEP_BODIES && k >= at[-1].first_body; k--) {
            if (saddle->bodies[k].hub < 0) {
                FOR_SIZE(saddle->bodies[k].width, solve_body, saddle, &saddle->bodies[k], f)
            }
        }
    }
}

TRN_INLINE void subtract_block(int size, const double *values, int width, const double *x, const double *y, double *f,
                               double *g) {
    trn_lanes rows;
    trn_lanes sum = {0};
    load_rows(size, y, &rows);
    for (int k = 0; k < width; k++) {
        trn_lanes products = PACKED(values, size, k) * rows;
        f[k] -= trn_lane_sum(&products);
        sum += PACKED(values, size, k) * x[k];
    }
    UNROLLED for (int j = 0; j < size; j++) {
        g[j] -= sum[j];
    }
}

TRN_VECTORISED void trn_subtract_saddle_product(const trn_saddle *saddle, const double *x, const double *y, double *f,
                                                double *g) {
    for (int k = 0; k < saddle->column_count; k++) {
        f[k] -= x[k] / saddle->inverse_weights[k];
    }
    for (const trn_saddle_body *body = saddle->bodies; body < saddle->bodies + saddle->body_count; body++) {
        for (const trn_saddle_link *link = body->links; link < body->links + body->link_count; link++) {
            int row = saddle->nodes[link->node].first;
            FOR_SIZE(link->size, subtract_block, saddle->gradients + link->values, body->width, x + body->first,
                     y + row, f + body->first, g + row)
        }
    }
}
