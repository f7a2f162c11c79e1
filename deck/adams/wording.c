// Messages in Adams' words.
#include "deck/adams/statement.h"

#include <string.h>

static const char *statement_for(const char *tag) {
    for (const trn_adams_form *const *table = trn_adams_forms; *table; table++) {
        for (const trn_adams_form *form = *table; form->names; form++) {
            if (form->tag && strcmp(form->tag, tag) == 0) {
                return form->names;
            }
        }
    }
    return NULL;
}

static const char *argument_for(const trn_adams_form *form, const char *attribute) {
    for (const trn_adams_parameter *row = form ? form->parameters : NULL; row && row->names; row++) {
        if (row->type != TRN_ADAMS_FLAG && row->type != TRN_ADAMS_REFUSED && trn_word_in(attribute, row->target)) {
            return row->names;
        }
    }
    return NULL;
}

// A plain word such as "length" is an attribute only before `="`, after "in " or as the subject.
static bool looks_like_attribute(const char *text, const char *word, size_t length) {
    bool follows_in = word == text + strlen("in ") && trn_starts_with(text, "in ");
    follows_in |= word - text > 4 && trn_starts_with(word - 4, " in ") && trn_starts_with(word + length, " is ");
    bool is_subject = word == text && trn_starts_with(word + length, " is ");
    return memchr(word, '_', length) || trn_starts_with(word + length, "=\"") || follows_in || is_subject;
}

char *trn_adams_wording(trn_arena *arena, const trn_record *record, const char *text) {
    const trn_adams_form *form = trn_adams_form_named((trn_span){record->title, strcspn(record->title, "/")});
    trn_text_buffer out = {0};
    trn_append_text(arena, &out, "", 0);
    bool quoted = false;
    for (const char *at = text; *at;) {
        size_t length = 1;
        while (trn_is_name_part(*at) && trn_is_name_part(at[length])) {
            length++;
        }
        quoted ^= *at == '"';
        const char *word = trn_copy_text(arena, at, length);
        const char *statement = quoted || !strchr(word, '_') ? NULL : statement_for(word);
        const char *names =
            statement || quoted || !looks_like_attribute(text, at, length) ? statement : argument_for(form, word);
        trn_span written = names ? trn_adams_first_name(names) : (trn_span){at, length};
        trn_append_text(arena, &out, written.start, written.length);
        at += length;
        if (statement && *at == ' ' && trn_is_digit(at[1])) {
            trn_append_text(arena, &out, "/", 1);
            at++;
        }
    }
    return out.items;
}
