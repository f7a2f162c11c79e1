#include "deck/schema.h"

const trn_attribute *trn_schema_attribute(const trn_schema *schema, const char *name) {
    const trn_attribute *aliased = NULL;
    for (int k = 0; k < TRN_SCHEMA_TABLES; k++) {
        for (const trn_attribute *row = schema->tables[k]; row && row->name; row++) {
            if (trn_same_word(name, row->name)) {
                return row;
            }
            if (!aliased && trn_word_in(name, row->aliases)) {
                aliased = row;
            }
        }
    }
    return aliased;
}
