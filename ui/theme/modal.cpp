#include "ui/theme/modal.h"

#include "ui/theme/controls.h"

#include <QDialog>
#include <QScreen>

namespace daybook {
namespace {

int showQuestion(QWidget* parent, const QString& title, const QString& body, const QStringList& choices,
                 bool wary) {
    QDialog dialog(parent);
    dialog.setObjectName("question");
    dialog.setWindowTitle(QDialog::tr("Daybook"));
    auto* column = new QVBoxLayout(&dialog);
    column->setContentsMargins(24, 22, 24, 20);
    column->setSizeConstraint(QLayout::SetFixedSize);
    QLabel* heading = makeLabel(title, theme::Font::Heading);
    heading->setWordWrap(true);
    heading->setFixedWidth(420);
    column->addWidget(heading);
    column->addWidget(makeParagraph(body));
    column->addSpacing(theme::margin);
    auto* row = new QHBoxLayout;
    column->addLayout(row);
    row->addStretch();
    int answer = -1;
    QStringList captions = choices;
    captions.prepend(choices.isEmpty() ? QDialog::tr("Close") : QDialog::tr("Cancel"));
    for (int i = 0; i < captions.size(); ++i) {
        const bool last = i == captions.size() - 1;
        QPushButton* button = makeButton(plainCaption(captions[i]), last ? "primary" : "");
        row->addWidget(button);
        button->setAutoDefault(true);
        if (wary ? i == 0 : last)
            button->setFocus();
        QObject::connect(button, &QPushButton::clicked, &dialog, [&, i] {
            answer = i - 1;
            dialog.accept();
        });
    }
    dialog.exec();
    return answer;
}

} // namespace

void keepOnScreen(QWidget* dialog) {
    const QRect room = dialog->screen()->availableGeometry();
    if (const int below = dialog->frameGeometry().bottom() - room.bottom(); dialog->isVisible() && below > 0)
        dialog->move(dialog->x(), std::max(dialog->y() - below, room.top()));
}

int ask(QWidget* parent, const QString& title, const QString& body, const QStringList& choices) {
    return showQuestion(parent, title, body, choices, false);
}

int askWarily(QWidget* parent, const QString& title, const QString& body, const QStringList& choices) {
    return showQuestion(parent, title, body, choices, true);
}

} // namespace daybook
