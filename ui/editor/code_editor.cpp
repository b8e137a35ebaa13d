#include "ui/editor/code_editor.h"

#include "base/lines.h"
#include "design/editing/comments.h"
#include "design/editing/text_change.h"
#include "ui/bridge/strings.h"
#include "ui/theme/controls.h"

#include "design/aids/colouring.h"
#include "design/file_kind.h"
#include <QAccessibleWidget>
#include <QKeyEvent>
#include <QToolTip>
#include <Qsci/qscicommandset.h>

namespace daybook {
namespace {

constexpr std::string_view openers = "([{'\" ";
constexpr std::string_view closers = ")]}'\" ";

bool isAmong(char byte, std::string_view bytes) {
    return bytes.find(byte) != std::string_view::npos;
}

} // namespace

Language languageOf(std::string_view file) {
    switch (design::kindOfFile(file)) {
    case design::FileKind::Sql: return Language::Template;
    case design::FileKind::Yaml: return Language::Yaml;
    default: return Language::Plain;
    }
}

CodeEditor::CodeEditor(Language language, QWidget* parent) : CodeView(language, parent) {
    setAccessibleName(tr("Editor"));
    setMarginLineNumbers(0, true);
    setFolding(PlainFoldStyle);
    setCodeFont(theme::font(theme::Font::Code));
    SendScintilla(SCI_SETFOLDFLAGS, 0);
    connect(this, &QsciScintillaBase::SCN_FOCUSIN, this, [this] { setBraceMatching(SloppyBraceMatch); });
    connect(this, &QsciScintillaBase::SCN_FOCUSOUT, this, [this] {
        setBraceMatching(NoBraceMatch);
        SendScintilla(SCI_BRACEHIGHLIGHT, -1, -1);
    });
    SendScintilla(SCI_SETYCARETPOLICY, CARET_SLOP | CARET_EVEN, 2);
    setCaretLineVisible(true);
    setAutoIndent(true);
    setIndentationsUseTabs(false);
    setBackspaceUnindents(true);
    setTabWidth(language == Language::Yaml ? 2 : 4);
    SendScintilla(SCI_SETMARGINLEFT, 0, 2);
    for (const auto key : {Qt::Key_Slash, Qt::Key_T, Qt::Key_L, Qt::Key_U})
        if (QsciCommand* command =
                standardCommands()->boundTo(QKeyCombination(Qt::ControlModifier, key).toCombined()))
            command->setKey(0);
    standardCommands()
        ->find(QsciCommand::Redo)
        ->setAlternateKey((Qt::CTRL | Qt::SHIFT | Qt::Key_Z).toCombined());
    fitLineNumbers();
    connect(this, &QsciScintilla::linesChanged, this, &CodeEditor::fitLineNumbers);
    connect(this, &QsciScintillaBase::SCN_CHARADDED, this, &CodeEditor::typed);
}

/// At each change and each move of the caret, QScintilla counts characters from the top of the text for
/// screen readers, even if there are none. It does not for the notices that come just before a change.
void CodeEditor::dropAccessibleText() {
    QAccessible::deleteAccessibleInterface(
        QAccessible::uniqueId(QAccessible::queryAccessibleInterface(this)));
    QAccessible::registerAccessibleInterface(new QAccessibleWidget(this, QAccessible::EditableText));
    constexpr int comingChange = SC_MOD_BEFOREINSERT | SC_MOD_BEFOREDELETE;
    SendScintilla(SCI_SETMODEVENTMASK, comingChange | SC_MOD_CHANGEFOLD);
    connect(this, &QsciScintillaBase::SCN_MODIFIED, this, [this](int, int type) {
        if ((type & comingChange) != 0)
            emit textChanged();
    });
    connect(this, &QsciScintillaBase::SCN_UPDATEUI, this, &CodeEditor::fitLineNumbers);
}

void CodeEditor::takeLineEnding(std::string_view text) {
    setEolMode(lineEnding(text) == "\r\n" ? EolWindows : EolUnix);
}

void CodeEditor::load(std::string_view text) {
    takeLineEnding(text);
    if (std::ssize(text) > largeBytes && !QAccessible::isActive())
        dropAccessibleText();
    SendScintilla(SCI_SETUNDOCOLLECTION, false);
    changeTo(text);
    SendScintilla(SCI_SETUNDOCOLLECTION, true);
    SendScintilla(SCI_EMPTYUNDOBUFFER);
    fitLineNumbers();
}

void CodeEditor::goTo(const Span& span) {
    const int target = positionOf(span);
    ensureLineVisible(lineOf(target));
    SendScintilla(SCI_GOTOPOS, target);
    if (const int line = lineOf(target); line > SendScintilla(SCI_LINESONSCREEN) - 3)
        SendScintilla(SCI_VERTICALCENTRECARET);
}

bool CodeEditor::toggleComment() {
    if (language() == Language::Plain)
        return false;
    const std::string text(bytes());
    const long from = SendScintilla(SCI_GETSELECTIONSTART);
    const long to = SendScintilla(SCI_GETSELECTIONEND);
    const std::size_t begin = lineStart(text, from);
    const std::size_t end = lineEnd(text, to > from && text[to - 1] == '\n' ? to - 1 : to);
    if (language() == Language::Template && begin > 0 &&
        design::colourTemplate(std::string_view(text).substr(0, begin), sql::Flavour::Postgres).back() ==
            design::Ink::JinjaName)
        return false;
    const std::string lines =
        design::toggleComment(text.substr(begin, end - begin), language() == Language::Yaml);
    changeTo(text.substr(0, begin) + lines + text.substr(end));
    const auto last =
        static_cast<long>(lineEnd(bytes(), begin + lines.size() - (lines.ends_with('\r') ? 1 : 0)));
    SendScintilla(SCI_SETSEL, to > from ? begin : last, last);
    return true;
}

void CodeEditor::showProblems(std::vector<Diagnostic> problems) {
    m_problems = std::move(problems);
    std::erase_if(m_problems, [](const Diagnostic& problem) { return problem.span.line == 0; });
    clearMarks(Error);
    clearMarks(Warning);
    for (const Diagnostic& problem : m_problems) {
        const auto [begin, end] = extentOf(problem.span);
        mark(problem.severity == Severity::Error ? Error : Warning, begin, end - begin);
    }
}

std::pair<int, int> CodeEditor::extentOf(const Span& span) const {
    const int begin = positionOf(span);
    const int last = static_cast<int>(lineEnd(bytes(), begin));
    const int end = span.length > 0 ? std::min(begin + span.length, last) : last;
    if (end > begin)
        return {begin, end};
    // An error at the end of a line has no text of its own, so it takes the last character before it.
    const auto visible = static_cast<int>(bytes().substr(0, begin).find_last_not_of(" \t\r\n") + 1);
    return {static_cast<int>(SendScintilla(SCI_POSITIONBEFORE, visible)), visible};
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
    if (!isReadOnly() && language() != Language::Plain && typeInPairs(*event))
        return;
    const bool newLine = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (event->key() >= Qt::Key_Home && event->key() <= Qt::Key_PageDown)
        m_closers.clear();
    const int linesBefore = lines();
    CodeView::keyPressEvent(event);
    if (newLine && lines() > linesBefore)
        indentNewLine();
}

bool CodeEditor::typeInPairs(const QKeyEvent& event) {
    const int at = position();
    const char key = event.text().size() == 1 ? event.text()[0].toLatin1() : '\0';
    const bool atCloser = !m_closers.empty() && byteAt(at) == m_closers.back();
    if (SendScintilla(SCI_GETSELECTIONEMPTY) == 0)
        return false;
    if (atCloser && key == m_closers.back()) {
        m_closers.pop_back();
        SendScintilla(SCI_GOTOPOS, at + 1);
        emit typed();
        return true;
    }
    if (atCloser && event.key() == Qt::Key_Backspace &&
        byteAt(at - 1) == openers[closers.find(m_closers.back())]) {
        m_closers.pop_back();
        SendScintilla(SCI_DELETERANGE, at - 1, 2);
        return true;
    }
    const bool roomAfter = at == length() || isAmong(byteAt(at), " \r\n,)]}");
    const bool quote = key == '\'' || key == '"';
    if (key == ' ' && !(atCloser && byteAt(at - 1) == '{' && byteAt(at - 2) == '{'))
        return false;
    if (!isAmong(key, openers) || !roomAfter || (quote && !isAmong(byteAt(at - 1), " ([{,=")))
        return false;
    m_closers += closers[openers.find(key)];
    const char pair[] = {key, m_closers.back()};
    SendScintilla(SCI_ADDTEXT, sizeof pair, pair);
    SendScintilla(SCI_GOTOPOS, at + 1);
    emit typed();
    return true;
}

void CodeEditor::indentNewLine() {
    const int line = lineOf(position());
    const QString above = text(line - 1).trimmed();
    const bool yaml = language() == Language::Yaml;
    const bool opens = yaml ? above.endsWith(':') : above.endsWith('(') || above.endsWith('[');
    const int outer = indentation(line - 1);
    const int depth =
        outer + (opens ? tabWidth() : 0) + (yaml && above.startsWith("- ") && above.contains(':') ? 2 : 0);
    if (opens && isAmong(byteAt(position()), ")]")) {
        insert(eolMode() == EolWindows ? "\r\n" : "\n");
        setIndentation(line + 1, outer);
    }
    setIndentation(line, depth);
    SendScintilla(SCI_GOTOPOS, SendScintilla(SCI_GETLINEINDENTPOSITION, line));
}

void CodeEditor::mousePressEvent(QMouseEvent* event) {
    m_closers.clear();
    const int at = positionAt(event->pos());
    if (event->button() == Qt::LeftButton && event->modifiers() == Qt::ControlModifier && at >= 0)
        return emit definitionRequested(at);
    CodeView::mousePressEvent(event);
}

bool CodeEditor::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return CodeView::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const int at = positionAt(help->pos());
    QStringList lines;
    for (const Diagnostic& problem : m_problems)
        if (const auto [begin, end] = extentOf(problem.span); begin <= at && at < end)
            lines << explain(problem);
    QToolTip::showText(help->globalPos(), plainTip(lines.join('\n')), viewport());
    return true;
}

char CodeEditor::byteAt(int position) const {
    return static_cast<char>(SendScintilla(SCI_GETCHARAT, position));
}

void CodeEditor::fitLineNumbers() {
    setMarginWidth(0, QString(std::max<qsizetype>(QString::number(lines()).size(), 2) + 2, '0'));
}

} // namespace daybook
