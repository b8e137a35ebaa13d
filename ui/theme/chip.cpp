#include "ui/theme/chip.h"

#include <QPainter>

namespace daybook {
namespace {

QFont chipFont() {
    QFont font = theme::font(theme::Font::Section);
    font.setWeight(QFont::Medium);
    return font;
}

} // namespace

Chip::Chip(const QString& text, theme::Tone tone, QWidget* parent) : QAbstractButton(parent), m_tone(tone) {
    setText(text);
    setFocusPolicy(Qt::NoFocus);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
}

void Chip::present(const QString& text, theme::Tone tone) {
    m_tone = tone;
    setText(text);
    update();
}

void Chip::makeClickable() {
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
}

QSize Chip::sizeHint() const {
    return sizeFor(text());
}

QSize Chip::sizeFor(const QString& text) {
    return {QFontMetrics(chipFont()).horizontalAdvance(text) + 14, 19};
}

void Chip::paint(QPainter& painter, const QRect& rect, const QString& text, theme::Tone tone) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme::toneWash(tone));
    painter.drawRoundedRect(rect, 5, 5);
    painter.setFont(chipFont());
    painter.setPen(theme::toneColor(tone));
    painter.drawText(rect, Qt::AlignCenter, text);
    painter.restore();
}

void Chip::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    paint(painter, rect(), text(), m_tone);
    if (hasFocus()) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(theme::colors().accent);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
    }
}

} // namespace daybook
