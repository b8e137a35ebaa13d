#pragma once

#include <QRegularExpression>

#include <optional>
#include <string>
#include <string_view>

namespace daybook {

/// A pattern with `*`, `?` and `[...]`, none of which matches a slash, and `**`, which does.
class Wildcard {
public:
    explicit Wildcard(std::string_view pattern);

    static bool isIn(std::string_view text) { return text.find_first_of("*?[") != std::string_view::npos; }
    bool matches(std::string_view text) const;

private:
    std::string m_text;
    std::optional<QRegularExpression> m_expression;
};

} // namespace daybook
