#include "solver/batch/summary.h"

#include "solver/results/number.h"

#include <math.h>
#include <string.h>

trn_batch_column trn_add_batch_column(trn_batch_table *table, const char *heading) {
    trn_arena *arena = table->batch->arena;
    int count = table->batch->runs.count;
    trn_batch_column column = {heading, TRN_NEW(arena, const char *, count), TRN_NEW(arena, bool, count)};
    TRN_APPEND(arena, table->columns, column);
    return column;
}

void trn_set_number_cell(trn_arena *arena, trn_batch_column column, int run, double value) {
    char text[TRN_PRINTED_SIZE];
    size_t length = (size_t)trn_print_number(value, text);
    length -= strncmp(text + length - 2, ".0", 2) == 0 ? 2 : 0;
    column.is_number[run] = isfinite(value);
    column.cells[run] = isfinite(value) ? trn_copy_text(arena, text, length) : NULL;
}

void trn_add_outcome_columns(trn_batch_table *table) {
    trn_arena *arena = table->batch->arena;
    table->status_column = table->columns.count;
    trn_batch_column status = trn_add_batch_column(table, "status");
    trn_batch_column code = trn_add_batch_column(table, "exit_code");
    trn_batch_column seconds = trn_add_batch_column(table, "seconds");
    trn_batch_column results = trn_add_batch_column(table, "results");
    trn_batch_column cause = trn_add_batch_column(table, "cause");
    for (int k = 0; k < table->batch->runs.count; k++) {
        const trn_run *run = &table->batch->runs.items[k];
        status.cells[k] = trn_outcome_names[run->outcome];
        cause.cells[k] = run->cause;
        if (run->outcome != TRN_RUN_NOT_DONE) {
            trn_set_number_cell(arena, code, k, run->exit_code);
            trn_set_number_cell(arena, seconds, k, round(run->seconds * 1000) / 1000);
            results.cells[k] = trn_run_path(arena, run, "");
        }
    }
}

trn_ledger *trn_open_batch_summary(trn_batch *batch, const trn_texts *inputs, bool has_page) {
    trn_arena *arena = batch->arena;
    trn_ledger *ledger = TRN_NEW(arena, trn_ledger, 1);
    trn_ledger_init(ledger, arena, batch->folder, batch->stem, batch->messages);
    for (int k = 0; k < inputs->count; k++) {
        TRN_APPEND(arena, ledger->inputs, inputs->items[k]);
    }
    trn_ledger_claim(ledger, ".csv");
    if (has_page) {
        trn_ledger_claim(ledger, ".html");
    }
    return trn_ledger_open(ledger) ? ledger : NULL;
}

static void put_csv(trn_file *file, const trn_batch_table *table) {
    for (int run = -1; run < table->batch->runs.count; run++) {
        for (int k = 0; k < table->columns.count; k++) {
            const trn_batch_column *column = &table->columns.items[k];
            const char *text = run < 0 ? column->heading : column->cells[run];
            trn_file_put(file, k > 0 ? "," : "");
            (run >= 0 && column->is_number[run] ? trn_file_put : trn_file_csv_text)(file, text ? text : "");
        }
        trn_file_put(file, "\n");
        trn_file_end_unit(file);
    }
}

static bool write_json(trn_ledger *ledger, const trn_batch_table *table, const char *status) {
    trn_arena *scratch = trn_arena_create();
    trn_file *text = trn_file_in_memory(scratch);
    trn_ledger_begin_summary(ledger, text);
    trn_file_print(text, ",\n  \"version\": \"%s\",\n  \"status\": \"%s\",\n  \"solved\": %d,\n  \"runs\": [",
                   TRN_VERSION, status, trn_count_runs(table->batch, TRN_RUN_OK));
    for (int run = 0; run < table->batch->runs.count; run++) {
        trn_file_put(text, run > 0 ? ",\n    {" : "\n    {");
        for (int k = 0; k < table->columns.count; k++) {
            const trn_batch_column *column = &table->columns.items[k];
            trn_file_put(text, k > 0 ? ", " : "");
            trn_file_json_text(text, column->heading);
            trn_file_put(text, ": ");
            (column->is_number[run] ? trn_file_put : trn_file_json_text)(text, column->cells[run]);
        }
        trn_file_put(text, "}");
    }
    trn_file_put(text, "\n  ]\n}\n");
    bool is_written = trn_ledger_write_summary(ledger, text);
    trn_arena_destroy(scratch);
    return is_written;
}

// The summary lists a file before that is made, so that whatever a kill leaves is still known to be ours.
static bool reserve(trn_ledger *ledger, const trn_batch_table *table, const char *suffix) {
    return trn_ledger_reserve(ledger, suffix) && write_json(ledger, table, "interrupted");
}

bool trn_reserve_batch_page(trn_ledger *ledger, const trn_batch_table *table) {
    return reserve(ledger, table, ".html");
}

bool trn_write_batch_summary(trn_ledger *ledger, const trn_batch_table *table, const char *status) {
    if (!reserve(ledger, table, ".csv")) {
        return false;
    }
    put_csv(trn_ledger_create(ledger, ".csv", ""), table);
    bool is_whole = trn_ledger_close_files(ledger, NULL);
    return write_json(ledger, table, is_whole ? status : "failed") && is_whole;
}
