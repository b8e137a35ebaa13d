#include "ui/editor/sql_lexer.h"

#include "base/text.h"
#include "ui/theme/theme.h"

#include <Qsci/qsciscintilla.h>

#include <utility>

namespace daybook {
namespace {

/// A quote can change the colour of all that follows, so the whole text is read on each change.
constexpr std::size_t maxColouredBytes = 512 << 10;

/// The font would draw `>=` as one sign. It cannot across two styles, and these two have one colour.
void breakLigatures(std::vector<design::Ink>& inks) {
    using enum design::Ink;
    for (std::size_t i = 1; i < inks.size(); ++i)
        if (inks[i] == inks[i - 1] && (inks[i] == Punctuation || inks[i] == JinjaPunctuation))
            inks[i] = inks[i] == Punctuation ? JinjaPunctuation : Punctuation;
}

} // namespace

void SqlLexer::setFlavour(sql::Flavour flavour) {
    if (std::exchange(m_flavour, flavour) != flavour && editor())
        editor()->recolor();
}

QString SqlLexer::description(int style) const {
    return style <= static_cast<int>(design::Ink::JinjaPunctuation) ? QString::number(style) : QString();
}

void SqlLexer::styleText(int, int) {
    const std::size_t size = editor()->length();
    startStyling(0);
    if (size > maxColouredBytes)
        return setStyling(static_cast<int>(size), 0);
    const std::string_view text(
        static_cast<const char*>(editor()->SendScintillaPtrResult(QsciScintilla::SCI_GETCHARACTERPOINTER)),
        size);
    auto inks = m_withJinja ? design::colourTemplate(text, m_flavour) : design::colourSql(text, m_flavour);
    breakLigatures(inks);
    editor()->SendScintilla(QsciScintilla::SCI_SETSTYLINGEX, size,
                            reinterpret_cast<const char*>(inks.data()));
    if (m_withJinja)
        fold(text);
}

void SqlLexer::fold(std::string_view text) {
    const auto lines = split(text, "\n");
    int below = 0;
    for (std::size_t line = lines.size(); line-- > 0;) {
        const std::size_t indent = lines[line].find_first_not_of(" \t\r");
        int level = below | QsciScintilla::SC_FOLDLEVELWHITEFLAG;
        if (indent != std::string_view::npos) {
            const int own = static_cast<int>(std::min<std::size_t>(indent, 999));
            level = own | (own < below ? QsciScintilla::SC_FOLDLEVELHEADERFLAG : 0);
            below = own;
        }
        editor()->SendScintilla(QsciScintilla::SCI_SETFOLDLEVEL, line,
                                long{level + QsciScintilla::SC_FOLDLEVELBASE});
    }
}

QColor SqlLexer::colorOf(design::Ink ink) {
    const theme::Colors& colors = theme::colors();
    switch (ink) {
    case design::Ink::Keyword: return colors.keyword;
    case design::Ink::Function: return colors.function;
    case design::Ink::String: return colors.string;
    case design::Ink::Number: return colors.number;
    case design::Ink::Comment: return theme::blend(colors.faint, colors.muted, 0.4);
    case design::Ink::Punctuation:
    case design::Ink::JinjaPunctuation: return colors.muted;
    case design::Ink::JinjaMark: return colors.jinja;
    case design::Ink::JinjaName: return theme::blend(colors.text, colors.jinja, 0.35);
    case design::Ink::Plain: break;
    }
    return colors.text;
}

} // namespace daybook
