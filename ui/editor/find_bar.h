#pragma once

#include "ui/editor/code_editor.h"
#include "ui/editor/search_field.h"

#include <QLabel>
#include <QPointer>
#include <QTimer>

namespace daybook {

/// Finds and replaces in the editor that it is attached to.
class FindBar : public QWidget {
    Q_OBJECT
public:
    explicit FindBar(QWidget* parent = nullptr);

    void attach(CodeEditor* editor);
    void open(bool replacing);
    /// To the next match, or the one before, wrapping round.
    void step(bool forward);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    using Match = std::pair<long, long>;

    /// The first at or after the position. It becomes Scintilla's target.
    std::optional<Match> search(long from) const;
    std::vector<Match> matches() const;
    long replaceTarget();
    void replaceOne();
    void replaceEvery();
    void selectFrom(long position, bool forward);

    void findTyped();
    void markMatches();
    void mark(const std::vector<Match>& found);
    void dismiss();

    QPointer<CodeEditor> m_editor;
    SearchField* m_find;
    QLineEdit* m_replacement;
    QWidget* m_replaceRow;
    QLabel* m_count;
    bool m_replacing = false;
    QTimer m_findPause;
    QTimer m_markPause;
};

} // namespace daybook
