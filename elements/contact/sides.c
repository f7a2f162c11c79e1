#include "elements/contact/sides.h"

#include "elements/body.h"

const trn_attribute trn_side_attributes[] = {
    {.name = "i_graphics_id",
     .type = TRN_REFERENCES,
     .required = true,
     .targets = "Post_Graphic",
     .help = "The shapes of side I, all on one body"},
    {.name = "j_graphics_id",
     .type = TRN_REFERENCES,
     .required = true,
     .targets = "Post_Graphic",
     .help = "The shapes of side J, all on another"},
    {.name = "num_i_graphics", .type = TRN_INTEGER, .range = TRN_POSITIVE, .help = "The length of I's list"},
    {.name = "num_j_graphics", .type = TRN_INTEGER, .range = TRN_POSITIVE, .help = "The length of J's list"},
    {.name = "full_label", .type = TRN_IGNORED, .aliases = "i_body_id j_body_id", .help = "Names for display"},
    {0},
};

static bool read_member(trn_element *element, const char *list, trn_graphic_list *side, int id) {
    trn_context *context = trn_context_of(element);
    const trn_record *record = trn_deck_find(context->deck, "Post_Graphic", id);
    trn_graphic *graphic = &side->graphics[side->count];
    if (!record) {
        trn_error(element, list, "there is no Post_Graphic %d; give the id of one", id);
        return false;
    }
    if (!trn_read_graphic((trn_graphic_use){.user = element, .messages = context->messages}, record, graphic)) {
        return false;
    }
    for (const trn_graphic *earlier = side->graphics; earlier < graphic; earlier++) {
        if (earlier->record == record) {
            trn_error(element, list, "%s names graphic %d twice; name it once", list, id);
            return false;
        }
        if (trn_body_of(earlier->marker) != trn_body_of(graphic->marker)) {
            trn_error(element, list,
                      "graphics %d and %d are on different bodies; use one element for each pair of "
                      "bodies",
                      earlier->record->id, id);
            return false;
        }
    }
    side->count++;
    return true;
}

static bool read_side(trn_element *element, const char *list, const char *count, trn_graphic_list *side) {
    trn_numbers ids = trn_list(element->record, list);
    if (ids.count == 0) {
        trn_error(element, list, "%s is empty; name a Post_Graphic", list);
        return false;
    }
    if (trn_given(element->record, count) && trn_integer(element->record, count) != ids.count) {
        trn_error(element, count, "%s is %d, but %s lists %d; make them agree", count,
                  trn_integer(element->record, count), list, ids.count);
        return false;
    }
    *side = (trn_graphic_list){TRN_NEW(element->arena, trn_graphic, ids.count), 0};
    bool is_sound = true;
    for (int k = 0; k < ids.count; k++) {
        is_sound &= read_member(element, list, side, (int)ids.items[k]);
    }
    return is_sound;
}

bool trn_read_sides(trn_element *element, trn_graphic_list sides[2]) {
    bool is_sound = read_side(element, "i_graphics_id", "num_i_graphics", &sides[0]);
    is_sound &= read_side(element, "j_graphics_id", "num_j_graphics", &sides[1]);
    if (is_sound && trn_body_of(sides[0].graphics->marker) == trn_body_of(sides[1].graphics->marker)) {
        trn_error(element, "j_graphics_id", "both sides are on one body; name graphics of two bodies");
        return false;
    }
    return is_sound;
}
