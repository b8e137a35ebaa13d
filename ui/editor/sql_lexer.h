#pragma once

#include "design/aids/colouring.h"

#include <Qsci/qscilexercustom.h>

namespace daybook {

/// Colours SQL from the engine's own tokens, and folds it by its indentation. A style is a design::Ink.
class SqlLexer : public QsciLexerCustom {
public:
    SqlLexer(bool withJinja, QObject* parent) : QsciLexerCustom(parent), m_withJinja(withJinja) {}

    void setFlavour(sql::Flavour flavour);

    const char* language() const override { return "SQL"; }
    QString description(int style) const override;
    void styleText(int start, int end) override;

    static QColor colorOf(design::Ink ink);

private:
    long lineAt(long position) const;
    long startOf(long line) const;
    void fold(std::string_view text, long firstLine);

    bool m_withJinja;
    sql::Flavour m_flavour = sql::Flavour::Postgres;
};

} // namespace daybook
