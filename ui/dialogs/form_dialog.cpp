#include "ui/dialogs/form_dialog.h"

#include "ui/bridge/strings.h"
#include "ui/theme/banner.h"
#include "ui/theme/modal.h"

#include <utility>

namespace daybook {

FormDialog::FormDialog(QWidget* parent, const QString& title, const QString& lead, const QString& action,
                       int width)
    : QDialog(parent), m_body(new QVBoxLayout), m_extras(new QHBoxLayout),
      m_primary(makeButton(action, "primary")), m_notice(new Banner) {
    setWindowTitle(title);
    QVBoxLayout* column = flushColumn(this);
    column->setSizeConstraint(QLayout::SetFixedSize);
    column->addStrut(width);
    m_body->setContentsMargins(24, 22, 24, 20);
    m_body->setSpacing(4);
    m_body->addWidget(makeLabel(title, theme::Font::Heading));
    QLabel* paragraph = makeParagraph(lead);
    paragraph->setFixedWidth(width - 48);
    m_body->addWidget(paragraph);
    m_body->addSpacing(theme::margin);
    column->addLayout(m_body);
    m_notice->setFixedWidth(width);
    column->addWidget(m_notice);

    auto* footer = new QWidget;
    setRole(footer, "footer");
    auto* row = new QHBoxLayout(footer);
    row->setContentsMargins(24, theme::margin + 1, 24, theme::margin);
    row->setSpacing(theme::gap);
    row->addLayout(m_extras);
    row->addStretch();
    QPushButton* cancel = makeButton(tr("Cancel"));
    row->addWidget(cancel);
    row->addWidget(m_primary);
    column->addWidget(footer);
    m_primary->setDefault(true);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_primary, &QPushButton::clicked, this, &FormDialog::submitted);
}

void FormDialog::showError(const Diagnostic& error) {
    m_notice->present(theme::Tone::Danger, error.file.empty() ? explain(error) : toQt(toText(error)));
}

void FormDialog::finishWith(std::function<Result<>()> work) {
    if (std::exchange(m_finishing, true))
        return;
    m_work.add(std::move(work), [this](const Result<>& done) {
        m_finishing = false;
        done ? accept() : showError(done.error());
    });
}

void FormDialog::reject() {
    if (!m_finishing)
        QDialog::reject();
}

void FormDialog::resizeEvent(QResizeEvent* event) {
    QDialog::resizeEvent(event);
    keepOnScreen(this);
}

QWidget* stackedField(const QString& label, const QString& name, QWidget* field) {
    field->setObjectName(name);
    field->setAccessibleName(label);
    field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* cell = new QWidget;
    cell->setFocusProxy(field);
    QVBoxLayout* column = flushColumn(cell);
    column->setSpacing(3);
    column->addWidget(makeLabel(label, theme::Font::Caption));
    column->addWidget(field);
    return cell;
}

QFormLayout* makeForm() {
    auto* form = new QFormLayout;
    form->setContentsMargins({});
    form->setHorizontalSpacing(theme::margin);
    form->setVerticalSpacing(theme::gap);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    return form;
}

void addField(QFormLayout* form, const QString& label, const QString& name, QWidget* field) {
    QLabel* caption = makeLabel(label);
    setRole(caption, "muted");
    caption->setMinimumSize(104, 28);
    field->setObjectName(name);
    field->setAccessibleName(label);
    form->addRow(caption, field);
}

} // namespace daybook
