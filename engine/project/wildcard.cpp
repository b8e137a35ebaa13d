#include "project/wildcard.h"

namespace daybook {

Wildcard::Wildcard(std::string_view pattern) : m_text(pattern) {
    if (!isIn(pattern))
        return;
    QString expression = QRegularExpression::wildcardToRegularExpression(QString::fromStdString(m_text));
    const QString star = QRegularExpression::wildcardToRegularExpression(
        u"*", QRegularExpression::UnanchoredWildcardConversion);
    m_expression.emplace(expression.replace(star + star + "/", "(?:.*/)?").replace(star + star, ".*"));
}

bool Wildcard::matches(std::string_view text) const {
    if (!m_expression || !m_expression->isValid())
        return text == m_text;
    return m_expression->match(QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size())))
        .hasMatch();
}

} // namespace daybook
