#pragma once

#include "ui/editor/code_view.h"

namespace daybook {

Language languageOf(std::string_view file);

/// The text of one file, with what makes typing in it comfortable.
class CodeEditor : public CodeView {
    Q_OBJECT
public:
    explicit CodeEditor(Language language, QWidget* parent = nullptr);

    /// Starts afresh, with nothing to undo, and takes up the text's line ending.
    void load(std::string_view text);
    /// New lines end as the first of this text does.
    void takeLineEnding(std::string_view text);
    /// Puts the caret there, unfolded and in view.
    void goTo(const Span& span);
    /// False where no comment can stand: in plain text, or inside a Jinja tag.
    bool toggleComment();
    /// Underlines each at its place, and explains it under the mouse.
    void showProblems(std::vector<Diagnostic> problems);

signals:
    /// A key or an input method has put in text.
    void typed();
    void definitionRequested(int position);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    char byteAt(int position) const;
    void fitLineNumbers();
    void dropAccessibleText();
    bool typeInPairs(const QKeyEvent& event);
    void indentNewLine();
    std::pair<int, int> extentOf(const Span& span) const;

    std::vector<Diagnostic> m_problems;
    /// Closing brackets and quotes that were put in unasked, and so may be typed over. Innermost last.
    std::string m_closers;
};

} // namespace daybook
