#include "dialect/postgres/postgres_text.h"

#include <fmt/format.h>

namespace daybook {

std::string dollarQuoted(std::string_view text) {
    std::string tag = "$daybook";
    while (text.find(tag) != std::string_view::npos)
        tag += 'x';
    return fmt::format("{0}${1}{0}$", tag, text);
}

std::string doBlock(std::string_view body) {
    return "do " + dollarQuoted(fmt::format(" {} ", body));
}

std::string regclassText(const Dialect& dialect, const Relation& relation) {
    return dialect.literal(dialect.render({{}, relation.schema, relation.identifier, relation.quoting}));
}

} // namespace daybook
