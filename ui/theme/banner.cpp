#include "ui/theme/banner.h"

#include <QPainter>

namespace daybook {
namespace {

QString toneIcon(theme::Tone tone) {
    switch (tone) {
    case theme::Tone::Success: return "success";
    case theme::Tone::Warning: return "warning";
    case theme::Tone::Danger: return "error";
    default: return "info";
    }
}

} // namespace

Banner::Banner(QWidget* parent)
    : QWidget(parent), m_text(makeWrapped({}, theme::Font::Caption)),
      m_parts(new QBoxLayout(QBoxLayout::LeftToRight, this)), m_buttons(new QHBoxLayout) {
    setRole(m_text, "");
    m_text->setMinimumHeight(18);
    m_parts->setContentsMargins(theme::margin + 24, 7, theme::margin, 7);
    m_parts->addWidget(m_text, 1);
    m_parts->addLayout(m_buttons);
    m_buttons->setSpacing(theme::margin + 4);
    m_buttons->setAlignment(Qt::AlignLeft | Qt::AlignTop);
    hide();
}

void Banner::present(theme::Tone tone, const QString& text, const std::vector<Remedy>& remedies) {
    m_tone = tone;
    m_text->setText(text);
    clearLayout(m_buttons);
    for (const Remedy& remedy : remedies) {
        if (!remedy.act)
            continue;
        m_buttons->addWidget(makeLink(remedy.text, remedy.act));
        m_buttons->itemAt(m_buttons->count() - 1)->widget()->show();
    }
    arrange();
    show();
    update();
}

void Banner::arrange() {
    const int buttons = m_buttons->sizeHint().width();
    const bool beside =
        buttons * 4 < width() || buttons + m_text->fontMetrics().horizontalAdvance(text()) + 64 < width();
    m_parts->setDirection(beside ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
    m_parts->setSpacing(beside ? theme::margin : 3);
}

void Banner::resizeEvent(QResizeEvent*) {
    arrange();
}

void Banner::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme::toneWash(m_tone));
    theme::icon(toneIcon(m_tone), m_tone).paint(&painter, {theme::margin, 8, 16, 16});
}

} // namespace daybook
