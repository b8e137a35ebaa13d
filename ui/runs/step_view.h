#pragma once

#include "ui/bridge/bridge.h"
#include "ui/editor/sql_view.h"
#include "ui/runs/run_outline.h"
#include "ui/theme/banner.h"
#include "ui/theme/controls.h"

namespace daybook {

class BatchTools;

/// What one row of a log sent, with the warehouse's own error and the way to its line in the model.
class StepView : public QWidget {
    Q_OBJECT
public:
    explicit StepView(BatchTools& tools);

    /// Null for nothing.
    void present(const RunLog* log, const OutlineRow* row);

private:
    void presentMessage(const OutlineRow& row);
    void presentWarning(const JobRecord& job);

    BatchTools& m_tools;
    Bridge& m_bridge;
    Banner* m_message;
    SqlView* m_sql;
    Worker m_worker;
};

} // namespace daybook
