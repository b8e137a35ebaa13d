#pragma once

#include "ui/theme/theme.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

#include <functional>

/// Qt's own widgets, dressed for the style sheet.
namespace daybook {

/// Picks a look from the style sheet. Any widget: surface, side, bar, footer, card. A label: muted.
/// A button: primary, quiet, link. A QPlainTextEdit: field.
void setRole(QWidget* widget, const char* role);

/// Always plain text, so that a user's `<b>` stays as it was typed. Captions and sections are muted.
QLabel* makeLabel(const QString& text = {}, theme::Font font = theme::Font::Body);
/// Muted, wrapped and selectable.
QLabel* makeParagraph(const QString& text = {});
/// Selectable, and wrapped to whatever width it is given.
QLabel* makeWrapped(const QString& text, theme::Font font);
QPushButton* makeButton(const QString& text, const char* role = "", const QString& icon = {});
QPushButton* makeLink(const QString& text, std::function<void()> act);
/// The tip is its accessible name too.
QToolButton* makeIconButton(const QString& icon, const QString& tip);
QLineEdit* makeSearchField(const QString& placeholder);
QComboBox* makeComboBox();
/// A hairline.
QWidget* makeRule(Qt::Orientation orientation = Qt::Horizontal);

/// Gives the widget a layout with no margins or spacing.
QVBoxLayout* flushColumn(QWidget* widget);
/// Adds a strip of controls with a hairline under it to the column, and returns the strip's layout.
QHBoxLayout* addBar(QBoxLayout* column);

/// Takes every widget out of the layout, and deletes it once control is back in the event loop.
void clearLayout(QLayout* layout);

/// Text that a tooltip will show as it is, line breaks included.
QString plainTip(const QString& text);
/// Text that a button, tab or menu will show as it is, where `&` would mark a shortcut.
QString plainCaption(QString text);

} // namespace daybook
