#pragma once

#include "ui/theme/controls.h"
#include "ui/theme/remedy.h"

namespace daybook {

/// Fills a view that has nothing to show, and says what to do about it.
class EmptyState : public QWidget {
    Q_OBJECT
public:
    explicit EmptyState(QWidget* parent = nullptr);
    void present(const QString& icon, const QString& title, const QString& body = {}, Remedy remedy = {},
                 theme::Tone tone = theme::Tone::Neutral);
    QString title() const { return m_title->text(); }
    QString body() const { return m_body->text(); }
    QPushButton* button() const { return m_button; }

private:
    QToolButton* m_icon;
    QLabel* m_title;
    QLabel* m_body;
    QPushButton* m_button;
    std::function<void()> m_act;
};

} // namespace daybook
