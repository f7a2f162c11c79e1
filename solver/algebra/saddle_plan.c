// The plan of a sweep: its stretches, where each front and block lies, and where each product goes.
#include "solver/algebra/saddle_layout.h"

#include <assert.h>
#include <limits.h>

enum { STRETCH_NODES = 8, FRONT_HEAD = sizeof(trn_front) / sizeof(trn_lanes) };

static int stretch_of(const trn_saddle_body *body) {
    int node = body->link_count > 0 ? body->links[0].node : 0;
    return (body->hub >= 0 && body->hub < node ? body->hub : node) / STRETCH_NODES;
}

// Sorts the bodies by stretch, with their links and their blocks of G.
static void cut_stretches(trn_saddle *saddle, trn_arena *arena, trn_arena *scratch) {
    int count = saddle->stretch_count = saddle->node_count / STRETCH_NODES + 1;
    trn_saddle_stretch *stretches = saddle->stretches = TRN_NEW(arena, trn_saddle_stretch, count + 1);
    int *taken = TRN_NEW(scratch, int, count);
    int link_count = 0;
    for (int b = 0; b < saddle->body_count; b++) {
        stretches[stretch_of(&saddle->bodies[b]) + 1].first_body++;
        link_count += saddle->bodies[b].link_count;
    }
    for (int k = 1; k <= count; k++) {
        stretches[k].first_body += stretches[k - 1].first_body;
        stretches[k].first_node = k < count ? k * STRETCH_NODES : saddle->node_count;
    }
    trn_saddle_body *sorted = TRN_NEW(arena, trn_saddle_body, saddle->body_count);
    for (int b = 0; b < saddle->body_count; b++) {
        int stretch = stretch_of(&saddle->bodies[b]);
        sorted[stretches[stretch].first_body + taken[stretch]++] = saddle->bodies[b];
    }
    saddle->bodies = sorted;
    trn_saddle_link *links = TRN_NEW(arena, trn_saddle_link, link_count);
    for (int b = 0; b < saddle->body_count; links += sorted[b++].link_count) {
        for (int k = 0; k < sorted[b].link_count; k++) {
            links[k] = sorted[b].links[k];
            links[k].values = (int)saddle->gradient_count;
            saddle->gradient_count += (size_t)sorted[b].width * saddle->nodes[links[k].node].size;
        }
        sorted[b].links = links;
        for (int k = 0; k < sorted[b].width; k++) {
            saddle->column_bodies[sorted[b].first + k] = b;
        }
    }
    assert(saddle->gradient_count < INT_MAX);
    saddle->gradients = TRN_NEW(arena, double, saddle->gradient_count + TRN_LANES);
}

// A front is its node's from the first stretch that touches it to the node's own. Then it serves another of its length.
typedef struct {
    trn_saddle *saddle;
    int *spare;      // [length] a node whose front is free, counted from 1
    int *next_spare; // [node] likewise
    int length;
} front_pool;

static int front_length(const trn_saddle_node *node) {
    return FRONT_HEAD + node->size * (1 + node->below_count);
}

static void open_front(front_pool *pool, trn_saddle_node *node) {
    if (node->front >= 0) {
        return;
    }
    int *spare = &pool->spare[front_length(node)];
    if (*spare) {
        node->front = pool->saddle->nodes[*spare - 1].front;
        *spare = pool->next_spare[*spare - 1];
    } else {
        node->front = pool->length;
        pool->length += front_length(node);
    }
}

static void open_links(front_pool *pool, trn_saddle_link *links, int count) {
    for (int k = 0; k < count; k++) {
        trn_saddle_node *node = &pool->saddle->nodes[links[k].node];
        open_front(pool, node);
        links[k].size = node->size;
        links[k].front = node->front;
    }
}

static void place_fronts(trn_saddle *saddle, trn_arena *arena, trn_arena *scratch) {
    int longest = 0;
    for (int k = 0; k < saddle->node_count; k++) {
        saddle->nodes[k].front = -1;
        longest = front_length(&saddle->nodes[k]) > longest ? front_length(&saddle->nodes[k]) : longest;
    }
    front_pool pool = {saddle, TRN_NEW(scratch, int, longest + 1), TRN_NEW(scratch, int, saddle->node_count), 0};
    for (const trn_saddle_stretch *at = saddle->stretches; at < saddle->stretches + saddle->stretch_count; at++) {
        for (int b = at->first_body; b < at[1].first_body; b++) {
            open_links(&pool, saddle->bodies[b].links, saddle->bodies[b].link_count);
            if (saddle->bodies[b].hub >= 0) {
                open_front(&pool, &saddle->nodes[saddle->bodies[b].hub]);
            }
        }
        for (int k = at->first_node; k < at[1].first_node; k++) {
            open_front(&pool, &saddle->nodes[k]);
            open_links(&pool, saddle->nodes[k].below, saddle->nodes[k].below_count);
        }
        for (int k = at->first_node; k < at[1].first_node; k++) {
            pool.next_spare[k] = pool.spare[front_length(&saddle->nodes[k])];
            pool.spare[front_length(&saddle->nodes[k])] = k + 1;
        }
    }
    saddle->fronts = TRN_NEW(arena, trn_lanes, pool.length);
}

static size_t factor_count(const trn_saddle_node *node) {
    size_t height = (size_t)node->size;
    for (int k = 0; k < node->below_count; k++) {
        height += (size_t)node->below[k].size;
    }
    return height * (size_t)node->size;
}

static void place_factors(trn_saddle *saddle, trn_arena *arena) {
    size_t count = TRN_LANES;
    for (int k = 0; k < saddle->node_count; k++) {
        count += factor_count(&saddle->nodes[k]);
    }
    double *factors = TRN_NEW(arena, double, count);
    for (int k = 0; k < saddle->node_count; factors += factor_count(&saddle->nodes[k++])) {
        saddle->nodes[k].factors = factors;
    }
}

int trn_saddle_block(const trn_saddle *saddle, int row_node, int column_node) {
    const trn_saddle_node *node = &saddle->nodes[column_node];
    int at = 0;
    while (row_node != column_node && node->below[at++].node != row_node) {
        assert(at < node->below_count);
    }
    return node->front + FRONT_HEAD + at * node->size;
}

// Each pair of links has one product. Returns the new count, and lists them too once there is room.
static size_t add_targets(const trn_saddle *saddle, const trn_saddle_link *links, int link_count, size_t count) {
    for (int row = 0; row < link_count; row++) {
        for (int column = 0; saddle->targets && column <= row; column++) {
            saddle->targets[count + column] = trn_saddle_block(saddle, links[row].node, links[column].node);
        }
        count += (size_t)row + 1;
    }
    return count;
}

static size_t list_targets(const trn_saddle *saddle) {
    size_t count = 0;
    for (const trn_saddle_stretch *at = saddle->stretches; at < saddle->stretches + saddle->stretch_count; at++) {
        for (int b = at->first_body; b < at[1].first_body; b++) {
            const trn_saddle_body *body = &saddle->bodies[b];
            count = add_targets(saddle, body->links, body->hub < 0 ? body->link_count : 0, count);
        }
        for (int k = at->first_node; k < at[1].first_node; k++) {
            count = add_targets(saddle, saddle->nodes[k].below, saddle->nodes[k].below_count, count);
        }
    }
    return count;
}

void trn_saddle_plan_sweep(trn_saddle *saddle, trn_arena *arena, trn_arena *scratch) {
    cut_stretches(saddle, arena, scratch);
    place_fronts(saddle, arena, scratch);
    place_factors(saddle, arena);
    saddle->targets = TRN_NEW(arena, int, list_targets(saddle));
    list_targets(saddle);
}
