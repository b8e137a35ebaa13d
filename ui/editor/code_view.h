#pragma once

#include "base/result.h"
#include "sql/flavour.h"

#include <Qsci/qsciscintilla.h>
#include <chrono>

namespace daybook {

enum class Language { Plain, Sql, Template, Yaml };

/// Scintilla in Daybook's colours. Positions are bytes of UTF-8.
class CodeView : public QsciScintilla {
    Q_OBJECT
public:
    explicit CodeView(Language language, QWidget* parent = nullptr);

    Language language() const { return m_language; }
    void setFlavour(sql::Flavour flavour);
    /// Valid until the next change.
    std::string_view bytes() const;
    /// Whether work on the whole text would be felt at each key, and so waits for a pause in the typing.
    bool isLarge() const { return length() > largeBytes; }
    static constexpr int largeBytes = 1 << 20;
    static constexpr std::chrono::milliseconds typingPause{400};
    /// Changes only what differs, as one step to undo, so that the view keeps its place.
    void changeTo(std::string_view text);
    void setDimmed(bool dimmed);
    bool dimmed() const { return m_dimmed; }

    int position() const { return static_cast<int>(SendScintilla(SCI_GETCURRENTPOS)); }
    int lineOf(int position) const;
    /// -1 where there is no text.
    int positionAt(const QPoint& point) const;
    QPoint pointOf(int position) const;
    /// Kept within the text.
    int positionOf(const Span& span) const;

    enum Mark { Error = 8, Warning, Highlight, Input, Found };
    void mark(Mark mark, std::size_t offset, std::size_t length);
    void clearMarks(Mark mark);
    bool isMarked(Mark mark, int position) const;

protected:
    void changeEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void setCodeFont(const QFont& font);

private:
    void restyle();
    void restyleText();
    void restyleMargins();
    void restyleMarks();

    Language m_language;
    QFont m_font;
    bool m_dimmed = false;
};

} // namespace daybook
