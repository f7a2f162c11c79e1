#include "solver/results/ledger.h"

#include "solver/results/identity.h"
#include "solver/results/twin.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { CHECKED_BYTES = 1024, LARGEST_LIST = 1 << 20 };

static const char summary_suffix[] = ".json";
static const char summary_start[] = "{\n  \"program\": \"trunnion\",\n  \"files\": [";
static const char entry_start[] = "\n    {\"suffix\": \"";
static const char size_start[] = "\", \"bytes\": ";
static const char checksum_start[] = ", \"checksum\": \"";

static const char *path_of(const trn_ledger *ledger, const char *suffix) {
    return trn_format(ledger->arena, "%s%s", ledger->base, suffix);
}

static trn_ledger_entry *entry_of(trn_ledger *ledger, const char *suffix) {
    for (int k = 0; k < ledger->entries.count; k++) {
        if (strcmp(ledger->entries.items[k]->suffix, suffix) == 0) {
            return ledger->entries.items[k];
        }
    }
    trn_ledger_entry *entry = TRN_NEW(ledger->arena, trn_ledger_entry, 1);
    entry->suffix = trn_copy_text(ledger->arena, suffix, strlen(suffix));
    TRN_APPEND(ledger->arena, ledger->entries, entry);
    return entry;
}

static void release(void *ledger) {
    trn_ledger_close(ledger);
}

void trn_ledger_init(trn_ledger *ledger, trn_arena *arena, const char *folder, const char *stem,
                     trn_messages *messages) {
    *ledger = (trn_ledger){.arena = arena,
                           .messages = messages,
                           .folder = folder,
                           .base = trn_format(arena, "%s/%s", folder, stem),
                           .summary = -1};
    trn_arena_defer(arena, release, ledger);
}

void trn_ledger_claim(trn_ledger *ledger, const char *suffix) {
    entry_of(ledger, suffix)->is_claimed = true;
}

static bool refuse(trn_ledger *ledger, const char *path, const char *reason) {
    trn_report_at(ledger->messages, TRN_ERROR, path, 0, "%s; move it away, or choose another folder with -o", reason);
    ledger->is_refused = true;
    return false;
}

static bool refuse_foreign(trn_ledger *ledger, const char *path) {
    return refuse(ledger, path,
                  "a result would replace this file, which Trunnion did not write or which has been changed");
}

static bool refuse_if_input(trn_ledger *ledger, const char *path, const struct stat *status) {
    return trn_is_among(status, ledger->inputs.items, ledger->inputs.count) &&
           !refuse(ledger, path, "a result would replace this file, which is an input of the run");
}

static bool report_loss(trn_ledger *ledger, const char *path, int error) {
    trn_report_at(ledger->messages, TRN_ERROR, path, 0,
                  "cannot write results here: %s; %schoose another folder with -o", strerror(error),
                  error == ENOSPC || error == EDQUOT || error == EFBIG ? "free some disk space, or " : "");
    ledger->has_lost_data = true;
    return false;
}

static uint32_t checksum_of_start(int descriptor) {
    char start[CHECKED_BYTES];
    ssize_t count = pread(descriptor, start, sizeof start, 0);
    return trn_checksum(start, count > 0 ? (size_t)count : 0);
}

static bool is_as_listed(const trn_ledger_entry *entry, const char *path, const struct stat *status) {
    if (!entry->is_listed || !S_ISREG(status->st_mode) || entry->size < 0) {
        return entry->is_listed && S_ISREG(status->st_mode);
    }
    int descriptor = entry->size == status->st_size ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0) {
        return false;
    }
    bool matches = checksum_of_start(descriptor) == entry->checksum;
    (void)close(descriptor);
    return matches;
}

static bool check_entry(trn_ledger *ledger, trn_ledger_entry *entry) {
    if (entry->is_checked) {
        return true;
    }
    const char *path = path_of(ledger, entry->suffix);
    struct stat status;
    entry->exists = lstat(path, &status) == 0;
    entry->is_checked = !entry->exists || (!refuse_if_input(ledger, path, &status) &&
                                           (is_as_listed(entry, path, &status) || refuse_foreign(ledger, path)));
    return entry->is_checked;
}

static const char *after(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

static void read_list(trn_ledger *ledger, const char *text) {
    for (const char *suffix = after(text, entry_start); suffix; suffix = after(text, entry_start)) {
        size_t length = strcspn(suffix, "\"\n");
        trn_ledger_entry *entry = entry_of(ledger, trn_copy_text(ledger->arena, suffix, length));
        const char *size = after(suffix + length, size_start);
        char *end = NULL;
        entry->is_listed = true;
        entry->size = size ? strtoll(size, &end, 10) : -1;
        const char *checksum = size ? after(end, checksum_start) : NULL;
        entry->checksum = checksum ? (uint32_t)strtoul(checksum, NULL, 16) : 0;
        text = suffix + strcspn(suffix, "\n");
    }
}

static bool lock_summary(trn_ledger *ledger, const char *path) {
    if (flock(ledger->summary, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        trn_report_at(ledger->messages, TRN_ERROR, path, 0,
                      "another run is writing these results; wait for it, or choose another folder with -o");
        ledger->is_refused = true;
        return false;
    }
    return true;
}

static bool read_summary(trn_ledger *ledger, const char *path) {
    struct stat status;
    if (fstat(ledger->summary, &status) != 0 || !S_ISREG(status.st_mode)) {
        return refuse_foreign(ledger, path);
    }
    if (!lock_summary(ledger, path) || refuse_if_input(ledger, path, &status)) {
        return false;
    }
    ledger->summary_size = (size_t)status.st_size;
    size_t count = ledger->summary_size < LARGEST_LIST ? ledger->summary_size : LARGEST_LIST;
    char *text = TRN_NEW(ledger->arena, char, count + 1);
    const char *list = pread(ledger->summary, text, count, 0) > 0 ? after(text, summary_start) : NULL;
    if (!list) {
        return refuse_foreign(ledger, path);
    }
    read_list(ledger, list);
    return true;
}

static bool make_folder(trn_ledger *ledger) {
    return trn_make_folders(ledger->arena, ledger->folder) || report_loss(ledger, ledger->folder, errno);
}

static bool create_summary(trn_ledger *ledger, const char *path) {
    ledger->summary = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return ledger->summary >= 0 ? lock_summary(ledger, path) : report_loss(ledger, path, errno);
}

static bool open_summary(trn_ledger *ledger) {
    const char *path = path_of(ledger, summary_suffix);
    ledger->summary = open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (ledger->summary < 0 && errno != ENOENT) {
        return errno == ENOTDIR ? refuse(ledger, ledger->folder, "this is a file, so it cannot be the result folder")
               : errno == ELOOP || errno == EISDIR ? refuse_foreign(ledger, path)
                                                   : report_loss(ledger, path, errno);
    }
    if (ledger->summary >= 0 && !read_summary(ledger, path)) {
        return false;
    }
    bool is_clear = true;
    for (int k = 0; k < ledger->entries.count; k++) {
        is_clear &= !ledger->entries.items[k]->is_claimed || check_entry(ledger, ledger->entries.items[k]);
    }
    return is_clear && (ledger->summary >= 0 || (make_folder(ledger) && create_summary(ledger, path)));
}

bool trn_ledger_open(trn_ledger *ledger) {
    if (!open_summary(ledger)) {
        trn_ledger_close(ledger);
        return false;
    }
    for (int k = 0; k < ledger->entries.count; k++) {
        trn_ledger_entry *entry = ledger->entries.items[k];
        if (entry->is_listed && entry->size < 0 && !strchr(entry->suffix, '/')) {
            trn_remove_stray_twin(ledger->arena, path_of(ledger, entry->suffix));
        }
        if (entry->is_claimed) {
            entry->is_listed = true;
            entry->size = -1;
        }
    }
    return true;
}

void trn_ledger_close(trn_ledger *ledger) {
    if (ledger->summary >= 0) {
        if (ledger->summary_blanks > 0) {
            (void)!ftruncate(ledger->summary, (off_t)(ledger->summary_size - ledger->summary_blanks));
        }
        (void)close(ledger->summary);
        ledger->summary = -1;
    }
}

static bool close_entry(trn_ledger *ledger, trn_ledger_entry *entry) {
    trn_file *file = entry->file;
    if (!file) {
        return true;
    }
    trn_file_complete(file);
    entry->exists = entry->is_listed = file->descriptor >= 0;
    entry->size = file->size;
    entry->checksum = entry->exists ? checksum_of_start(file->descriptor) : 0;
    entry->file = NULL;
    return trn_file_close(file) || report_loss(ledger, file->path, file->error);
}

static void remove_entry(trn_ledger *ledger, trn_ledger_entry *entry) {
    close_entry(ledger, entry);
    if (entry->exists) {
        (void)unlink(path_of(ledger, entry->suffix));
        entry->exists = false;
    }
}

bool trn_ledger_reserve(trn_ledger *ledger, const char *suffix) {
    trn_ledger_entry *entry = entry_of(ledger, suffix);
    if (!check_entry(ledger, entry)) {
        ledger->has_lost_data = true;
        return false;
    }
    close_entry(ledger, entry);
    ledger->is_summary_behind |= !entry->is_listed || entry->size >= 0;
    entry->is_claimed = entry->is_listed = true;
    entry->size = -1;
    return true;
}

trn_file *trn_ledger_create(trn_ledger *ledger, const char *suffix, const char *start) {
    trn_ledger_entry *entry = entry_of(ledger, suffix);
    const char *path = path_of(ledger, suffix);
    trn_file *file = entry->exists ? trn_file_cut_back(ledger->arena, path, start, strlen(start)) : NULL;
    if (!file) {
        remove_entry(ledger, entry);
        file = trn_file_create(ledger->arena, path);
        trn_file_put(file, start);
    }
    trn_allow_twin(file);
    entry->file = file;
    return file;
}

bool trn_ledger_check_files(trn_ledger *ledger, bool flush) {
    for (int k = 0; k < ledger->entries.count; k++) {
        trn_file *file = ledger->entries.items[k]->file;
        if (file && flush) {
            trn_file_flush(file);
        }
        if (file && file->error) {
            report_loss(ledger, file->path, file->error);
        }
    }
    return !ledger->has_lost_data;
}

// A file that was claimed and then not written goes too: one from an earlier run would pass for this run's.
bool trn_ledger_close_files(trn_ledger *ledger, const trn_file *except) {
    for (int k = 0; k < ledger->entries.count; k++) {
        trn_ledger_entry *entry = ledger->entries.items[k];
        if (entry->file && entry->file != except) {
            close_entry(ledger, entry);
        } else if (!entry->file && entry->is_claimed && entry->is_checked && entry->size < 0) {
            remove_entry(ledger, entry);
            entry->is_listed = false;
        }
    }
    return !ledger->has_lost_data;
}

void trn_ledger_rename(trn_ledger *ledger, const char *suffix, const char *new_suffix) {
    trn_ledger_entry *from = entry_of(ledger, suffix);
    trn_ledger_entry *to = entry_of(ledger, new_suffix);
    if (!from->file) {
        return;
    }
    close_entry(ledger, from);
    if (rename(path_of(ledger, suffix), path_of(ledger, new_suffix)) != 0) {
        report_loss(ledger, path_of(ledger, new_suffix), errno);
        return;
    }
    to->size = from->size;
    to->checksum = from->checksum;
    to->exists = true;
    from->exists = from->is_listed = false;
}

void trn_ledger_begin_summary(const trn_ledger *ledger, trn_file *text) {
    trn_file_put(text, summary_start);
    const char *separator = "";
    for (int k = 0; k < ledger->entries.count; k++) {
        const trn_ledger_entry *entry = ledger->entries.items[k];
        if (!entry->is_listed) {
            continue;
        }
        trn_file_print(text, "%s%s%s", separator, entry_start, entry->suffix);
        if (entry->size >= 0) {
            trn_file_print(text, "%s%lld%s%08x", size_start, (long long)entry->size, checksum_start,
                           (unsigned)entry->checksum);
        }
        trn_file_put(text, "\"}");
        separator = ",";
    }
    trn_file_put(text, "\n  ]");
}

// It is written in place, which a full disk allows. Blanks cover the rest of the old text until the ledger is closed.
bool trn_ledger_write_summary(trn_ledger *ledger, trn_file *text) {
    size_t length = text->length;
    if (length < ledger->summary_size) {
        trn_file_print(text, "%*s", (int)(ledger->summary_size - length), "");
    }
    size_t written = trn_write_at(ledger->summary, text->buffer, text->length, 0);
    int error = written < text->length ? errno : 0;
    ledger->summary_size = written > ledger->summary_size ? written : ledger->summary_size;
    ledger->summary_blanks = written >= length ? ledger->summary_size - length : 0;
    ledger->is_summary_behind = false;
    return written >= length || report_loss(ledger, path_of(ledger, summary_suffix), error);
}

void trn_ledger_remove_all(trn_ledger *ledger) {
    for (int k = 0; k < ledger->entries.count; k++) {
        if (ledger->entries.items[k]->is_claimed) {
            remove_entry(ledger, ledger->entries.items[k]);
        }
    }
    (void)unlink(path_of(ledger, summary_suffix));
    trn_ledger_close(ledger);
}
