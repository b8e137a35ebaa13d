#include "ui/shell/status_bar.h"

namespace daybook {

StatusBar::StatusBar(Parts& parts)
    : m_editors(*parts.editors), m_file(makeLabel({}, theme::Font::Caption)),
      m_facts(makeLabel({}, theme::Font::Caption)) {
    setSizeGripEnabled(false);
    setFont(theme::font(theme::Font::Caption));
    setFixedHeight(24);
    setContentsMargins(theme::gap, 0, theme::gap, 0);
    m_file->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    addWidget(m_file, 1);
    addPermanentWidget(m_facts);
    connect(&parts.bridge, &Bridge::announced, this,
            [this](const QString& message) { showMessage(message.simplified(), 8000); });
    connect(parts.editors, &EditorTabs::currentChanged, this, &StatusBar::refresh);
}

void StatusBar::refresh() {
    const FileEditor* editor = m_editors.current();
    m_file->setText(editor ? toQt(editor->file()) : QString());
    if (!editor)
        return m_facts->clear();
    const CodeEditor* code = editor->code();
    const QStringList facts{tr("Line %1, column %2")
                                .arg(code->lineOf(code->position()) + 1)
                                .arg(code->SendScintilla(QsciScintilla::SCI_GETCOLUMN, code->position()) + 1),
                            editor->hasByteOrderMark() ? tr("UTF-8 with BOM") : "UTF-8",
                            code->eolMode() == QsciScintilla::EolWindows ? "CRLF" : "LF"};
    m_facts->setText(facts.join("     "));
}

} // namespace daybook
