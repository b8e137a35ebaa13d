#pragma once

#include "ui/editor/sql_view.h"
#include "ui/preview/asking_view.h"

namespace daybook {

/// Every statement that running the current model, or its previewed batch, would send.
class PlanView : public AskingView {
    Q_OBJECT
public:
    explicit PlanView(Preview& preview) : PlanView(preview, new SqlView) {}

protected:
    void showEvent(QShowEvent* event) override;

private:
    PlanView(Preview& preview, SqlView* sql);
    void start(const Workspace& workspace, NodeIndex node) override;
    void reset() override;
    void fetchIfFree();

    SqlView* m_sql;
};

} // namespace daybook
