// Which files in the result folder are ours. The summary lists them, each with its size and a checksum of its start,
// and a file that is not listed, or that no longer matches, is never replaced.
#ifndef TRN_SOLVER_RESULTS_LEDGER_H
#define TRN_SOLVER_RESULTS_LEDGER_H

#include "deck/messages.h"
#include "solver/results/file.h"

typedef struct {
    const char *suffix;
    bool is_listed;  // it is ours, or this run is about to write it
    bool is_claimed; // by this run
    bool is_checked, exists;
    int64_t size; // -1 while it is being written
    uint32_t checksum;
    trn_file *file; // while it is open
} trn_ledger_entry;

typedef struct {
    trn_arena *arena;
    trn_messages *messages;
    const char *folder;
    const char *base; // the folder and the stem
    TRN_LIST(const char *) inputs;
    TRN_LIST(trn_ledger_entry *) entries;
    int summary;                         // its descriptor, which holds a lock; -1 unless the ledger is open
    size_t summary_size, summary_blanks; // the blanks are at its end
    bool is_summary_behind;              // a file has been reserved that it does not list as being written
    bool is_refused;                     // a file was in the way
    bool has_lost_data;                  // a file could not be written
} trn_ledger;

// It must live in the arena, and is closed with it.
void trn_ledger_init(trn_ledger *ledger, trn_arena *arena, const char *folder, const char *stem,
                     trn_messages *messages);
void trn_ledger_claim(trn_ledger *ledger, const char *suffix);

// Makes the folder, and checks all that is claimed. After reporting an obstacle it returns false, with no file changed.
bool trn_ledger_open(trn_ledger *ledger);
void trn_ledger_close(trn_ledger *ledger);
void trn_ledger_remove_all(trn_ledger *ledger); // for when not even the summary can be written

// Claims the file, and closes it if it is open. False after reporting an obstacle. Write the summary before creating
// it.
bool trn_ledger_reserve(trn_ledger *ledger, const char *suffix);
trn_file *trn_ledger_create(trn_ledger *ledger, const char *suffix, const char *start); // `start` is its first text

// Each reports a file that could not be written, and then returns false.
bool trn_ledger_check_files(trn_ledger *ledger, bool flush);
bool trn_ledger_close_files(trn_ledger *ledger, const trn_file *except);

// Closes a file and gives it another suffix, which has been reserved.
void trn_ledger_rename(trn_ledger *ledger, const char *suffix, const char *new_suffix);

// A summary begins with what this writes: the opening brace and the list of files.
void trn_ledger_begin_summary(const trn_ledger *ledger, trn_file *text);
bool trn_ledger_write_summary(trn_ledger *ledger, trn_file *text);

#endif
