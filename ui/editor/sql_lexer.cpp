#include "ui/editor/sql_lexer.h"

#include "base/text.h"
#include "ui/theme/theme.h"

#include <Qsci/qsciscintilla.h>

#include <utility>

namespace daybook {
namespace {

/// How far to read on either side of what is to be coloured. Most files lie wholly within it.
constexpr long lexerReach = 16 << 10;

/// The font would draw `>=` as one sign. It cannot across two styles, and these two have one colour.
void breakLigatures(std::vector<design::Ink>& inks) {
    using enum design::Ink;
    for (std::size_t i = 1; i < inks.size(); ++i)
        if (inks[i] == inks[i - 1] && (inks[i] == Punctuation || inks[i] == JinjaPunctuation))
            inks[i] = inks[i] == Punctuation ? JinjaPunctuation : Punctuation;
}

} // namespace

void SqlLexer::setFlavour(sql::Flavour flavour) {
    if (std::exchange(m_flavour, flavour) == flavour || !editor())
        return;
    startStyling(0); // Scintilla asks again for what comes into view
    editor()->viewport()->update();
}

QString SqlLexer::description(int style) const {
    return style <= static_cast<int>(design::Ink::JinjaPunctuation) ? QString::number(style) : QString();
}

long SqlLexer::lineAt(long position) const {
    return editor()->SendScintilla(QsciScintilla::SCI_LINEFROMPOSITION, std::max(position, 0L));
}

long SqlLexer::startOf(long line) const {
    return editor()->SendScintilla(QsciScintilla::SCI_POSITIONFROMLINE, line);
}

void SqlLexer::styleText(int start, int end) {
    // Reading can start at any line that no tag, quote or comment runs into.
    long line = lineAt(start - lexerReach);
    while (line > 0 && editor()->SendScintilla(QsciScintilla::SCI_GETSTYLEAT, startOf(line) - 1) !=
                           static_cast<long>(design::Ink::Plain))
        --line;
    const long from = startOf(line);
    const long to = startOf(lineAt(end + lexerReach) + 1);
    std::string text(static_cast<std::size_t>(to - from), '\0');
    editor()->SendScintilla(QsciScintilla::SCI_GETTEXTRANGE, from, to, text.data());

    auto inks = m_withJinja ? design::colourTemplate(text, m_flavour) : design::colourSql(text, m_flavour);
    breakLigatures(inks);
    startStyling(static_cast<int>(from));
    editor()->SendScintilla(QsciScintilla::SCI_SETSTYLINGEX, inks.size(),
                            reinterpret_cast<const char*>(inks.data()));
    if (m_withJinja)
        fold(text, line);
}

void SqlLexer::fold(std::string_view text, long firstLine) {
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
        editor()->SendScintilla(QsciScintilla::SCI_SETFOLDLEVEL, firstLine + line,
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
