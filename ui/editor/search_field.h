#pragma once

#include "design/aids/search.h"

#include <QLineEdit>
#include <QToolButton>

namespace daybook {

/// What to look for, with switches for case, whole words and regular expressions.
class SearchField : public QWidget {
    Q_OBJECT
public:
    explicit SearchField(const QString& placeholder, QWidget* parent = nullptr);

    design::SearchQuery query() const;
    QLineEdit* edit() const { return m_edit; }
    /// Takes the focus, with this text if there is any.
    void begin(const QString& text);

signals:
    void changed();

private:
    QToolButton* addSwitch(const QString& text, const QString& tip);

    QLineEdit* m_edit;
    QToolButton* m_matchCase = nullptr;
    QToolButton* m_wholeWord = nullptr;
    QToolButton* m_regex = nullptr;
};

} // namespace daybook
