#include "ui/theme/controls.h"

#include <QStyle>
#include <QStyledItemDelegate>

namespace daybook {

void setRole(QWidget* widget, const char* role) {
    widget->setProperty("role", QString(role));
    widget->setAttribute(Qt::WA_StyledBackground);
    if (widget->testAttribute(Qt::WA_WState_Polished)) {
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
    }
}

QLabel* makeLabel(const QString& text, theme::Font font) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setFont(theme::font(font));
    if (font == theme::Font::Caption || font == theme::Font::Section)
        setRole(label, "muted");
    return label;
}

QLabel* makeParagraph(const QString& text) {
    QLabel* label = makeLabel(text);
    setRole(label, "muted");
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

QLabel* makeWrapped(const QString& text, theme::Font font) {
    QLabel* label = makeLabel(text, font);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

QPushButton* makeButton(const QString& text, const char* role, const QString& icon) {
    auto* button = new QPushButton(text);
    const bool primary = qstrcmp(role, "primary") == 0;
    setRole(button, role);
    button->setAutoDefault(false);
    button->setFocusPolicy(Qt::TabFocus);
    button->setIconSize({19, 16});
    if (!icon.isEmpty())
        button->setIcon(primary ? theme::iconOnAccent(icon) : theme::icon(icon));
    return button;
}

QPushButton* makeLink(const QString& text, std::function<void()> act) {
    QPushButton* link = makeButton(plainCaption(text), "link");
    link->setFont(theme::font(theme::Font::Caption));
    link->setCursor(Qt::PointingHandCursor);
    QObject::connect(link, &QPushButton::clicked, link, std::move(act));
    return link;
}

QToolButton* makeIconButton(const QString& icon, const QString& tip) {
    auto* button = new QToolButton;
    button->setIcon(theme::icon(icon));
    button->setIconSize({16, 16});
    button->setFixedSize(26, 26);
    button->setToolTip(tip);
    button->setAccessibleName(tip);
    return button;
}

QLineEdit* makeSearchField(const QString& placeholder) {
    auto* field = new QLineEdit;
    field->setPlaceholderText(placeholder);
    field->setAccessibleName(placeholder);
    field->addAction(theme::icon("search"), QLineEdit::LeadingPosition);
    return field;
}

QComboBox* makeComboBox() {
    auto* box = new QComboBox;
    // The default delegate draws as a menu does, and ignores the style sheet.
    box->setItemDelegate(new QStyledItemDelegate(box));
    box->setFocusPolicy(Qt::StrongFocus);
    box->setMaxVisibleItems(14);
    return box;
}

QWidget* makeRule(Qt::Orientation orientation) {
    auto* rule = new QWidget;
    setRole(rule, "rule");
    if (orientation == Qt::Horizontal)
        rule->setFixedHeight(1);
    else
        rule->setFixedWidth(1);
    return rule;
}

QVBoxLayout* flushColumn(QWidget* widget) {
    auto* column = new QVBoxLayout(widget);
    column->setContentsMargins({});
    column->setSpacing(0);
    return column;
}

QHBoxLayout* addBar(QBoxLayout* column) {
    auto* bar = new QWidget;
    setRole(bar, "bar");
    bar->setFixedHeight(theme::barHeight);
    column->addWidget(bar);
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(theme::gap, 0, theme::gap, 1);
    row->setSpacing(theme::gap / 2);
    return row;
}

void clearLayout(QLayout* layout) {
    while (QLayoutItem* item = layout->takeAt(0)) {
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        }
        delete item;
    }
}

QString plainTip(const QString& text) {
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString plainCaption(QString text) {
    return text.replace('&', "&&");
}

} // namespace daybook
