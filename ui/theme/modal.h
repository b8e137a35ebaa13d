#pragma once

#include <QStringList>
#include <QWidget>

namespace daybook {

/// Moves a dialog that has grown up, until its buttons are on the screen.
void keepOnScreen(QWidget* dialog);

/// Asks in a modal dialog, whose last choice is the primary one. Gives the index of the choice, or -1 for
/// Cancel. With no choices it only informs.
int ask(QWidget* parent, const QString& title, const QString& body, const QStringList& choices = {});

/// The same for what deletes or costs money, where a stray Enter must cancel.
int askWarily(QWidget* parent, const QString& title, const QString& body, const QStringList& choices);

} // namespace daybook
