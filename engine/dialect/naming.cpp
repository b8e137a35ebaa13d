#include "base/text.h"
#include "dialect/dialect.h"

namespace daybook {

Relation suffixed(const Dialect& dialect, Relation relation, std::string_view suffix) {
    relation.identifier =
        std::string(cutToBytes(relation.identifier, dialect.maxIdentifierBytes() - suffix.size()))
            .append(suffix);
    return relation;
}

std::string partitionId(const Timeline& timeline, Batch batch) {
    std::string id = timeline.id(batch);
    std::erase_if(id, [](char c) { return c < '0' || c > '9'; });
    return id;
}

} // namespace daybook
