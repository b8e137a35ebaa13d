#pragma once

#include "ui/backfill/backfill_plan.h"
#include "ui/theme/controls.h"
#include "ui/theme/segments.h"

#include <QCheckBox>
#include <QDialog>
#include <QPlainTextEdit>
#include <QSpinBox>

namespace daybook {

class BatchTools;

/// What a backfill will do, with its options. It is the one question before rows are replaced.
class PlanDialog : public QDialog {
    Q_OBJECT
public:
    PlanDialog(BatchTools& tools, BackfillPlan plan, QWidget* parent);

    /// Once accepted, it is prepared and is the one shown.
    const BackfillPlan& plan() const { return m_plan; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeOptions();
    QWidget* makeJobList();
    QWidget* makeCommands();
    QLayout* makeFooter();
    QWidget* makeJobRow(const Job& job);
    /// A remedy closes the dialog, as the plan would no longer hold.
    void addWarning(QLayout* layout, theme::Tone tone, const Job& job, const std::string& message);
    void replan();
    void present();
    void presentJobs();
    void presentCommands();
    void growToFit();
    QString summary() const;
    QString estimate() const;
    const std::string& commands() const;

    BatchTools& m_tools;
    BackfillPlan m_plan;
    QLabel* m_title;
    QLabel* m_summary;
    QCheckBox* m_downstream;
    Segments* m_order;
    QSpinBox* m_threads;
    QVBoxLayout* m_jobs;
    Segments* m_program;
    QPlainTextEdit* m_commands;
    QLabel* m_estimate;
    QPushButton* m_go;
    Worker m_worker;
};

} // namespace daybook
