#include "ui/editor/search_field.h"

#include "ui/theme/controls.h"

namespace daybook {

SearchField::SearchField(const QString& placeholder, QWidget* parent)
    : QWidget(parent), m_edit(makeSearchField(placeholder)) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(2);
    row->addWidget(m_edit, 1);
    row->addSpacing(2);
    m_matchCase = addSwitch("Aa", tr("Match case"));
    m_wholeWord = addSwitch("W", tr("Whole words"));
    m_regex = addSwitch(".*", tr("Regular expression"));
    setFocusProxy(m_edit);
    connect(m_edit, &QLineEdit::textChanged, this, &SearchField::changed);
}

QToolButton* SearchField::addSwitch(const QString& text, const QString& tip) {
    QToolButton* button = makeIconButton({}, tip);
    button->setIcon({});
    button->setText(text);
    button->setFont(theme::font(theme::Font::Section));
    button->setFixedWidth(30);
    button->setCheckable(true);
    layout()->addWidget(button);
    connect(button, &QToolButton::toggled, this, &SearchField::changed);
    return button;
}

design::SearchQuery SearchField::query() const {
    return {m_edit->text().toStdString(), m_matchCase->isChecked(), m_wholeWord->isChecked(),
            m_regex->isChecked()};
}

void SearchField::begin(const QString& text) {
    if (!text.isEmpty() && !text.contains('\n'))
        m_edit->setText(text);
    m_edit->setFocus();
    m_edit->selectAll();
}

} // namespace daybook
