#include "ui/editor/code_view.h"

#include "design/editing/text_change.h"
#include "ui/editor/sql_lexer.h"
#include "ui/theme/theme.h"

#include <QContextMenuEvent>
#include <QFontInfo>
#include <QMenu>
#include <Qsci/qscicommandset.h>
#include <Qsci/qscilexeryaml.h>

#include <algorithm>
#include <utility>

namespace daybook {
namespace {

design::Ink inkOfYaml(int style) {
    switch (style) {
    case QsciLexerYAML::Comment: return design::Ink::Comment;
    case QsciLexerYAML::Identifier: return design::Ink::Keyword;
    case QsciLexerYAML::Keyword:
    case QsciLexerYAML::Number: return design::Ink::Number;
    case QsciLexerYAML::Reference: return design::Ink::JinjaMark;
    case QsciLexerYAML::TextBlockMarker: return design::Ink::String;
    case QsciLexerYAML::DocumentDelimiter:
    case QsciLexerYAML::Operator: return design::Ink::Punctuation;
    default: return design::Ink::Plain;
    }
}

} // namespace

CodeView::CodeView(Language language, QWidget* parent)
    : QsciScintilla(parent), m_language(language), m_font(theme::font(theme::Font::Code)) {
    setUtf8(true);
    setFrameShape(QFrame::NoFrame);
    if (language == Language::Yaml)
        setLexer(new QsciLexerYAML(this));
    else if (language != Language::Plain)
        setLexer(new SqlLexer(language == Language::Template, this));

    setMarginWidth(1, 0);
    setExtraAscent(1);
    setExtraDescent(1);
    setCaretWidth(2);
    if (lexer()) // with none, Scintilla would wait for its styles without rest
        SendScintilla(SCI_SETIDLESTYLING, SC_IDLESTYLING_TOVISIBLE);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    setViewportMargins(0, 6, 0, 0);
    restyle();
    connect(theme::notifier(), &theme::Notifier::changed, this, &CodeView::restyle);
}

void CodeView::setFlavour(sql::Flavour flavour) {
    if (auto* sql = dynamic_cast<SqlLexer*>(lexer()))
        sql->setFlavour(flavour);
}

std::string_view CodeView::bytes() const {
    return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)),
            static_cast<std::size_t>(length())};
}

void CodeView::changeTo(std::string_view text) {
    const design::Splice splice = design::smallestSplice(bytes(), text);
    if (splice.length == 0 && splice.text.empty())
        return;
    const bool locked = isReadOnly();
    SendScintilla(SCI_SETREADONLY, false);
    SendScintilla(SCI_SETTARGETRANGE, splice.offset, static_cast<long>(splice.offset + splice.length));
    SendScintilla(SCI_REPLACETARGET, splice.text.size(), splice.text.data());
    SendScintilla(SCI_SETREADONLY, locked);
}

void CodeView::setDimmed(bool dimmed) {
    if (std::exchange(m_dimmed, dimmed) != dimmed)
        restyle();
}

int CodeView::lineOf(int position) const {
    return static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, position));
}

int CodeView::positionAt(const QPoint& point) const {
    return static_cast<int>(SendScintilla(SCI_CHARPOSITIONFROMPOINTCLOSE, point.x(), point.y()));
}

QPoint CodeView::pointOf(int position) const {
    return {static_cast<int>(SendScintilla(SCI_POINTXFROMPOSITION, 0, position)),
            static_cast<int>(SendScintilla(SCI_POINTYFROMPOSITION, 0, position))};
}

int CodeView::positionOf(const Span& span) const {
    const int line = std::clamp(span.line - 1, 0, lines() - 1);
    return static_cast<int>(std::min(SendScintilla(SCI_POSITIONFROMLINE, line) + std::max(span.column - 1, 0),
                                     SendScintilla(SCI_GETLINEENDPOSITION, line)));
}

void CodeView::mark(Mark mark, std::size_t offset, std::size_t length) {
    SendScintilla(SCI_SETINDICATORCURRENT, mark);
    SendScintilla(SCI_INDICATORFILLRANGE, offset, static_cast<long>(length));
}

void CodeView::clearMarks(Mark mark) {
    SendScintilla(SCI_SETINDICATORCURRENT, mark);
    SendScintilla(SCI_INDICATORCLEARRANGE, 0, length());
}

bool CodeView::isMarked(Mark mark, int position) const {
    return SendScintilla(SCI_INDICATORVALUEAT, mark, position) != 0;
}

void CodeView::changeEvent(QEvent* event) {
    // QsciScintilla would take the style sheet's font and palette for its default style.
    QAbstractScrollArea::changeEvent(event); // NOLINT(bugprone-parent-virtual-call)
}

void CodeView::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) // for the dialog around it
        return event->ignore();
    QsciScintilla::keyPressEvent(event);
}

void CodeView::contextMenuEvent(QContextMenuEvent* event) {
    QMenu* menu = createStandardContextMenu();
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addSeparator();
    menu->addActions(actions());
    menu->popup(event->globalPos());
}

void CodeView::setCodeFont(const QFont& font) {
    m_font = font;
    restyle();
}

void CodeView::restyle() {
    restyleText();
    restyleMargins();
    restyleMarks();
}

void CodeView::restyleText() {
    const theme::Colors& colors = theme::colors();
    const double points = m_font.pixelSize() * 72.0 / logicalDpiY();
    // Scintilla takes a family's name but no style hint, so it is given the family that Qt matched.
    SendScintilla(SCI_STYLESETFONT, STYLE_DEFAULT, QFontInfo(m_font).family().toUtf8().constData());
    SendScintilla(SCI_STYLESETSIZEFRACTIONAL, STYLE_DEFAULT, qRound(points * int{SC_FONT_SIZE_MULTIPLIER}));
    SendScintilla(SCI_STYLESETBACK, STYLE_DEFAULT, colors.surface);
    SendScintilla(SCI_STYLESETFORE, STYLE_DEFAULT, colors.text);
    SendScintilla(SCI_STYLECLEARALL);
    for (int style = 0; style <= static_cast<int>(design::Ink::JinjaPunctuation); ++style) {
        const auto ink = m_language == Language::Yaml ? inkOfYaml(style) : static_cast<design::Ink>(style);
        SendScintilla(SCI_STYLESETFORE, style,
                      theme::blend(colors.surface, SqlLexer::colorOf(ink), m_dimmed ? 0.45 : 1));
    }
    SendScintilla(SCI_STYLESETFORE, STYLE_INDENTGUIDE, colors.borderStrong);
    setMatchedBraceBackgroundColor(colors.border);
    setUnmatchedBraceForegroundColor(colors.danger);
    setCaretForegroundColor(colors.accentText);
    setCaretLineBackgroundColor(theme::blend(colors.surface, colors.hover, 0.55));
    setSelectionBackgroundColor(colors.textSelection);
    resetSelectionForegroundColor();
    setStyleSheet(QString("QsciScintilla { background: %1; }").arg(colors.surface.name()));
}

void CodeView::restyleMargins() {
    const theme::Colors& colors = theme::colors();
    setMarginsBackgroundColor(colors.surface);
    setMarginsForegroundColor(colors.faint);
    setFoldMarginColors(colors.surface, colors.surface);
    for (const int marker : {SC_MARKNUM_FOLDER, SC_MARKNUM_FOLDEROPEN}) {
        const bool closed = marker == SC_MARKNUM_FOLDER;
        const QImage image = theme::icon(closed ? "chevron-right" : "chevron-down",
                                         closed ? theme::Tone::Accent : theme::Tone::Neutral)
                                 .pixmap(QSize(12, 12), 1.0, closed ? QIcon::Normal : QIcon::Disabled)
                                 .toImage()
                                 .convertToFormat(QImage::Format_ARGB32);
        SendScintilla(SCI_RGBAIMAGESETWIDTH, image.width());
        SendScintilla(SCI_RGBAIMAGESETHEIGHT, image.height());
        SendScintilla(SCI_MARKERDEFINERGBAIMAGE, marker, image);
    }
}

void CodeView::restyleMarks() {
    const auto define = [this](Mark mark, IndicatorStyle style, QColor color, int alpha) {
        indicatorDefine(style, mark);
        color.setAlpha(alpha);
        setIndicatorForegroundColor(color, mark);
        setIndicatorOutlineColor(Qt::transparent, mark);
        setIndicatorDrawUnder(true, mark);
    };
    const theme::Colors& colors = theme::colors();
    define(Error, SquiggleIndicator, colors.danger, 255);
    define(Warning, SquiggleIndicator, colors.warning, 255);
    define(Highlight, FullBoxIndicator, QColor(theme::amber), m_dimmed ? 18 : 44);
    define(Input, DotsIndicator, colors.muted, 255);
    define(Found, FullBoxIndicator, colors.accent, 48);
}

} // namespace daybook
