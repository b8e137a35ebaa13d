#include "ui/theme/empty_state.h"

namespace daybook {

EmptyState::EmptyState(QWidget* parent)
    : QWidget(parent), m_icon(new QToolButton), m_title(makeLabel({}, theme::Font::Strong)),
      m_body(makeParagraph()), m_button(makeButton({})) {
    setRole(this, "surface");
    m_icon->setIconSize({24, 24});
    m_icon->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_icon->setFocusPolicy(Qt::NoFocus);
    m_title->setAlignment(Qt::AlignCenter);
    m_title->setWordWrap(true);
    m_body->setAlignment(Qt::AlignCenter);
    m_button->hide();
    auto* middle = new QWidget;
    middle->setMaximumWidth(420);
    QVBoxLayout* column = flushColumn(middle);
    column->setSpacing(4);
    column->addStretch();
    column->addWidget(m_icon, 0, Qt::AlignHCenter);
    column->addWidget(m_title);
    column->addWidget(m_body);
    column->addSpacing(theme::gap);
    column->addWidget(m_button, 0, Qt::AlignHCenter);
    column->addStretch();
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(2 * theme::margin, 0, 2 * theme::margin, 0);
    row->addWidget(middle);
    connect(m_button, &QPushButton::clicked, this, [this] {
        const auto act = m_act; // It may present something else.
        act();
    });
}

void EmptyState::present(const QString& icon, const QString& title, const QString& body, Remedy remedy,
                         theme::Tone tone) {
    m_icon->setIcon(theme::icon(icon, tone));
    m_title->setText(title);
    m_body->setText(body);
    m_body->setVisible(!body.isEmpty());
    m_button->setText(plainCaption(remedy.text));
    m_button->setVisible(bool(remedy.act));
    m_act = std::move(remedy.act);
}

} // namespace daybook
