#pragma once

#include "base/result.h"
#include "ui/bridge/work_queue.h"
#include "ui/theme/banner.h"
#include "ui/theme/controls.h"

#include <QDialog>
#include <QFormLayout>

namespace daybook {

/// A heading, a body, a line for what went wrong, and Cancel beside one primary button.
class FormDialog : public QDialog {
    Q_OBJECT
public:
    FormDialog(QWidget* parent, const QString& title, const QString& lead, const QString& action, int width);

    QVBoxLayout* body() const { return m_body; }
    /// Left of Cancel.
    QHBoxLayout* extras() const { return m_extras; }
    QPushButton* primary() const { return m_primary; }
    Banner* notice() const { return m_notice; }
    void showError(const Diagnostic& error);
    /// Does the work off the window's thread, and then closes, or shows what went wrong.
    void finishWith(std::function<Result<>()> work);
    void reject() override;

protected:
    void resizeEvent(QResizeEvent* event) override;

signals:
    /// The dialog stays open until it is accepted.
    void submitted();

private:
    QVBoxLayout* m_body;
    QHBoxLayout* m_extras;
    QPushButton* m_primary;
    Banner* m_notice;
    bool m_finishing = false;
    WorkQueue m_work;
};

/// The field under its label, for a grid.
QWidget* stackedField(const QString& label, const QString& name, QWidget* field);

QFormLayout* makeForm();
/// The field's object name is how tests and assistive tools find it.
void addField(QFormLayout* form, const QString& label, const QString& name, QWidget* field);

} // namespace daybook
