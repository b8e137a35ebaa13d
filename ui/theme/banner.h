#pragma once

#include "ui/theme/controls.h"
#include "ui/theme/remedy.h"

#include <vector>

namespace daybook {

/// A tinted strip across a view, with a message and its remedies. Hidden until it presents something.
class Banner : public QWidget {
    Q_OBJECT
public:
    explicit Banner(QWidget* parent = nullptr);
    void present(theme::Tone tone, const QString& text, const std::vector<Remedy>& remedies = {});
    QString text() const { return m_text->text(); }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// Remedies stand beside the text, or under it where they would squeeze it.
    void arrange();

    theme::Tone m_tone = theme::Tone::Neutral;
    QLabel* m_text;
    QBoxLayout* m_parts;
    QHBoxLayout* m_buttons;
};

} // namespace daybook
