#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for renameat2 and O_PATH

#include "solver/results/twin.h"

#include "subroutines/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SMALLEST_PAGE = 4096 };

#define SPARE "%s.trunnion-twin"
#define PASSING "%s.trunnion-twin2"

typedef struct trn_twin {
    int folder; // a descriptor, since a subroutine may change the working folder
    const char *name, *spare_name, *passing_name;
    int descriptor;       // -1 until it is made
    bool is_ahead;        // of the file that is shown
    int64_t shorter_size; // of the one that is behind
    bool has_been_shown;
} trn_twin;

void trn_allow_twin(trn_file *file) {
    file->twin = TRN_NEW(file->arena, trn_twin, 1);
    *file->twin = (trn_twin){.folder = -1, .descriptor = -1};
}

static bool is_named(const trn_twin *twin, int descriptor, const char *name) {
    struct stat held;
    struct stat named;
    return fstat(descriptor, &held) == 0 && fstatat(twin->folder, name, &named, AT_SYMLINK_NOFOLLOW) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

static bool create(trn_file *file) {
    trn_twin *twin = file->twin;
    twin->folder = open(trn_path_folder(file->arena, file->path), O_PATH | O_DIRECTORY | O_CLOEXEC);
    twin->name = trn_path_base(file->path);
    twin->spare_name = trn_format(file->arena, SPARE, twin->name);
    twin->passing_name = trn_format(file->arena, PASSING, twin->name);
    if (is_named(twin, file->descriptor, twin->name)) {
        twin->descriptor = openat(twin->folder, twin->spare_name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    return twin->descriptor >= 0;
}

static void discard(trn_file *file) {
    const trn_twin *twin = file->twin;
    if (twin->descriptor >= 0) {
        bool is_ours = is_named(twin, twin->descriptor, twin->spare_name);
        (void)close(twin->descriptor);
        if (is_ours) {
            (void)unlinkat(twin->folder, twin->spare_name, 0);
        }
    }
    if (twin->folder >= 0) {
        (void)close(twin->folder);
    }
    file->twin = NULL;
}

// Gives the one that is behind what it lacks.
static bool catch_up(const trn_file *file) {
    trn_twin *twin = file->twin;
    int longer = twin->is_ahead ? twin->descriptor : file->descriptor;
    int shorter = twin->is_ahead ? file->descriptor : twin->descriptor;
    off_t at = lseek(shorter, (off_t)twin->shorter_size, SEEK_SET);
    while (at >= 0 && at < file->size && sendfile(shorter, longer, &at, (size_t)(file->size - at)) > 0) {
    }
    twin->shorter_size = at == file->size ? file->size : twin->shorter_size;
    return at == file->size;
}

int trn_descriptor_for_append(trn_file *file, size_t count) {
    trn_twin *twin = file->twin;
    if (twin && !twin->is_ahead && (size_t)(file->size % SMALLEST_PAGE) + count > SMALLEST_PAGE) {
        twin->is_ahead = (twin->descriptor >= 0 || create(file)) && catch_up(file);
        if (!twin->is_ahead) {
            discard(file);
        }
    }
    return twin && twin->is_ahead ? twin->descriptor : file->descriptor;
}

// Network file systems have no exchange. There a third name keeps the shown file while the twin replaces it.
static bool exchange_names(const trn_twin *twin) {
    int folder = twin->folder;
    if (renameat2(folder, twin->spare_name, folder, twin->name, RENAME_EXCHANGE) == 0) {
        return true;
    }
    if (linkat(folder, twin->name, folder, twin->passing_name, 0) != 0) {
        return false;
    }
    bool is_shown = renameat(folder, twin->spare_name, folder, twin->name) == 0;
    if (!is_shown || renameat(folder, twin->passing_name, folder, twin->spare_name) != 0) {
        (void)unlinkat(folder, twin->passing_name, 0);
    }
    return is_shown;
}

// A user may have moved either file, and put one of their own in its place.
void trn_show_twin(trn_file *file) {
    trn_twin *twin = file->twin;
    if (!twin || !twin->is_ahead) {
        return;
    }
    if (ftruncate(twin->descriptor, (off_t)file->size) == 0 && // less a write that failed
        is_named(twin, file->descriptor, twin->name) && is_named(twin, twin->descriptor, twin->spare_name) &&
        exchange_names(twin)) {
        int shown = twin->descriptor;
        twin->descriptor = file->descriptor;
        file->descriptor = shown;
        twin->is_ahead = false;
        twin->has_been_shown = true;
        return;
    }
    errno = EIO;
    if (!catch_up(file)) {
        trn_file_fail(file, twin->shorter_size);
    }
    discard(file);
}

// Once rows have been shown, a reader such as `tail -f` may hold either file, so both are completed.
void trn_end_twin(trn_file *file) {
    bool may_be_read = file->twin && file->twin->has_been_shown;
    trn_show_twin(file);
    if (file->twin && may_be_read) {
        (void)catch_up(file);
    }
    if (file->twin) {
        discard(file);
    }
}

void trn_remove_stray_twin(trn_arena *arena, const char *path) {
    (void)unlink(trn_format(arena, SPARE, path));
    (void)unlink(trn_format(arena, PASSING, path));
}
