#include "solver/results/document.h"

#include "deck/limits.h"
#include "solver/results/file.h"
#include "solver/results/identity.h"
#include "subroutines/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void release(void *draft) {
    free(((trn_draft *)draft)->text);
}

trn_draft *trn_begin_draft(trn_arena *arena) {
    trn_draft *draft = TRN_NEW(arena, trn_draft, 1);
    draft->stream = open_memstream(&draft->text, &draft->length);
    if (!draft->stream) {
        abort();
    }
    trn_arena_defer(arena, release, draft);
    return draft;
}

trn_span trn_end_draft(trn_draft *draft) {
    if (fclose(draft->stream) != 0) {
        abort();
    }
    return (trn_span){draft->text, draft->length};
}

static const char *seal_of(trn_arena *arena, const char *text, size_t length) {
    return trn_format(arena, "<!-- Written by Trunnion; checksum %08x -->\n", (unsigned)trn_checksum(text, length));
}

static bool is_sealed(const char *path, size_t size) {
    trn_arena *scratch = trn_arena_create();
    size_t seal_length = strlen(seal_of(scratch, "", 0));
    FILE *file = size >= seal_length && size <= TRN_LIMIT_FILE_BYTES ? fopen(path, "rb") : NULL;
    bool sealed = false;
    if (file) {
        char *text = TRN_NEW(scratch, char, size + 1);
        size_t length = size - seal_length;
        sealed = fread(text, 1, size, file) == size && strcmp(text + length, seal_of(scratch, text, length)) == 0;
        (void)fclose(file);
    }
    trn_arena_destroy(scratch);
    return sealed;
}

const char *trn_document_obstacle(trn_arena *arena, const char *path, const trn_deck *deck) {
    struct stat status;
    if (lstat(path, &status) != 0) {
        return errno == ENOENT && access(trn_path_folder(arena, path), W_OK) == 0
                   ? NULL
                   : trn_format(arena, "%s cannot be written (%s); name a file in another folder", path,
                                strerror(errno));
    }
    if (trn_is_among(&status, deck->inputs.items, deck->inputs.count)) {
        return trn_format(arena, "%s is an input, which is never replaced; name another file", path);
    }
    if (!S_ISREG(status.st_mode) || !is_sealed(path, (size_t)status.st_size)) {
        return trn_format(arena, "%s exists, and is not as Trunnion wrote it; move it away, or name another file",
                          path);
    }
    return NULL;
}

int trn_write_document(const char *path, const char *text, size_t length) {
    trn_arena *scratch = trn_arena_create();
    const char *seal = seal_of(scratch, text, length);
    const char *draft = NULL;
    int descriptor = -1;
    int attempt = 0;
    do {
        draft = trn_format(scratch, "%s.%ld-%d.part", path, (long)getpid(), attempt++);
        descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (descriptor < 0 && errno == EEXIST);

    bool is_whole = descriptor >= 0 && trn_write_at(descriptor, text, length, 0) == length &&
                    trn_write_at(descriptor, seal, strlen(seal), (int64_t)length) == strlen(seal) &&
                    fsync(descriptor) == 0 && rename(draft, path) == 0;
    int error = is_whole ? 0 : errno;
    if (descriptor >= 0) {
        (void)close(descriptor);
        if (!is_whole) {
            (void)unlink(draft);
        }
    }
    trn_arena_destroy(scratch);
    return error;
}
