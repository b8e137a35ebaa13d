#pragma once

#include "ui/theme/theme.h"

#include <QAbstractButton>

namespace daybook {

/// A small tinted pill of text. It takes the mouse only once it is made clickable.
class Chip : public QAbstractButton {
    Q_OBJECT
public:
    explicit Chip(const QString& text = {}, theme::Tone tone = theme::Tone::Neutral,
                  QWidget* parent = nullptr);
    void present(const QString& text, theme::Tone tone);
    void makeClickable();
    QSize sizeHint() const override;

    /// For delegates.
    static QSize sizeFor(const QString& text);
    static void paint(QPainter& painter, const QRect& rect, const QString& text, theme::Tone tone);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    theme::Tone m_tone;
};

} // namespace daybook
