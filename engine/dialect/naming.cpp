#include "dialect/dialect.h"

#include <algorithm>

namespace daybook {

Relation suffixed(const Dialect& dialect, Relation relation, std::string_view suffix) {
    std::string& name = relation.identifier;
    std::size_t length = std::min(name.size(), dialect.maxIdentifierBytes() - suffix.size());
    while (length < name.size() && (name[length] & 0xC0) == 0x80)
        --length;
    name.replace(length, std::string::npos, suffix);
    return relation;
}

std::string partitionId(const Timeline& timeline, Batch batch) {
    std::string id = timeline.id(batch);
    std::erase_if(id, [](char c) { return c < '0' || c > '9'; });
    return id;
}

} // namespace daybook
