// STEM.plt, the ASCII plot file with six values for each request, and STEM.nam, which names its channels.
#include "solver/results/adams_units.h"
#include "solver/results/plot.h"

#include <string.h>

typedef struct {
    const trn_results *results;
    trn_file *file;
} plt_writer;

static void write_directory(trn_file *file, const trn_results *results) {
    char date[TRN_DATE_SIZE];
    trn_adams_units units = trn_adams_units_of(&results->units);
    trn_file_print(file, "MotionSolve v9.1 Plot File\n%s, written by Trunnion " TRN_VERSION "\n", trn_adams_date(date));
    trn_file_print(file, "%d %s%s%s%sRACA", results->requests.count, units.length.code, units.mass.code,
                   units.time.code, units.force.code);
    trn_file_cell(file, ' ', 1 / results->units.mass_factor);
    for (int k = 0; k < results->requests.count; k++) {
        const trn_record *request = results->requests.items[k].record;
        const char *name = trn_request_title(results->arena, request, "REQ/");
        trn_file_print(file, "\n%d %d %d %d %zu\n", request->id, trn_request_type_code(request),
                       trn_integer(request, "i_marker_id"), trn_integer(request, "j_marker_id"), strlen(name));
        trn_file_one_line(file, name);
    }
    trn_file_put(file, "\n");
    trn_file_end_unit(file);
}

// The format has no escape for a quotation mark.
static void write_entry(trn_file *file, const char *key, const char *ending, const char *text) {
    char *value = trn_format(file->arena, "%s", text);
    for (char *quote = strchr(value, '"'); quote; quote = strchr(quote, '"')) {
        *quote = '\'';
    }
    trn_file_print(file, "%s%s = \"", key, ending);
    trn_file_one_line(file, value);
    trn_file_put(file, "\"\n");
}

static void write_names(trn_file *file, const trn_results *results, const trn_result_request *request) {
    static const char *const keys[TRN_PLOTTED_CHANNELS] = {"X", "Y", "Z", "R1", "R2", "R3"};
    trn_file_put(file, "[REQUEST]\n");
    write_entry(file, "NAME", "", trn_request_title(results->arena, request->record, "REQ/"));
    trn_file_print(file, "ID = %d\n", request->record->id);
    for (int k = 0; k < TRN_PLOTTED_CHANNELS; k++) {
        int index = request->columns[trn_plotted_channels[k]];
        trn_result_column column = index >= 0 ? results->columns.items[index] : (trn_result_column){0};
        const char *channel = trn_format(results->arena, "F%d", trn_plotted_channels[k] + 1);
        write_entry(file, keys[k], "", column.name ? column.name : channel);
        write_entry(file, keys[k], "_UNITS", column.unit ? column.unit : "");
    }
    trn_file_put(file, "\n");
    trn_file_end_unit(file);
}

static void *begin(trn_results *results, trn_model *model) {
    (void)model;
    plt_writer *writer = TRN_NEW(results->arena, plt_writer, 1);
    *writer = (plt_writer){results, trn_results_file(results, ".plt")};
    write_directory(writer->file, results);
    trn_file *names = trn_results_file(results, ".nam");
    for (int k = 0; k < results->requests.count; k++) {
        write_names(names, results, &results->requests.items[k]);
    }
    return writer;
}

static void write_row(void *context, const trn_result_row *row) {
    const plt_writer *writer = context;
    trn_file_number(writer->file, row->time);
    for (int request = 0; request < writer->results->requests.count; request++) {
        for (int k = 0; k < TRN_PLOTTED_CHANNELS; k++) {
            trn_file_cell(writer->file, k == 0 ? '\n' : ' ',
                          trn_plotted_value(&writer->results->requests.items[request], row, k));
        }
    }
    trn_file_put(writer->file, "\n");
    trn_file_end_unit(writer->file);
}

const trn_result_format trn_plt_format = {
    .name = "plt",
    .suffixes = ".plt .nam",
    .help = "MotionSolve's ASCII plot file, with the file that names its channels.",
    .begin = begin,
    .row = write_row,
};
