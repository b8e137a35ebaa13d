#pragma once

#include "ui/support/ui_test.h"

#include <QAbstractItemView>

namespace daybook::test {

/// To whatever has the focus, as a user's keys go.
void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
void type(const QString& text);
/// Replaces a field's text, by keys.
void fill(const QWidget* parent, const QString& name, const QString& text);
/// Picks from a combo box's list, by keys.
void choose(const QWidget* parent, const QString& name, const QString& text);
QStringList rowsOf(const QAbstractItemView* view);
void clickRow(const QAbstractItemView* view, const QString& text);
/// Clicks the item of the menu that is open.
void clickMenuItem(const QString& text);

} // namespace daybook::test
